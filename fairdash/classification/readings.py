"""The ways in which a person might read a notion of fairness when they answer the quiz.

The study assumes that everyone follows its inequality index. People may instead look for something
plainer, such as the widest gap between two groups.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from fairdash.classification.notions import (
    ALL_NOTIONS,
    GROUPINGS,
    GROUPS,
    NOTIONS,
    Floats,
    group_rates,
    inequality,
)
from fairdash.classification.questions import BITS, Question, code_of, question_space

SINGLING_OUT = "singling-out"
INDEX = "index"


def _widest_gap(rates: Floats) -> Floats:
    return np.asarray(np.fmax.reduce(rates, -1) - np.fmin.reduce(rates, -1))


def _average_gap(rates: Floats) -> Floats:
    first, second = np.triu_indices(rates.shape[-1], 1)
    return _mean(np.abs(rates[..., first] - rates[..., second]))


def _variance(rates: Floats) -> Floats:
    return _mean((rates - _mean(rates)[..., None]) ** 2)


def _ratio(rates: Floats) -> Floats:
    return np.asarray(_widest_gap(rates) / np.fmax.reduce(rates, -1))


def _mean(values: Floats) -> Floats:
    return np.asarray(np.nansum(values, -1) / (~np.isnan(values)).sum(-1))


# Whose rates are compared, and how. A rate over nobody is left out.
_PLAIN_READINGS = {
    "gap": (GROUPS, _widest_gap),
    "average gap": (GROUPS, _average_gap),
    "spread": (GROUPS, _variance),
    "ratio": (GROUPS, _ratio),
    "race": (GROUPINGS["race"], _widest_gap),
    "gender": (GROUPINGS["gender"], _widest_gap),
}


@dataclass(frozen=True)
class Reading:
    """One view, and one way to measure how unfair an algorithm is under it."""

    view: str  # a notion, or SINGLING_OUT
    how: str = ""  # INDEX, or one of the plain ways

    def unfairness(self, truth: NDArray[np.intp]) -> Floats:
        """Give the unfairness of every possible prediction, in the order of `BITS`."""
        if self.view == SINGLING_OUT:
            return np.asarray((group_rates("DP", truth, BITS) > 0).sum(axis=-1) == 1, float)
        if self.how == INDEX:
            return inequality(group_rates(self.view, truth, BITS))
        groups, unequal = _PLAIN_READINGS[self.how]
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nan_to_num(unequal(group_rates(self.view, truth, BITS, groups))))


READINGS = (
    *(Reading(notion, INDEX) for notion in NOTIONS),
    *(Reading(notion, how) for notion in ALL_NOTIONS for how in _PLAIN_READINGS),
    Reading(SINGLING_OUT),
)


def unfairness_gaps(question: Question) -> Floats:
    """For each reading, how much more unfair A is than B."""
    unfair = _unfairness(code_of(question.truth))
    return np.asarray(unfair[code_of(question.a)] - unfair[code_of(question.b)])


def blames(gaps: Floats) -> Floats:
    """Turn `unfairness_gaps` into 1 where A is blamed, -1 where B is, and 0 for a tie."""
    return np.where(np.abs(gaps) > 1e-12, np.sign(gaps), 0.0)


@cache
def every_blame() -> Floats:
    """Give `blames` with a row for each question of the space, and a column for each reading."""
    truth, a, b = question_space().codes.T
    table = np.empty((len(truth), len(READINGS)))
    for code in np.unique(truth).tolist():
        unfair = _unfairness(code)
        rows = truth == code
        table[rows] = blames(unfair[a[rows]] - unfair[b[rows]])
    return table


@lru_cache(maxsize=16)
def _unfairness(truth: int) -> Floats:
    return np.column_stack([reading.unfairness(BITS[truth]) for reading in READINGS])
