"""The time during which a thread works for a stack that has opted in.

Heat's module-level helpers have no stack to ask for the marker. Their quicker
versions are in place only while such a thread exists, and serve only it.
"""

import contextlib
import gc
import threading
from typing import Any, Callable, Dict, Iterator, List, Sequence, Tuple

# Evaluation makes millions of short-lived objects, and at Python's default
# thresholds the collector spends a fifth of the time on Heat's whole heap.
_GC_THRESHOLDS = (20000, 20, 50)

# The owner of a name, the name, and what serves in its place.
Swap = Tuple[Any, str, Callable[..., Any]]

_stacks: Dict[int, Any] = {}
_originals: Dict[Tuple[int, str], Callable[..., Any]] = {}
_lock = threading.Lock()
_undo: List[Callable[[], None]] = []


def is_active() -> bool:
    return threading.get_ident() in _stacks


def current_stack() -> Any:
    return _stacks[threading.get_ident()]


def original_of(owner: Any, name: str) -> Callable[..., Any]:
    """Return what a swap stands in for, which another plugin may have changed."""
    return _originals[id(owner), name]


def _swap(owner: Any, name: str, quick: Callable[..., Any]) -> Callable[[], None]:
    _originals[id(owner), name] = original = getattr(owner, name)
    get_ident = threading.get_ident

    def either(*args: Any, **kwargs: Any) -> Any:
        return (quick if get_ident() in _stacks else original)(*args, **kwargs)

    setattr(owner, name, either)
    return lambda: setattr(owner, name, original)


@contextlib.contextmanager
def working_for(stack: Any, swaps: Sequence[Swap]) -> Iterator[None]:
    thread = threading.get_ident()
    if thread in _stacks:
        yield
        return
    with _lock:
        if not _stacks:
            thresholds = gc.get_threshold()
            gc.set_threshold(*_GC_THRESHOLDS)
            _undo.append(lambda: gc.set_threshold(*thresholds))
            _undo.extend(_swap(*swap) for swap in swaps)
        _stacks[thread] = stack
    try:
        yield
    finally:
        with _lock:
            del _stacks[thread]
            while _undo and not _stacks:
                _undo.pop()()
