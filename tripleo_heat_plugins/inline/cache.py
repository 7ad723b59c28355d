"""A bounded cache that threads and green threads can share."""

import collections
import threading
from typing import Callable, Generic, Hashable, Tuple, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """Drops the least recently used entries once their weights pass a limit."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._entries: "collections.OrderedDict[Hashable, Tuple[V, int]]" = (
            collections.OrderedDict()
        )
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], V], weight: int = 1) -> V:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = make()
        with self._lock:
            if key not in self._entries:
                self._entries[key] = (value, weight)
                self._room -= weight
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
        return value
