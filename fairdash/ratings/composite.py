"""A scale of several items, whose mean is a measure's score, and how well its items agree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

LOWEST_ACCEPTABLE_ALPHA = 0.6


@dataclass(frozen=True, eq=False)
class Reliability:
    """Cronbach's alpha with its 95% interval, as R's `psych::alpha` gives it (`raw_alpha`).

    `items` has a row for each item, with the columns item, reversed, item_rest (its correlation
    with the sum of the others) and alpha_without. What cannot be computed is NaN.
    """

    alpha: float
    low: float
    high: float
    n: int  # The number of scores.
    items: pd.DataFrame

    @property
    def hangs_together(self) -> bool:
        """Whether the items agree well enough for their mean to stand for one thing."""
        return self.alpha >= LOWEST_ACCEPTABLE_ALPHA


@dataclass(frozen=True, eq=False)
class Composite:
    """The items behind a score.

    `answers` has a column for each item, and a row for each score that was imported. It holds the
    scale's own numbers after any reversing, and NaN for a blank. It names no participant, and a
    filter does not change it, because reliability is reported for the study as a whole.
    """

    answers: pd.DataFrame
    reversed: frozenset[str] = frozenset()

    @property
    def items(self) -> list[str]:
        return [str(name) for name in self.answers]

    @property
    def fewest_answers(self) -> int:
        """A score needs answers to more than half of the items. With fewer, it is blank."""
        return len(self.items) // 2 + 1

    def scores(self) -> "pd.Series[float]":
        """For each row of `answers`, the mean of the items that were answered, or else NaN."""
        return self.answers.mean(axis=1).where(self.answers.count(axis=1) >= self.fewest_answers)

    @cached_property
    def reliability(self) -> Reliability:
        answers = self.answers[self.scores().notna()]
        alpha, low, high = _cronbach_alpha(answers)
        items = pd.DataFrame(
            {
                "item": self.items,
                "reversed": [name in self.reversed for name in self.items],
                "item_rest": _item_rest_correlations(answers),
                "alpha_without": [
                    _cronbach_alpha(answers.drop(columns=name))[0] for name in self.items
                ],
            }
        )
        return Reliability(alpha, low, high, len(answers), items)


def _cronbach_alpha(answers: pd.DataFrame) -> tuple[float, float, float]:
    """Alpha and the ends of its interval. Each covariance uses all who answered both items."""
    if min(answers.shape) < 2:
        return np.nan, np.nan, np.nan
    covariances = answers.cov().to_numpy()
    if np.isnan(covariances).any() or covariances.sum() < 1e-12:
        return np.nan, np.nan, np.nan

    import pingouin  # It takes a second or two to import.

    alpha, (low, high) = pingouin.cronbach_alpha(answers, nan_policy="pairwise")
    return float(alpha), float(low), float(high)


def _item_rest_correlations(answers: pd.DataFrame) -> list[float]:
    """Each item's correlation with the sum of the others, which is psych's `r.drop`."""
    covariances = answers.cov().to_numpy()
    correlations = []
    for item, row in enumerate(covariances):
        with_rest = row.sum() - row[item]
        variance_of_rest = covariances.sum() - 2 * with_rest - row[item]
        product = row[item] * variance_of_rest
        correlations.append(with_rest / np.sqrt(product) if product > 1e-12 else np.nan)
    return correlations
