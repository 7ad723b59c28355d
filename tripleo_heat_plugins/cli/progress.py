"""Show that a stack is being created."""

import time
from typing import TextIO

from tripleo_heat_plugins.embedded.engine import Engine

_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """A terminal gets one line that changes; a log gets a line now and then."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._terminal = stream.isatty()
        self._interval = 1 if self._terminal else 15
        self._started = self._shown = time.monotonic()

    def _show(self, text: str) -> None:
        self._stream.write(_CLEAR_LINE + text if self._terminal else text + "\n")
        self._stream.flush()
        self._shown = time.monotonic()

    def start(self, text: str) -> None:
        self._started = time.monotonic()
        self._show(text)

    def update(self, side: str, engine: Engine) -> None:
        now = time.monotonic()
        if now - self._shown >= self._interval:
            counts = engine.ask("counts")
            self._show(
                f"{side}: {counts['stacks']} stacks and {counts['resources']} "
                f"resources after {now - self._started:.0f} s"
            )

    def clear(self) -> None:
        if self._terminal:
            self._show("")
