"""A base for commands that should start at once."""

from typing import Any

from cliff import command


class QuickCommand(command.Command):
    """Skips cliff's two searches through every installed package."""

    def __init__(self, app: Any, app_args: Any) -> None:
        # Given a command's name, cliff looks for hooks on it.
        super().__init__(app, app_args)

    def get_epilog(self) -> str:
        # cliff's own says which distribution a command is from.
        return ""
