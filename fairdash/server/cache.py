"""The server's one cache of results, which all visitors share.

It holds at most `MEGABYTES`, and drops the entry that has gone unused for longest. `st.cache_data`
would not do: it has no limit on memory, and it hashes only a sample of a large table.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import cachetools

T = TypeVar("T")
MEGABYTES = 400
HOURS_UNUSED = 4


class Key(NamedTuple):
    owner: str  # The identity of a study, or the token of a tab. `forget` goes by it.
    name: Hashable


class _Entry(NamedTuple):
    value: Any
    size: int


_entries: cachetools.TTLCache[Key, _Entry] = cachetools.TTLCache(
    maxsize=MEGABYTES * 2**20, ttl=HOURS_UNUSED * 3600, getsizeof=lambda entry: entry.size
)
_lock = threading.Condition()


def get(key: Key) -> Any:
    """The value under this key, or None if there is none."""
    with _lock:
        entry = _entries.get(key)
        if entry is None:
            return None
        _entries[key] = entry  # Storing it again restarts its hours.
        return entry.value


def get_or_compute(key: Key, compute: Callable[[], T], size: int | Callable[[T], int]) -> T:
    """The value under this key. If many threads ask for a missing one, only one computes it.

    `size` estimates the value's bytes. A value that is larger than the whole cache is kept alone.
    """
    value: T | None = get(key)
    if value is None:
        value = _computed_entry(key, compute, size).value
    return value


@cachetools.cached(_entries, key=lambda key, *_: key, condition=_lock)
def _computed_entry(
    key: Key, compute: Callable[[], Any], size: int | Callable[[Any], int]
) -> _Entry:
    value = compute()
    estimate = size(value) if callable(size) else size
    return _Entry(value, min(estimate, int(_entries.maxsize)))


def forget(owner_prefix: str) -> None:
    """Drop everything whose owner starts with this text, such as a deleted study's results."""
    with _lock:
        for key in list(_entries):
            if key.owner.startswith(owner_prefix):
                _entries.pop(key, None)


def forget_unused() -> None:
    """Drop what has gone unused for `HOURS_UNUSED`. A busy server does this by itself."""
    with _lock:
        _entries.expire()
