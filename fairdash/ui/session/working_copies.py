"""The working copies in this server's memory, by their secret keys."""

import threading
import time

from fairdash.server import cache
from fairdash.storage.keys import hashed
from fairdash.ui.session.working_copy import WorkingCopy

MEGABYTES = 500  # for all authors together
_copies: dict[str, tuple[WorkingCopy, int, float]] = {}  # with its bytes and last use; oldest first
_lock = threading.Lock()


def find(secret: str, in_this_tab: WorkingCopy | None = None) -> WorkingCopy:
    """From memory, or else from the tab that still has it open, or else from the database."""
    with _lock:
        known = _copies[secret][0] if secret in _copies else in_this_tab
    if known:
        known.refresh()
    copy = known or WorkingCopy.load(secret)
    if copy.is_deleted:
        drop(secret)
        return copy if copy is in_this_tab else find(secret, in_this_tab)
    return add(copy)


def add(copy: WorkingCopy) -> WorkingCopy:
    """Gives the copy that all tabs share, which is another if two of them loaded it at once."""
    size = copy.size
    with _lock:
        if copy.secret in _copies:
            copy = _copies.pop(copy.secret)[0]
        _copies[copy.secret] = copy, size, time.time()
        _make_room()
    return copy


def everything() -> list[WorkingCopy]:
    with _lock:
        return [copy for copy, _, _ in _copies.values()]


def drop(secret: str) -> None:
    with _lock:
        _copies.pop(secret, None)
    cache.forget(hashed(secret))


def forget_saved(unused_since: float) -> None:
    """A study that is not saved stays for as long as there is room."""
    with _lock:
        for secret, (copy, _, used) in list(_copies.items()):
            if copy.is_saved and used < unused_since:
                del _copies[secret]


def _make_room() -> None:
    """Saved studies go first, as they can be read again. The newest stays, whatever its size."""
    excess = sum(size for _, size, _ in _copies.values()) - MEGABYTES * 2**20
    for secret in sorted(list(_copies)[:-1], key=lambda one: not _copies[one][0].is_saved):
        if excess <= 0:
            return
        excess -= _copies.pop(secret)[1]
