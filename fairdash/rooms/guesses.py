"""Limits wrong guesses at codes, keys and the password. It is all in memory."""

import threading
import time
from collections.abc import Callable, Hashable

from fairdash.errors import InputError

WINDOW_SECONDS = 600
FOR_A_BROWSER = 10
CODES_FOR_AN_ADDRESS = 1_000  # two typos from each person in a full room
PASSWORDS_FOR_AN_ADDRESS = 20
_MOST_GUESSERS = 100_000


class Guesses:
    def __init__(self, most: int, remedy: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._remedy, self._clock = most, remedy, clock
        self._wrong: dict[int, tuple[float, set[int]]] = {}
        self._lock = threading.Lock()

    def require_allowed(self, guesser: Hashable) -> None:
        with self._lock:
            self._forget()
            if len(self._wrong.get(hash(guesser), (0, ()))[1]) >= self._most:
                raise InputError(f"There have been too many wrong tries. {self._remedy}")

    def note_wrong(self, guesser: Hashable, guess: str) -> None:
        """The same mistake twice counts once."""
        with self._lock:
            self._wrong.setdefault(hash(guesser), (self._clock(), set()))[1].add(hash(guess))

    def _forget(self) -> None:
        while self._wrong:
            oldest, (since, _) = next(iter(self._wrong.items()))
            if self._clock() - since < WINDOW_SECONDS and len(self._wrong) < _MOST_GUESSERS:
                break
            del self._wrong[oldest]
