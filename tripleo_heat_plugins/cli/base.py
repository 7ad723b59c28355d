"""A base for commands that should start at once."""

from typing import Any

from cliff import command


class QuickCommand(command.Command):
    """Skips cliff's two searches through every installed package."""

    # No __init__ here or in a subclass: cliff 2 cannot inspect an annotated one.

    def _load_hooks(self) -> None:
        self._hooks: Any = []

    def get_epilog(self) -> str:
        # cliff's own says which distribution a command is from.
        return ""
