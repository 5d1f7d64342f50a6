"""Two-sided Wilcoxon tests, with the statistic and the choice of method of R 4.2's `wilcox.test`.

scipy gives the ranks and the p-values. Its default method differs from R's, so the method is chosen
here: exact below 50 values when there are no ties or zero differences, and otherwise the normal
approximation with a continuity correction.

The effect size is the rank-biserial correlation (Kerby 2014), which follows from the statistic.
pingouin gives the same value, but also builds a table of every x against every y, which would take
20 GB for 50,000 people.

Unlike R, values that differ only by round-off count as tied: 7/3 − 2 and 10/3 − 3 are one number.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import comb

from fairdash.errors import InputError
from fairdash.stats.arrays import Floats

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
    from scipy import stats

    first = _numbers(x, "x")
    second = _numbers(y, "y")
    if len(first) != len(second):
        raise InputError(
            f"x has {len(first)} values and y has {len(second)}, but a signed-rank test needs "
            "pairs. For separate groups, use rank_sum."
        )
    differences = _present(first - second, "pair")
    magnitudes = np.maximum(np.abs(first), np.abs(second))[~np.isnan(first - second)]
    # A zero is added, so that a difference which is only round-off ties with it.
    sizes = _merge_round_off(np.append(np.abs(differences), 0), np.append(magnitudes, 0))[:-1]
    nonzero = (np.sign(differences) * sizes)[sizes > 0]
    n = len(differences)
    equal = n - len(nonzero)
    is_exact = n < _EXACT_BELOW and len(np.unique(np.abs(nonzero))) == n
    method = _method_name("signed rank", is_exact)
    if not nonzero.size:
        return WilcoxonResult(0.0, np.nan, method, 0.0, n, equal)

    test = stats.wilcoxon(nonzero, correction=True, method="exact" if is_exact else "approx")
    # scipy's statistic is the smaller of the two rank sums, whereas R's is the positive one.
    ranks = stats.rankdata(np.abs(nonzero))
    v = float(ranks[nonzero > 0].sum())
    return WilcoxonResult(v, float(test.pvalue), method, float(2 * v / ranks.sum() - 1), n, equal)


def rank_sum(x: ArrayLike, y: ArrayLike) -> WilcoxonResult:
    """Compare separate groups. W counts the pairs in which x is higher, and half of the ties."""
    from scipy import stats

    first = _present(_numbers(x, "x"), "value in x")
    second = _present(_numbers(y, "y"), "value in y")
    both = np.concatenate([first, second])
    first, second = np.split(_merge_round_off(both, np.abs(both)), [len(first)])
    n = len(both)
    pairs = len(first) * len(second)
    distinct = len(np.union1d(first, second))
    is_exact = max(len(first), len(second)) < _EXACT_BELOW and distinct == n
    method = _method_name("rank sum", is_exact)
    if distinct == 1:
        return WilcoxonResult(pairs / 2, np.nan, method, 0.0, n)

    test = stats.mannwhitneyu(first, second, method="exact" if is_exact else "asymptotic")
    w = float(test.statistic)
    return WilcoxonResult(w, float(test.pvalue), method, 2 * w / pairs - 1, n)


def smallest_signed_rank_p(ranked_pairs: int) -> float:
    """The exact p when every pair that differs does so the same way."""
    return min(2 * 0.5**ranked_pairs, 1.0)


def smallest_rank_sum_p(first: int, second: int) -> float:
    """The exact p when two groups of these sizes do not overlap."""
    return min(2 / float(comb(first + second, first)), 1.0)


def _merge_round_off(values: Floats, magnitudes: Floats) -> Floats:
    """Replace each run of values that differ only by round-off with the lowest of them.

    `magnitudes` are the sizes of the numbers that each value was computed from.
    """
    order = np.argsort(values, kind="stable")
    ascending = values[order]
    tolerance = _ROUND_OFF * magnitudes[order]
    starts_a_run = np.append(True, np.diff(ascending) > tolerance[1:] + tolerance[:-1])
    merged = ascending[starts_a_run][starts_a_run.cumsum() - 1]
    return np.asarray(merged[np.argsort(order)])


def _method_name(test: str, is_exact: bool) -> str:
    return f"Wilcoxon {test} " + ("exact test" if is_exact else "test with continuity correction")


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
