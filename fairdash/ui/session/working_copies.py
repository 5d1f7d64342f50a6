"""The working copies in this server's memory, by their secret keys.

This is not a cache of results, and so it does not use `server/cache.py`. A working copy may hold
work that is saved nowhere else. When memory runs short, saved studies are therefore dropped before
unsaved ones, and an unsaved study never expires by age.
"""

import threading
import time
from typing import NamedTuple

from fairdash.server import cache
from fairdash.storage.keys import hashed
from fairdash.ui.session.working_copy import WorkingCopy

MEGABYTES = 500  # This is the limit for all authors together.


class _Entry(NamedTuple):
    copy: WorkingCopy
    size: int
    last_used: float


_copies: dict[str, _Entry] = {}  # The one that has gone unused for longest comes first.
_lock = threading.Lock()


def find(secret: str, in_this_tab: WorkingCopy | None = None) -> WorkingCopy:
    """Get a study from memory, or else from the tab that has it open, or else from the database."""
    with _lock:
        known = _copies[secret].copy if secret in _copies else in_this_tab
    if known:
        known.refresh()
    copy = known or WorkingCopy.load(secret)
    if copy.is_deleted:
        drop(secret)
        return copy if copy is in_this_tab else find(secret, in_this_tab)
    return add(copy)


def add(copy: WorkingCopy) -> WorkingCopy:
    """Hold a copy, and return the one that all tabs share.

    That is another copy if two tabs loaded the study at the same time.
    """
    size = copy.size
    with _lock:
        if copy.secret in _copies:
            copy = _copies.pop(copy.secret).copy
        _copies[copy.secret] = _Entry(copy, size, time.time())
        _make_room()
    return copy


def everything() -> list[WorkingCopy]:
    with _lock:
        return [entry.copy for entry in _copies.values()]


def drop(secret: str) -> None:
    """Remove a study from memory, along with its cached results."""
    with _lock:
        _copies.pop(secret, None)
    cache.forget(hashed(secret))


def forget_saved(unused_since: float) -> None:
    """Drop the saved studies that nobody has used since this time. Unsaved ones stay."""
    with _lock:
        for secret, entry in list(_copies.items()):
            if entry.copy.is_saved and entry.last_used < unused_since:
                del _copies[secret]


def _make_room() -> None:
    """Drop studies until the rest fit in `MEGABYTES`. The newest stays, whatever its size."""
    excess = sum(entry.size for entry in _copies.values()) - MEGABYTES * 2**20
    older = list(_copies)[:-1]
    # Saved studies go first, because they can be read from the database again.
    for secret in sorted(older, key=lambda secret: not _copies[secret].copy.is_saved):
        if excess <= 0:
            return
        excess -= _copies.pop(secret).size
