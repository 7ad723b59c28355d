"""Create a stack on an engine, and record what that cost and what it gave."""

import time
from typing import Any, Callable, NamedTuple, Optional

from tripleo_heat_plugins.comparison import results
from tripleo_heat_plugins.embedded.engine import Engine, Progress, Stack
from tripleo_heat_plugins.embedded.request import Request


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float


class Footprint(NamedTuple):
    """What the engine's database holds, and the most memory that it has used."""

    stacks: int
    resources: int
    stored_bytes: int
    peak_bytes: int


class Meter:
    """``cpu_seconds`` is for engines that run outside the embedded process."""

    def __init__(
        self, engine: Engine, cpu_seconds: Optional[Callable[[], float]] = None
    ) -> None:
        self.engine = engine
        self._cpu_seconds = cpu_seconds or (
            lambda: engine.ask("process")["cpu_seconds"]
        )

    def cost(self, action: Callable[[], Any]) -> Cost:
        # This also waits for the engine to start.
        cpu_before = self._cpu_seconds()
        started = time.monotonic()
        action()
        return Cost(time.monotonic() - started, self._cpu_seconds() - cpu_before)

    def create(self, name: str, request: Request, progress: Progress = None) -> Cost:
        """Measure from the request, whose validation counts, to CREATE_COMPLETE."""
        return self.cost(
            lambda: self.engine.start_create(name, request).complete(progress)
        )

    def stack(self, name: str) -> Stack:
        return Stack(self.engine, self.engine.rpc("identify_stack", stack_name=name))

    def footprint(self) -> Footprint:
        counts = self.engine.ask("counts")
        return Footprint(
            counts["stacks"],
            counts["resources"],
            self.engine.ask("stored_bytes"),
            self.engine.ask("process")["peak_bytes"],
        )

    def results(self, name: str, request: Request) -> results.Results:
        return results.read(self.stack(name), request)
