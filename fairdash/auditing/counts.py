"""Rates and gaps, from counts of people.

An array of counts ends in three axes: the group, the true outcome, and the model's decision. Along
the last two, 0 is a no and 1 is a yes.
"""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from fairdash.stats.arrays import Floats
from fairdash.stats.summaries import wilson

Counts = NDArray[np.int64]
BASE_RATE = "base rate"  # The share whose true outcome is a yes. It is no notion of fairness.
# A rate is too small to judge if its group has fewer people than the first number, or if it is a
# share of fewer than the second. Its 95% interval could then be over 25 or 40 points wide.
SMALLEST_GROUP = 50
SMALLEST_BASE = 20


@dataclass(frozen=True)
class Gap:
    """The highest rate minus the lowest, among the groups that can be judged."""

    estimate: float
    low: float
    high: float
    highest: int  # The positions of the two groups.
    lowest: int

    @property
    def is_clear(self) -> bool:
        return self.low > 0


def shares_of(counts: Counts, notion: str) -> tuple[Counts, Counts]:
    """For each group, how many a notion counts, and of how many. See docs/methods.md."""
    true_no, false_yes = counts[..., 0, 0], counts[..., 0, 1]
    false_no, true_yes = counts[..., 1, 0], counts[..., 1, 1]
    everyone = true_no + false_yes + false_no + true_yes
    return {
        "DP": (true_yes + false_yes, everyone),
        "EP": (true_yes + true_no, everyone),
        "FDP": (false_yes, true_yes + false_yes),
        "FNP": (false_no, true_yes + false_no),
        "FPP": (false_yes, false_yes + true_no),
        "FOP": (false_no, false_no + true_no),
        BASE_RATE: (true_yes + false_no, everyone),
    }[notion]


def rates(counts: Counts, notion: str) -> Floats:
    """Each group's rate. A share of nobody is NaN."""
    counted, among = shares_of(counts, notion)
    return np.asarray(counted / np.where(among > 0, among, np.nan))


def can_judge(counts: Counts, notion: str) -> NDArray[np.bool_]:
    is_large = counts.sum(axis=(-2, -1)) >= SMALLEST_GROUP
    return np.asarray(is_large & (shares_of(counts, notion)[1] >= SMALLEST_BASE))


def accuracy(counts: Counts) -> Floats:
    """The share of everybody, in any group, who gets the right decision."""
    right, everyone = shares_of(counts, "EP")
    return np.asarray(right.sum(axis=-1) / everyone.sum(axis=-1))


def gap_sizes(counts: Counts, notion: str) -> Floats:
    """The widest gap, for each of any leading axes. It is NaN without two groups to judge."""
    judged = can_judge(counts, notion)
    values = np.where(judged, rates(counts, notion), np.nan)
    sizes = np.fmax.reduce(values, axis=-1) - np.fmin.reduce(values, axis=-1)
    return np.where(judged.sum(axis=-1) > 1, sizes, np.nan)


def widest_gap(counts: Counts, notion: str) -> Gap | None:
    """One model's widest gap, with Newcombe's (1998) 95% interval.

    The widest of many gaps owes something to luck, so the interval allows for the number of pairs
    of groups, by Bonferroni's method.
    """
    judged = np.flatnonzero(can_judge(counts, notion))
    if len(judged) < 2:
        return None
    values = rates(counts, notion)
    order = judged[np.argsort(values[judged], kind="stable")]
    pair = order[[-1, 0]]
    z = float(ndtri(1 - 0.025 / comb(len(judged), 2)))
    shares = values[pair]
    low, high = wilson(shares, shares_of(counts, notion)[1][pair].astype(float), z)
    gap = float(shares[0] - shares[1])
    return Gap(
        gap,
        gap - float(np.hypot(shares[0] - low[0], high[1] - shares[1])),
        gap + float(np.hypot(high[0] - shares[0], shares[1] - low[1])),
        int(pair[0]),
        int(pair[1]),
    )
