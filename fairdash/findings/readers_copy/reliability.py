"""What readers get of a composite: how well its items agree, and none of its rows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.ratings.composite import Composite, Reliability
from fairdash.ratings.table import Ratings


@dataclass(frozen=True, eq=False)
class CompositeSummary(Composite):
    """A composite whose `answers` have no rows, with the reliability that they had."""

    summary: Reliability = field(kw_only=True)

    @cached_property
    def reliability(self) -> Reliability:
        return self.summary


def composite_for_readers(ratings: Ratings, released: NDArray[np.intp]) -> Composite | None:
    """Summarise a measure's composite. `released` holds the positions of the released scores.

    Alpha leaves out the withheld scores, or readers could compare it with the alpha of the items
    that they have. If the ratings were filtered, their rows cannot be matched with the answers, and
    alpha stays that of the whole study.
    """
    composite = ratings.composite
    if not composite:
        return None
    scores = composite.scores().to_numpy()
    has_score = ~np.isnan(scores)
    is_matched = has_score.sum() == len(ratings) and np.allclose(scores[has_score], ratings.values)
    if is_matched and len(released) < len(ratings):
        composite = Composite(composite.answers[has_score].iloc[released], composite.reversed)
    no_rows = pd.DataFrame(columns=composite.items, dtype=float)
    return CompositeSummary(no_rows, composite.reversed, summary=composite.reliability)
