"""Tukey's adjustment with infinite degrees of freedom, as emmeans applies it to a mixed model.

scipy's studentized range integrates one value at a time and loses small tails, which is too slow
for 19,900 pairs; this does them all on one grid.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

_GRID = np.linspace(-8, 10, 145)


def tukey_p(z: ArrayLike, cells: int) -> NDArray[np.float64]:
    """The chance that the largest of all pairwise z among `cells` equal cells exceeds |z|."""
    spread = np.sqrt(2) * np.abs(np.asarray(z, dtype=float))[..., None]
    # Integrate over the highest cell, which for a wide spread lies near half of it.
    highest = _GRID + np.maximum(spread / 2 - 3, 0)
    under = ndtr(highest)
    far_under = np.minimum(ndtr(highest - spread) / under, 1 - 1e-16)
    any_far_under = -np.expm1((cells - 1) * np.log1p(-far_under))
    density = cells * np.exp(-(highest**2) / 2) / np.sqrt(2 * np.pi) * under ** (cells - 1)
    return np.asarray(np.minimum((density * any_far_under).sum(-1) * (_GRID[1] - _GRID[0]), 1.0))


@lru_cache(maxsize=256)
def tukey_critical_z(alpha: float, cells: int) -> float:
    """The |z| whose adjusted p is `alpha`."""
    low, high = 0.0, 40.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if tukey_p(middle, cells) > alpha else (low, middle)
    return high
