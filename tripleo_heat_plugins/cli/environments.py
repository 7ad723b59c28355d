"""The environments command."""

import argparse

from cliff import command

from tripleo_heat_plugins import paths

FILES = {"native": paths.NATIVE, "native-off": paths.NATIVE_OFF}


class Environments(command.Command):
    """Print where the packaged environment files are."""

    def get_parser(self, prog_name: str) -> argparse.ArgumentParser:
        parser = super().get_parser(prog_name)
        parser.add_argument(
            "name",
            nargs="?",
            choices=list(FILES),
            help="print only this file's path, for use after -e",
        )
        return parser

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        for name in [parsed_args.name] if parsed_args.name else FILES:
            print(FILES[name], file=self.app.stdout)
