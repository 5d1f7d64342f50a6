"""Limits wrong guesses at room codes, keys and the password. The counts are only in memory."""

import threading
import time
from collections.abc import Callable, Hashable

import cachetools

from fairdash.errors import InputError

WINDOW_SECONDS = 600
FOR_A_BROWSER = 10
CODES_FOR_AN_ADDRESS = 1_000  # This allows two typos from each person in a full room.
PASSWORDS_FOR_AN_ADDRESS = 20
_MOST_GUESSERS = 100_000


class Guesses:
    """Allows each guesser `most` wrong guesses in the ten minutes after their first.

    A guesser is a browser or a network address. `remedy` tells a blocked one what to do.
    """

    def __init__(self, most: int, remedy: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._remedy = remedy
        # Only hashes are held, of both the guesser and the guesses.
        self._wrong: cachetools.TTLCache[int, set[int]] = cachetools.TTLCache(
            _MOST_GUESSERS, WINDOW_SECONDS, timer=clock
        )
        self._lock = threading.Lock()

    def require_allowed(self, guesser: Hashable) -> None:
        with self._lock:
            if len(self._wrong.get(hash(guesser), ())) >= self._most:
                raise InputError(f"There have been too many wrong tries. {self._remedy}")

    def note_wrong(self, guesser: Hashable, guess: str) -> None:
        """Count a wrong guess. The same mistake twice counts once."""
        with self._lock:
            self._wrong.setdefault(hash(guesser), set()).add(hash(guess))
