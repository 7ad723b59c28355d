"""A bounded cache that threads and green threads can share."""

import operator
import threading
from typing import Any, Callable, Generic, Hashable, TypeVar

import cachetools

V = TypeVar("V")


class Cache(Generic[V]):
    """Drops the least recently used entries once their weights pass a limit."""

    def __init__(self, limit: int) -> None:
        self._entries: Any = cachetools.LRUCache(limit, operator.itemgetter(1))
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._entries

    def get(self, key: Hashable, make: Callable[[], V], weight: int = 1) -> V:
        with self._lock:
            if key in self._entries:
                return self._entries[key][0]
        value = make()
        if weight > self._entries.maxsize:
            return value
        with self._lock:
            # Another thread may have been first, and all must get the same.
            return self._entries.setdefault(key, (value, weight))[0]
