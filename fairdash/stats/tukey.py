"""Tukey's and Dunnett's adjustments, with infinite degrees of freedom as in emmeans.

scipy's studentized range integrates one value at a time and loses small tails, which is too slow
for 19,900 pairs; this does them all on one grid.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

Adjustment = Callable[[ArrayLike, int], NDArray[np.float64]]
_GRID = np.linspace(-8, 10, 145)
_BATCH = 500


def tukey_p(z: ArrayLike, cells: float) -> NDArray[np.float64]:
    """The chance that the largest of all pairwise z among `cells` equal cells exceeds |z|."""
    z = np.asarray(z, dtype=float)
    if z.ndim == 1 and len(z) > _BATCH:  # 200 cells at once would take over 100 MB
        return np.concatenate(
            [tukey_p(z[at : at + _BATCH], cells) for at in range(0, len(z), _BATCH)]
        )
    spread = np.sqrt(2) * np.abs(z)[..., None]
    # Integrate over the highest cell, which for a wide spread lies near half of it.
    highest = _GRID + np.maximum(spread / 2 - 3, 0)
    under = ndtr(highest)
    far_under = np.minimum(ndtr(highest - spread) / under, 1 - 1e-16)
    any_far_under = -np.expm1((cells - 1) * np.log1p(-far_under))
    density = cells * np.exp(-(highest**2) / 2) / np.sqrt(2 * np.pi) * under ** (cells - 1)
    return np.asarray(np.minimum((density * any_far_under).sum(-1) * (_GRID[1] - _GRID[0]), 1.0))


def dunnett_p(z: ArrayLike, cells: int) -> NDArray[np.float64]:
    """For all the others against one of `cells`. This is emmeans' default, "dunnettx": a blend of
    Tukey's p for as many pairs, and that of independent tests."""
    tests, alone = cells - 1, np.minimum(2 * ndtr(-np.abs(z)), 1 - 1e-16)
    as_pairs = tukey_p(z, (1 + np.sqrt(1 + 8 * tests)) / 2)
    return np.asarray(((tests - 1) * as_pairs - np.expm1(tests * np.log1p(-alone))) / tests)


@lru_cache(maxsize=256)
def critical_z(adjusted_p: Adjustment, alpha: float, cells: int) -> float:
    """The |z| whose adjusted p is `alpha`."""
    low, high = 0.0, 40.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if adjusted_p(middle, cells) > alpha else (low, middle)
    return high
