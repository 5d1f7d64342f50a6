"""Two-sided Wilcoxon tests with the statistic and the choice of method of R 4.2's `wilcox.test`.

R is exact below 50 values when there are no ties or zero differences, and otherwise uses the normal
approximation with a continuity correction. scipy and pingouin choose differently by default.

Unlike R, values that differ only by round-off count as tied: 7/3 − 2 and 10/3 − 3 are one number.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import comb

from fairdash.errors import InputError
from fairdash.stats.rank_tests.ranks import (
    exact_p,
    normal_p,
    rank_sum_counts,
    ranked,
    signed_rank_counts,
)

_EXACT_BELOW = 50
_ROUND_OFF = 8 * np.finfo(float).eps  # as a share of the numbers behind a value


@dataclass(frozen=True)
class WilcoxonResult:
    statistic: float  # V or W
    p: float  # NaN, as in R, when the values hold no difference at all
    method: str
    effect: float  # rank-biserial correlation, from -1 to 1; positive when x tends to be higher
    n: int  # complete pairs, or values in both samples together
    equal: int = 0  # pairs with no difference, which are not ranked


def signed_rank(x: ArrayLike, y: ArrayLike) -> WilcoxonResult:
    """Compare paired values. V is the sum of the ranks of the positive differences x - y."""
    first, second = _numbers(x, "x"), _numbers(y, "y")
    if len(first) != len(second):
        raise InputError(
            f"x has {len(first)} values and y has {len(second)}, but a signed-rank test needs "
            "pairs. For separate groups, use rank_sum."
        )
    differences = _present(first - second, "pair")
    behind = np.maximum(np.abs(first), np.abs(second))[~np.isnan(first - second)]
    sizes = _tied(np.append(np.abs(differences), 0), np.append(behind, 0))[:-1]
    nonzero = (np.sign(differences) * sizes)[sizes > 0]
    n, equal = len(differences), len(differences) - len(nonzero)
    ranks = ranked(np.abs(nonzero))
    exact = n < _EXACT_BELOW and len(np.unique(ranks)) == n
    method = _method_name("signed rank", exact)
    if not nonzero.size:
        return WilcoxonResult(0.0, np.nan, method, 0.0, n, equal)
    v = float(ranks[nonzero > 0].sum())
    p = (
        exact_p(v, signed_rank_counts(n))
        if exact
        else normal_p(v - ranks.sum() / 2, (ranks**2).sum() / 4)
    )
    return WilcoxonResult(v, p, method, float(2 * v / ranks.sum() - 1), n, equal)


def rank_sum(x: ArrayLike, y: ArrayLike) -> WilcoxonResult:
    """Compare separate groups. W counts the pairs in which x is higher, and half of the ties."""
    first = _present(_numbers(x, "x"), "value in x")
    second = _present(_numbers(y, "y"), "value in y")
    both = np.concatenate([first, second])
    first, second = np.split(_tied(both, np.abs(both)), [len(first)])
    n, pairs = len(first) + len(second), len(first) * len(second)
    distinct = len(np.union1d(first, second))
    exact = max(len(first), len(second)) < _EXACT_BELOW and distinct == n
    method = _method_name("rank sum", exact)
    if distinct == 1:
        return WilcoxonResult(pairs / 2, np.nan, method, 0.0, n)
    ranks = ranked(np.concatenate([first, second]))
    w = float(ranks[: len(first)].sum()) - len(first) * (len(first) + 1) / 2
    if exact:
        p = exact_p(w, rank_sum_counts(len(first), len(second)))
    else:
        p = normal_p(w - pairs / 2, pairs * float(ranks.var(ddof=1)) / n)
    return WilcoxonResult(w, p, method, 2 * w / pairs - 1, n)


def smallest_signed_rank_p(ranked_pairs: int) -> float:
    """The exact p when every pair that differs does so the same way."""
    return min(2 * 0.5**ranked_pairs, 1.0)


def smallest_rank_sum_p(first: int, second: int) -> float:
    """The exact p when two groups of these sizes do not overlap."""
    return min(2 / float(comb(first + second, first)), 1.0)


def _tied(values: NDArray[np.float64], behind: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each value as the lowest of those that only round-off parts it from."""
    order = np.argsort(values, kind="stable")
    rising, slack = values[order], _ROUND_OFF * behind[order]
    starts = np.append(True, np.diff(rising) > slack[1:] + slack[:-1])
    return np.asarray(rising[starts][starts.cumsum() - 1][np.argsort(order)])


def _method_name(test: str, exact: bool) -> str:
    return f"Wilcoxon {test} " + ("exact test" if exact else "test with continuity correction")


def _numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only ({error}).") from error
    if numbers.ndim != 1 or np.isinf(numbers).any():
        raise InputError(f"{name} must be a flat list of finite numbers.")
    return numbers


def _present(values: NDArray[np.float64], what: str) -> NDArray[np.float64]:
    present = values[~np.isnan(values)]
    if not present.size:
        raise InputError(f"The test needs at least one {what} that is not missing.")
    return present
