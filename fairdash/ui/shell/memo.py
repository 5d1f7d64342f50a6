"""What the server remembers for everybody, within a budget. The longest unused goes first."""

import threading
import time
from collections.abc import Hashable
from typing import Any

Slot = tuple[str, Hashable]  # whose it is, and what


class Memo:
    def __init__(self, megabytes: float) -> None:
        self.megabytes = megabytes
        self._entries: dict[Slot, tuple[Any, int, float]] = {}  # with its bytes, and last use
        self._lock = threading.Lock()

    def get(self, slot: Slot) -> Any:
        """None if it is not there."""
        with self._lock:
            if slot not in self._entries:
                return None
            value, size, _ = self._entries.pop(slot)
            self._entries[slot] = value, size, time.time()
        return value

    def put(self, slot: Slot, value: object, size: int) -> None:
        """The newest stays, whatever its size."""
        with self._lock:
            self._entries.pop(slot, None)
            room = self.megabytes * 2**20 - size
            for other, (_, taken, _) in reversed(list(self._entries.items())):
                if (room := room - taken) < 0:
                    del self._entries[other]
            self._entries[slot] = value, size, time.time()

    def forget(self, owner: str = "", unused_since: float = 0) -> None:
        """Those whose owner starts with `owner`, if it is given, and those long unused."""
        with self._lock:
            for slot, (_, _, used) in list(self._entries.items()):
                if used < unused_since or (owner and slot[0].startswith(owner)):
                    del self._entries[slot]


RESULTS, FINDINGS, STUDIES = Memo(200), Memo(50), Memo(150)


def forget(owner: str = "", unused_since: float = 0) -> None:
    for memo in (RESULTS, FINDINGS, STUDIES):
        memo.forget(owner, unused_since)
