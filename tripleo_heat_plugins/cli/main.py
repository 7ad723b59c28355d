"""The application: one table of commands, each imported only when it is used.

cliff prints a command's exception as one message and gives status 1; only
--debug shows a traceback.
"""

import argparse
import importlib
import logging
import sys
from typing import Any, Optional, Sequence

from cliff import app, commandmanager

import tripleo_heat_plugins

PROGRAM = "tripleo-heat-plugins"
INTERRUPTED = 130


class _Command:
    """What cliff needs of an entry point."""

    def __init__(self, module: str, class_name: str) -> None:
        self.module = module
        self.class_name = class_name

    def __repr__(self) -> str:
        return f"{self.module}:{self.class_name}"

    def load(self) -> Any:
        module = importlib.import_module(f"tripleo_heat_plugins.cli.{self.module}")
        return getattr(module, self.class_name)

    resolve = load  # Its name in cliff 2.


COMMANDS = {
    "check": _Command("check", "Check"),
    "compare": _Command("compare", "Compare"),
    "endpoint-map build": _Command("endpoint_build", "Build"),
    "endpoint-map import": _Command("endpoint_import", "Import"),
    "endpoint-map show": _Command("endpoint_show", "Show"),
    "environments": _Command("environments", "Environments"),
    "explain": _Command("explain", "Explain"),
    "overcloud": _Command("overcloud", "Overcloud"),
    "plugin-dir": _Command("plugin_dir", "PluginDir"),
    "status": _Command("status", "Status"),
}


class Application(app.App):
    NAME = PROGRAM
    LOG = logging.getLogger(__package__)
    CONSOLE_MESSAGE_FORMAT = PROGRAM + ": %(message)s"

    def __init__(self) -> None:
        manager: Any = commandmanager.CommandManager(None)
        manager.commands.update(COMMANDS)
        super().__init__(
            description="Compute TripleO's data-only nested stacks inside heat-engine.",
            version=tripleo_heat_plugins.__version__,
            command_manager=manager,
            deferred_help=True,
        )

    def build_option_parser(
        self, description: Any, version: Any, argparse_kwargs: Any = None
    ) -> argparse.ArgumentParser:
        # Else a command's --log would be taken for the global --log-file.
        return super().build_option_parser(
            description, version, {"allow_abbrev": False}
        )

    def configure_logging(self) -> None:
        super().configure_logging()
        # Setting Heat up replaces the root logger's handlers, so keep our own.
        self.LOG.handlers = list(logging.getLogger().handlers)
        self.LOG.propagate = False

    def initialize_app(self, argv: Sequence[str]) -> None:
        # With no command, print the help instead of starting cliff's shell.
        self.options.deferred_help = not argv


def main(argv: Optional[Sequence[str]] = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        return Application().run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
