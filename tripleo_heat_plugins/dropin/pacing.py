"""Shorten Heat's one-second waits in a stack that has opted in."""

import contextlib
import itertools
import threading
import time
from typing import Any, Callable, Iterator

from heat.engine import scheduler
from oslo_config import cfg

from tripleo_heat_plugins.dropin import turns
from tripleo_heat_plugins.inline import rules

# The pauses add up to about three seconds.
_FIRST_PAUSE, _LAST_PAUSE = 0.04, 1.0
_NESTED_BURST = 3
_ALWAYS = itertools.repeat(True)


class Lingering:
    """Polls quickly at the start of one wait, then leaves the pace to Heat."""

    def __init__(self) -> None:
        self._pause = _FIRST_PAUSE

    def until(self, is_done: Callable[[], bool]) -> bool:
        while not is_done():
            if self._pause > _LAST_PAUSE:
                return False
            turns.step_aside()
            time.sleep(self._pause)
            self._pause *= 1.4
        self._pause = _FIRST_PAUSE
        return True


class LeafPauses:
    """Stands for the scheduler module where Heat starts a stack's resources.

    Heat sleeps a second after each resource that needs no other, so that a wide
    stack cannot fill the engine's threads with resources that wait for nested
    ones. Only the first few go without that pause, or all if few can wait.
    """

    def __init__(self) -> None:
        self._local = threading.local()

    def __getattr__(self, name: str) -> Any:
        return getattr(scheduler, name)

    @property
    def ENABLE_SLEEP(self) -> bool:
        return next(getattr(self._local, "pauses", _ALWAYS)) and scheduler.ENABLE_SLEEP

    @contextlib.contextmanager
    def burst(self, stack: Any) -> Iterator[None]:
        self._local.pauses = _pauses(stack)
        try:
            yield
        finally:
            self._local.pauses = _ALWAYS


def _pauses(stack: Any) -> Iterator[bool]:
    """Say whether to pause after each leaf. Heat has its resources by the first."""
    threads = getattr(cfg.CONF, "executor_thread_pool_size", 0)
    burst = _NESTED_BURST if stack.owner_id else threads // 2
    kinds = [rules.kind_of(resource) for resource in stack.resources.values()]
    if len(kinds) - kinds.count(rules.DATA) <= burst:
        burst = max(burst, len(kinds))
    yield from itertools.repeat(False, burst)
    yield from _ALWAYS
