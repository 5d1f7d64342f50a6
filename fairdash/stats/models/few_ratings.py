"""Says whether each participant gave too few ratings to pin down their own intercept.

The answer decides how a design's random terms are written, and whether the ordinal model integrates
by quadrature. docs/model.md has the simulations behind the two limits.
"""

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Indices

# From this many ratings a person on average, Laplace's approximation is close enough.
_ENOUGH_RATINGS = 4
_ENOUGH_YES_OR_NO = 10


def has_few_ratings_each(ratings: Ratings, rows: Indices | slice = slice(None)) -> bool:
    """Whether these rows hold under four ratings a person, or under ten yes/no answers.

    Continuous answers are never too few, because the linear model needs no approximation.
    """
    if ratings.kind == "continuous":
        return False
    answer_counts = np.bincount(ratings.frame["rating"].to_numpy()[rows])
    people = np.count_nonzero(np.bincount(ratings.codes("participant")[rows]))
    is_yes_or_no = np.count_nonzero(answer_counts) == 2
    enough = _ENOUGH_YES_OR_NO if is_yes_or_no else _ENOUGH_RATINGS
    return round(int(answer_counts.sum()) / int(people)) < enough
