"""Let an engine compute only a few resources of a traversal at a time.

Heat starts every resource that is ready. Computing gains nothing from that, but
each one holds a copy of the stack, and with dozens of them a thread gets the CPU
too seldom to finish a database handshake.
"""

import contextlib
import threading
from typing import Any, Callable, Iterator, Optional

from heat.engine import scheduler
from oslo_log import log as logging

from tripleo_heat_plugins.dropin import scope, sync_points
from tripleo_heat_plugins.inline.cache import Cache

LOG = logging.getLogger(__name__)

# More than one, so that the engine has work while it waits for the database.
AT_ONCE = 4
# Turns that block where we did not foresee it must not stop the others.
_PATIENCE_SECONDS = 60


class _Queue:
    def __init__(self) -> None:
        self.outbox = sync_points.Outbox()
        self._seats = threading.Semaphore(AT_ONCE)
        self._turns_begun = 0

    @contextlib.contextmanager
    def seated(self) -> Iterator[None]:
        while True:
            begun = self._turns_begun
            is_seated = self._seats.acquire(timeout=_PATIENCE_SECONDS)
            if is_seated or begun == self._turns_begun:
                break
        if not is_seated:
            LOG.warning("No turn has ended for %s s; going ahead", _PATIENCE_SECONDS)
        self._turns_begun += 1
        try:
            yield
        finally:
            if is_seated:
                self._seats.release()


_queues: Cache[_Queue] = Cache(64)
_local = threading.local()


def open_queue(traversal: str) -> None:
    """Take note of a traversal of a stack that has opted in."""
    _queues.get(traversal, _Queue)


def is_open(traversal: str) -> bool:
    return traversal in _queues


@contextlib.contextmanager
def taking_one(context: Any, traversal: str) -> Iterator[None]:
    """Wait for a turn, unless this thread has one."""
    if hasattr(_local, "turn"):
        yield
        return
    queue = _queues.get(traversal, _Queue)
    with contextlib.ExitStack() as turn:
        _local.turn = turn
        turn.callback(delattr, _local, "turn")
        turn.enter_context(queue.outbox.collecting(context, traversal))
        turn.enter_context(queue.seated())
        yield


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
    # Heat 27 also sends snapshots to delete this way.
    is_resource = kwargs.get("node_type", "resource") == "resource"
    with contextlib.ExitStack() as context:
        if is_resource and is_open(current_traversal):
            context.enter_context(taking_one(cnxt, current_traversal))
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
    scope.original_of(scheduler.TaskRunner, "_sleep")(runner, wait_time)
