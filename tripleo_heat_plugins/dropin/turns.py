"""Let an engine compute only a few resources of a traversal at a time.

Heat starts every resource that is ready. Computing gains nothing from that, but
each one holds a copy of the stack, and with dozens of them a thread gets the CPU
too seldom to finish a database handshake.
"""

import contextlib
import threading
from typing import Any, Callable, Optional

from heat.engine import scheduler

from tripleo_heat_plugins.dropin import scope, sync_points
from tripleo_heat_plugins.inline.cache import Cache

# More than one, so that the engine has work while it waits for the database.
AT_ONCE = 4
# A turn that blocks where we did not foresee it must not stop the others.
_PATIENCE_SECONDS = 60


class _Queue:
    def __init__(self) -> None:
        self.seats = threading.Semaphore(AT_ONCE)
        self.outbox = sync_points.Outbox()


_queues: Cache[_Queue] = Cache(64)
_local = threading.local()


def open_queue(traversal: str) -> None:
    """Take note of a traversal of a stack that has opted in."""
    _queues.get(traversal, _Queue)


def is_open(traversal: str) -> bool:
    return traversal in _queues


def check_in_turn(
    check_resource: Callable[..., Any],
    worker: Any,
    cnxt: Any,
    resource_id: int,
    current_traversal: str,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Wrap the worker's ``check_resource``, whose arguments come by name."""
    with contextlib.ExitStack() as turn:
        if is_open(current_traversal):
            queue = _queues.get(current_traversal, _Queue)
            _local.turn = turn
            turn.callback(delattr, _local, "turn")
            turn.enter_context(queue.outbox.collecting(cnxt, current_traversal))
            if queue.seats.acquire(timeout=_PATIENCE_SECONDS):
                turn.callback(queue.seats.release)
        return check_resource(
            worker, cnxt, resource_id, current_traversal, *args, **kwargs
        )


def step_aside() -> None:
    """End this thread's turn, if it has one, because it is about to wait."""
    turn: Optional[contextlib.ExitStack] = getattr(_local, "turn", None)
    if turn is not None:
        turn.close()


def sleep(runner: Any, wait_time: Optional[float]) -> None:
    """Stand in for the pause between a task's steps."""
    if wait_time:
        step_aside()
    scope.replaced(scheduler.TaskRunner, "_sleep")(runner, wait_time)
