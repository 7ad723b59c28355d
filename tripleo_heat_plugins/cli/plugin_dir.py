"""The plugin-dir command."""

import argparse
from pathlib import Path

from cliff import command


class PluginDir(command.Command):
    """Write a self-contained copy of the plugin into one of Heat's plugin_dirs.

    It is for a heat-engine that cannot see this Python environment, as in a
    container. Other plugins in the directory stay. Restart heat-engine afterwards.
    """

    def get_parser(self, prog_name: str) -> argparse.ArgumentParser:
        parser = super().get_parser(prog_name)
        parser.add_argument(
            "directory",
            metavar="DIRECTORY",
            type=Path,
            help="for example /usr/lib/heat; created if it is missing",
        )
        parser.add_argument(
            "--remove", action="store_true", help="take the copy out again"
        )
        return parser

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from tripleo_heat_plugins.install import plugin_dir

        verb, change = "Wrote", plugin_dir.write
        if parsed_args.remove:
            verb, change = "Removed", plugin_dir.remove
        for path in change(parsed_args.directory):
            print(verb, path, file=self.app.stdout)
