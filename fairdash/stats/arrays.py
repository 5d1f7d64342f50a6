"""The array types that the statistics use, and two operations on arrays of group codes."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]  # positions, counts, or codes that number groups from 0


def sum_by(group: Indices, values: Floats, groups: int) -> Floats:
    """Add up the values of each group. The result has at least `groups` entries."""
    return np.asarray(np.bincount(group, values, groups), dtype=np.float64)


def is_constant_within(group: Indices, values: Indices | Floats) -> bool:
    """Whether all the rows of each group have the same value."""
    value_of_group = np.zeros(group.max() + 1, dtype=values.dtype)
    value_of_group[group] = values
    return bool((value_of_group[group] == values).all())
