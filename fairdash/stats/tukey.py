"""Tukey's and Dunnett's adjustments for multiple comparisons, as in R's emmeans.

The studentized range is integrated here, for many values at once on one grid. scipy's
`studentized_range` takes about 9 ms a value, which is three minutes for the 19,900 pairs of 200
cells, and it loses tails under about 1e-16.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr, stdtrit

from fairdash import progress
from fairdash.stats.arrays import Floats

# An adjustment takes z, the number of cells and the degrees of freedom, and gives the adjusted p.
Adjustment = Callable[[ArrayLike, int, ArrayLike], Floats]
_GRID = np.linspace(-8, 10, 145)
_BATCH = 500
_TABLED_Z = np.linspace(0, 36, 3601)
_STEPS = np.arange(-25, 8, 0.125)  # in SDs of the logarithm of a standard error
_MOST_SOLVED = 40  # Critical values for more degrees of freedom than this are interpolated.


def tukey_p(z: ArrayLike, cells: float, df: ArrayLike = np.inf) -> Floats:
    """The chance that the largest of all pairwise z among `cells` equal cells exceeds |z|.

    `df` are the degrees of freedom of each z's standard error.
    """
    z, df = np.broadcast_arrays(np.abs(np.asarray(z, dtype=float)), np.asarray(df, dtype=float))
    if z.ndim == 1 and len(z) > _BATCH:  # 200 cells at once would take over 100 MB
        return _in_batches(z, cells, df)
    p = np.empty(z.shape)
    finite = np.isfinite(df)
    p[~finite] = _normal_range(z[~finite], cells)
    if finite.any():
        p[finite] = _studentized_range(z[finite], cells, df[finite])
    return p


def _in_batches(z: Floats, cells: float, df: Floats) -> Floats:
    parts = []
    with progress.stage("Comparing the pairs"):
        for start in range(0, len(z), _BATCH):
            progress.report(f"{start:,} of {len(z):,}")
            batch = slice(start, start + _BATCH)
            parts.append(tukey_p(z[batch], cells, df[batch]))
    return np.concatenate(parts)


def _studentized_range(z: Floats, cells: float, df: Floats) -> Floats:
    """Average the normal range's p over the ratio of the estimated standard error to the
    true one."""
    if cells == 2:
        return np.asarray(2 * stdtr(df, -z))
    z, df = z[:, None], df[:, None]
    steps = _STEPS / np.sqrt(2 * df)

    def density(log_ratio: Floats) -> Floats:
        return np.asarray(np.exp(df * (log_ratio - np.expm1(2 * log_ratio) / 2)))

    # A large z most likely came from a standard error that is too small, so the grid moves there.
    log_ratio = steps - np.log1p(z**2 / df) / 2
    p = np.exp(np.interp(z * np.exp(log_ratio), _TABLED_Z, _log_normal_range(cells)))
    return np.asarray(np.minimum((p * density(log_ratio)).sum(1) / density(steps).sum(1), 1))


@lru_cache(maxsize=32)
def _log_normal_range(cells: float) -> Floats:
    return np.log(_normal_range(_TABLED_Z, cells))


def _normal_range(z: Floats, cells: float) -> Floats:
    """The chance that the range of `cells` standard normal values exceeds √2 × z."""
    spread = np.sqrt(2) * z[..., None]
    # Integrate over the highest cell, which for a wide spread lies near half of it.
    highest = _GRID + np.maximum(spread / 2 - 3, 0)
    under = ndtr(highest)
    far_under = np.minimum(ndtr(highest - spread) / under, 1 - 1e-16)
    any_far_under = -np.expm1((cells - 1) * np.log1p(-far_under))
    density = cells * np.exp(-(highest**2) / 2) / np.sqrt(2 * np.pi) * under ** (cells - 1)
    return np.asarray(np.minimum((density * any_far_under).sum(-1) * (_GRID[1] - _GRID[0]), 1.0))


def dunnett_p(z: ArrayLike, cells: int, df: ArrayLike = np.inf) -> Floats:
    """Dunnett's adjusted p, for comparing each of the other cells with one control.

    This is emmeans' default approximation, "dunnettx": a blend of Tukey's p for as many pairs, and
    the p for independent tests. scipy's `dunnett` needs raw samples, which a model's contrasts do
    not have.
    """
    tests = cells - 1
    unadjusted = np.minimum(2 * lower_tail(-np.abs(z), df), 1 - 1e-16)
    as_pairs = tukey_p(z, (1 + np.sqrt(1 + 8 * tests)) / 2, df)
    return np.asarray(((tests - 1) * as_pairs - np.expm1(tests * np.log1p(-unadjusted))) / tests)


def lower_tail(z: ArrayLike, df: ArrayLike) -> Floats:
    """The lower tail of Student's t, which is normal with infinite degrees of freedom."""
    return np.asarray(stdtr(np.asarray(df), np.asarray(z)))


def critical_t(alpha: float, df: Floats) -> Floats:
    """How many standard errors an unadjusted interval reaches on either side."""
    return np.asarray(stdtrit(df, 1 - alpha / 2))


@lru_cache(maxsize=256)
def critical_z(adjusted_p: Adjustment, alpha: float, cells: int, df: float = np.inf) -> float:
    """Find the |z| whose adjusted p is `alpha`."""
    return float(np.exp(_log_critical_values(adjusted_p, alpha, cells, np.array([df]))[0]))


def _log_critical_values(adjusted_p: Adjustment, alpha: float, cells: int, df: Floats) -> Floats:
    """Solve for the logarithm of the critical |z|, for all of `df` at once."""
    from scipy.optimize.elementwise import find_root

    def excess(log_z: Floats, df: Floats) -> Floats:
        return np.log(np.maximum(adjusted_p(np.exp(log_z), cells, df), 1e-300) / alpha)

    # The root lies between those of no adjustment and of Bonferroni's, over every pair.
    tails = np.array([[alpha / 2], [alpha / cells**2]])
    bracket = np.log(np.clip(-stdtrit(df, tails), 1e-9, 1e9)) + np.array([[-0.01], [0.01]])
    found = find_root(excess, tuple(bracket), args=(df,), tolerances={"xatol": 1e-11})
    # For an alpha that is all but 0 or 1, rounding can hide the root. Bonferroni's is then safe.
    return np.asarray(np.where(found.success, found.x, bracket[1]))


def critical_values(adjusted_p: Adjustment, alpha: float, cells: int, df: Floats) -> Floats:
    """Give `critical_z` for each of `df`. With very many, it is interpolated in 1 / df."""
    solved = np.unique(df)[::-1]
    if len(solved) > _MOST_SOLVED:
        with np.errstate(divide="ignore"):
            solved = 1 / np.linspace(1 / solved[0], 1 / solved[-1], _MOST_SOLVED)
    if len(solved) == 1:
        return np.full(len(df), critical_z(adjusted_p, alpha, cells, float(solved[0])))
    log_critical = _log_critical_values(adjusted_p, alpha, cells, solved)
    return np.asarray(np.exp(np.interp(1 / df, 1 / solved, log_critical)))
