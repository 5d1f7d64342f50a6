"""Ranks, and the distributions of their sums when nothing differs.

scipy.stats and pingouin have these, but take seconds to import, which a link to the tests would
have to wait for. The tests compare them with both, and with R.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Floats = NDArray[np.float64]


def ranked(values: Floats) -> Floats:
    """From 1. Tied values share their average rank."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[which])


@lru_cache(maxsize=64)
def signed_rank_counts(size: int) -> Floats:
    """How many ways of signing the ranks give each V."""
    ways = np.zeros(size * (size + 1) // 2 + 1)
    ways[0] = 1
    for rank in range(1, size + 1):
        ways[rank:] += ways[:-rank].copy()
    return ways


@lru_cache(maxsize=256)
def rank_sum_counts(first: int, second: int) -> Floats:
    """How many ways of splitting the ranks give each W: a Gaussian binomial's coefficients."""
    ways = np.zeros(first * second + 1, dtype=object)  # whole numbers, as terms cancel
    ways[0] = 1
    for step in range(1, first + 1):
        ways[second + step :] = ways[second + step :] - ways[: max(len(ways) - second - step, 0)]
        for start in range(step):
            ways[start::step] = ways[start::step].cumsum()
    return ways.astype(float)


def exact_p(statistic: float, counts: Floats) -> float:
    tail = int(min(statistic, len(counts) - 1 - statistic))
    return min(2 * float(counts[: tail + 1].sum() / counts.sum()), 1.0)


def normal_p(from_the_mean: float, variance: float) -> float:
    """Two-sided, with a continuity correction."""
    return 2 * float(ndtr(-max(abs(from_the_mean) - 0.5, 0) / variance**0.5))


def kruskal_wallis(groups: list[Floats]) -> float:
    ranks = ranked(np.concatenate(groups))
    parts = np.split(ranks - ranks.mean(), np.cumsum([len(group) for group in groups])[:-1])
    return float(sum(part.sum() ** 2 / len(part) for part in parts) / ranks.var(ddof=1))


def friedman(ranks: Floats) -> float:
    """A row for each person, ranked within it."""
    centred = ranks - ranks.mean()
    return float((ranks.shape[1] - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
