"""Whether a count of votes has a winner."""

import math
from collections.abc import Mapping


def leaders(votes: Mapping[str, int]) -> list[str]:
    """The option with the most votes, followed by any in a near tie with it.

    A lead is a near tie unless it passes the square root of the two options' votes together. That
    is the lead that tossing coins would typically give.
    """
    ranked = sorted((name for name in votes if votes[name]), key=lambda name: -votes[name])
    most = votes[ranked[0]] if ranked else 0
    return [name for name in ranked if most - votes[name] <= math.sqrt(most + votes[name])]
