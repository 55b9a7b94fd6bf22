"""A cache that can be looked into without filling it, which `lru_cache` cannot."""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")


class Recent(Generic[V]):
    """The `most` values that were used last."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, V] = {}  # the least recently used is first
        self._lock = Lock()

    def get(self, key: Hashable) -> V | None:
        """Return a key's value, if it is kept, and count it as just used."""
        with self._lock:
            if key in self._values:
                self._values[key] = self._values.pop(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: V) -> V:
        """Keep a value, and drop the least recently used if there are too many."""
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]
        return value

    def clear(self) -> None:
        """Drop every value."""
        with self._lock:
            self._values.clear()
