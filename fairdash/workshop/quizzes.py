"""Each person's quiz so far. A hall has no time to replay each from its start."""

from functools import lru_cache

from fairdash.classification.elicitation import Elicitation


@lru_cache(maxsize=25_000)  # every stage of the full quiz, for 1,000 people
def quiz_after(seed: int, sides: str) -> Elicitation:
    """It is shared, so it must not be answered."""
    return quiz_after(seed, sides[:-1]).after(sides[-1]) if sides else Elicitation(seed)
