"""Have Heat write a sync point less often.

Heat reads and rewrites a resource's whole sync point for each resource that it
waits for. Where those are many, an engine collects their data and passes it on
in one piece: once it has it all, or else once it has nothing left to compute.
So data is held only while a crash would stall the traversal anyway.
"""

import contextlib
import threading
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple

from heat.common import exception
from heat.engine import sync_point
from oslo_log import log as logging

from tripleo_heat_plugins.dropin import scope

LOG = logging.getLogger(__name__)

# Holding data back can keep another engine idle, which pays only from here on.
MIN_PREDECESSORS = 8

_sync = sync_point.sync
_locks = [threading.Lock() for _ in range(64)]
_local = threading.local()


class _Write(NamedTuple):
    """The arguments of Heat's ``sync``, after the context."""

    entity_id: Any
    traversal: str
    is_update: bool
    propagate: Callable[..., None]
    predecessors: Set[Any]
    data: Dict[Any, Any]


def _write(context: Any, write: _Write, **options: Any) -> None:
    ready: List[Any] = []
    # This engine's writers would collide, and retry after a pause.
    with _locks[hash(write.entity_id) % len(_locks)]:
        _sync(context, *write._replace(propagate=lambda *a: ready.append(a)), **options)
    for arguments in ready:
        write.propagate(*arguments)


class Outbox:
    """What one engine holds back during one traversal."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._collectors = 0
        self._held: Dict[Tuple[Any, bool], _Write] = {}
        self._senders: Dict[Tuple[Any, bool], Set[Any]] = {}
        self._stack: Any = None

    @contextlib.contextmanager
    def collecting(self, context: Any, traversal: str) -> Iterator[None]:
        with self._lock:
            self._collectors += 1
        _local.collector = _Collector(self, traversal)
        try:
            yield
        finally:
            del _local.collector
            self._leave(context)

    def add(self, stack: Any, write: _Write) -> Optional[_Write]:
        """Hold a write, or return it with all that is held if that completes it."""
        key = write.entity_id, write.is_update
        with self._lock:
            senders = self._senders.setdefault(key, set())
            senders.update(write.data)
            if key in self._held:
                write = write._replace(data={**self._held.pop(key).data, **write.data})
            if senders >= write.predecessors:
                return write
            self._held[key], self._stack = write, stack
            return None

    def _leave(self, context: Any) -> None:
        with self._lock:
            self._collectors -= 1
            if self._collectors:
                return
            held, stack = self._held, self._stack
            self._held, self._stack = {}, None
        try:
            for write in held.values():
                _write(context, write)
        except exception.EntityNotFound:
            # A later traversal took over. It waits for none of the senders, which
            # had all unlocked their resources by then.
            return
        except Exception as error:
            # A database error quotes the data, which holds passwords.
            reason = f"Could not pass on resource data: {type(error).__name__}"
        else:
            return
        # Outside the handler, or a second error would be logged with the first.
        LOG.error("%s: %s", stack, reason)
        stack.mark_failed(reason)


class _Collector:
    def __init__(self, outbox: Outbox, traversal: str) -> None:
        self.outbox = outbox
        self.traversal = traversal
        self.has_asked_database = False


def sync(context: Any, *arguments: Any, **options: Any) -> None:
    """Stand in for Heat's. Its options carry failures, which never wait."""
    write, stack = _Write(*arguments), scope.current_stack()
    collector = getattr(_local, "collector", None)
    if collector is None or collector.traversal != write.traversal:
        return _write(context, write, **options)
    may_wait = (
        len(write.predecessors) >= MIN_PREDECESSORS
        and write.entity_id != stack.id
        and not any(options.values())
    )
    if not collector.has_asked_database:
        collector.has_asked_database = True
        if may_wait:
            # From a missing sync point, Heat learns that a later traversal may
            # be waiting for this resource.
            sync_point.get(context, stack.id, write.traversal, True)
    due = collector.outbox.add(stack, write) if may_wait else write
    if due is not None:
        _write(context, due, **options)
