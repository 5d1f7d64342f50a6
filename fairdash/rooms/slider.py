"""The positions of a slider, and the labels of its ends."""

import math
from decimal import Decimal
from functools import lru_cache

from fairdash.errors import InputError

LARGEST_END = 1e9
_SHORTEST = 0.001
_MOST_STEPS = 200  # A finger cannot tell more positions apart on a phone.

Ends = tuple[float, float]


def require_valid_ends(ends: Ends | None) -> None:
    if not ends or not -LARGEST_END <= ends[0] < ends[1] <= LARGEST_END:
        raise InputError(
            "A slider's highest number must be above its lowest, and neither may be beyond a "
            "billion."
        )
    if ends[1] - ends[0] < _SHORTEST:
        raise InputError(f"A slider's ends must be at least {_SHORTEST} apart.")


@lru_cache(maxsize=200)
def positions(ends: Ends) -> tuple[str, ...]:
    """The numbers at which a slider stops, from low to high, as they are stored.

    They are its ends and the round numbers between them: whole numbers from 0 to 100, tenths from
    1 to 7, and hundredths from 0 to 1.
    """
    low, high = (Decimal(number_text(end)) for end in ends)
    step = Decimal(10) ** math.ceil(((high - low) / _MOST_STEPS).log10())
    inner = [step * count for count in range(math.floor(low / step) + 1, math.ceil(high / step))]
    return tuple(number_text(float(number)) for number in (low, *inner, high))


def number_text(number: float) -> str:
    """A number with no exponent and no needless zeros, such as "0.25" or "100"."""
    return f"{Decimal(f'{number + 0.0:.15g}'):f}"


def end_labels(ends: Ends, low_words: str, high_words: str) -> tuple[str, str]:
    """Labels such as "0 Not fair at all" and "100 Completely fair". The words may be empty."""
    require_valid_ends(ends)
    low, high = (
        " ".join([number_text(end), *words.split()])
        for end, words in zip(ends, (low_words, high_words), strict=True)
    )
    return low, high
