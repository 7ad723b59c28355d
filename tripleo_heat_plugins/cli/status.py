"""The status command."""

import argparse
import importlib.util
import logging
import sys

from cliff import command

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.embedded import host

FAILURE = 2


class Status(command.Command):
    """Check that the Heat in this Python environment loads the plugin.

    The exit status is 0 if all is well, 1 for a warning and 2 for a failure. It
    describes an engine that would start now, not one that is already running.
    """

    def get_parser(self, prog_name: str) -> argparse.ArgumentParser:
        parser = super().get_parser(prog_name)
        for kind, usual in (("file", "heat.conf"), ("dir", "heat.conf.d")):
            parser.add_argument(
                f"--config-{kind}",
                metavar="PATH",
                action="append",
                help=f"as for heat-engine (default: its {usual}); may be repeated",
            )
        return parser

    def take_action(self, parsed_args: argparse.Namespace) -> int:
        try:
            return self._check(parsed_args)
        except Exception as error:
            if self.app.options.debug:
                raise
            # cliff would give status 1, which here means a mere warning.
            self.app.LOG.error("%s", error)
            return FAILURE

    def _check(self, parsed_args: argparse.Namespace) -> int:
        if importlib.util.find_spec("heat") is None:
            raise errors.Error(
                f"{sys.executable} has no Heat: run this where heat-engine runs"
            )
        if not self.app.options.debug:
            # Heat logs a line for each type, and warns of each missing client.
            logging.disable(logging.WARNING)

        host.choose_concurrency()

        from tripleo_heat_plugins.install import checks

        checks.load_heat(parsed_args.config_file, parsed_args.config_dir)
        return int(checks.Checks().check())
