"""Fairness of a ranking. For NDKL and ARP, 0 is fairest; for the two ratios, 1 is."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fairdash.errors import InputError

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
_COMPARE_ALL = 100  # up to this length, looking at every pair is quickest


def ndkl(groups: Iterable[Hashable]) -> float:
    """Normalized discounted KL divergence (Geyik et al. 2019), for any number of groups.

    The divergence of each top-i's group shares from everyone's, averaged with weights
    1 / log2(i + 1).
    """
    divergence = prefix_divergence(group_codes(groups))
    weights = 1 / np.log2(np.arange(2, len(divergence) + 2))
    return float((weights * divergence).sum() / weights.sum())


def ndkl_scaled(groups: Iterable[Hashable]) -> float:
    """NDKL from 0 to 1, as in Table 1 of Alkhathlan et al. 2024, for two groups.

    Only the top 2, 4, 6... count, with weights 1 / log2(i), and the sum is divided by the largest
    that any ordering of the same people reaches.
    """
    codes = group_codes(groups)
    if codes.max() > 1:
        raise InputError(
            f"Scaled NDKL is defined for two groups, and this ranking has {codes.max() + 1}. "
            "Use ndkl."
        )
    worst = largest_even_prefix_sum(len(codes), int(codes.sum()))
    return min(_even_prefix_sum(codes) / worst, 1.0) if worst else 0.0


def arp(groups: Iterable[Hashable]) -> float:
    """Attribute rank parity (Cachel et al. 2022), for any number of groups.

    The gap between the groups that win the largest and the smallest share of their mixed pairs.
    """
    won, played = mixed_pairs(group_codes(groups))
    return float(np.ptp(won / played)) if len(won) > 1 else 0.0


def exposure_ratio(groups: Iterable[Hashable]) -> float:
    """The least average exposure of a group over the greatest (Singh and Joachims 2018).

    A place's exposure is 1 / log2(rank + 1). 1 is equal.
    """
    exposure = mean_exposure(group_codes(groups))
    return float(exposure.min() / exposure.max())


def selection_ratio(groups: Iterable[Hashable], top: int) -> float:
    """The lowest share of a group that reaches the top places, over the highest. 1 is equal."""
    codes = group_codes(groups)
    rates = selected(codes, top) / np.bincount(codes)
    return float(rates.min() / rates.max())


def kendall_distance(scores: ArrayLike) -> int:
    """Count the pairs in which the lower score is ranked higher. Ties do not count.

    scipy's `kendalltau` gives only a correlation, from which this whole number cannot be read
    directly.
    """
    try:
        values = np.asarray(scores, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Scores must be numbers ({error}).") from error
    if values.ndim != 1 or np.isnan(values).any():
        raise InputError("Scores must be a flat list with none missing.")
    rank = np.unique(values, return_inverse=True)[1]
    size = len(values)
    if size <= _COMPARE_ALL:
        return int(np.count_nonzero(np.triu(rank[:, None] < rank)))
    position = np.arange(size)
    pairs = 0
    width = 1
    # As in a merge sort: count across the halves of blocks that double in size.
    while width < size:
        block = position // (2 * width)
        lower_half = position // width % 2 == 1
        key = block * size + rank
        above = np.sort(key[~lower_half])
        pairs += int((np.searchsorted(above, key[lower_half]) - block[lower_half] * width).sum())
        width *= 2
    return pairs


def group_codes(groups: Iterable[Hashable]) -> Codes:
    """The groups as 0, 1, 2... in order of first appearance."""
    labels = groups if isinstance(groups, np.ndarray) else np.fromiter(groups, dtype=object)
    codes = pd.factorize(labels)[0]
    if not codes.size:
        raise InputError("The ranking is empty. Give each candidate's group, top first.")
    if codes.min() < 0:
        raise InputError(f"The candidate at rank {codes.argmin() + 1} has no group. Give one.")
    return np.asarray(codes, dtype=np.intp)


def prefix_divergence(codes: Codes) -> Floats:
    """KL divergence of each top-i from the whole, in time proportional to the length.

    i * KL is the sum over groups of c log c - c log(share), less i log i, where c counts the
    group in the top i; and each step down changes only one c.
    """
    sizes = np.bincount(codes)
    total = len(codes)
    steps = np.arange(total + 1.0)
    c_log_c = steps * np.log(np.maximum(steps, 1))
    gain = np.diff(c_log_c)[places_in_group(codes)] - np.log(np.maximum(sizes, 1) / total)[codes]
    divergence = (np.cumsum(gain) - c_log_c[1:]) / steps[1:]
    return np.where(divergence < 1e-14, 0.0, divergence)  # rounding error around a true zero


def places_in_group(codes: Codes) -> Codes:
    """For each candidate, how many of the same group are higher up."""
    sizes = np.bincount(codes)
    by_group = np.argsort(codes.astype(np.min_scalar_type(len(sizes))), kind="stable")
    earlier = np.empty(len(codes), dtype=np.intp)
    earlier[by_group] = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return earlier


def mixed_pairs(codes: Codes) -> tuple[Floats, Floats]:
    """For each group, the pairs with an outsider that it wins, and that it is in."""
    sizes = np.bincount(codes).astype(float)
    below = np.bincount(codes, np.arange(len(codes) - 1.0, -1, -1))
    return below - sizes * (sizes - 1) / 2, sizes * (len(codes) - sizes)


def mean_exposure(codes: Codes) -> Floats:
    """Each group's mean of 1 / log2(rank + 1)."""
    return np.bincount(codes, 1 / np.log2(np.arange(len(codes)) + 2)) / np.bincount(codes)


def selected(codes: Codes, top: int) -> Codes:
    """How many of each group are in the top places."""
    return np.bincount(codes[:top], minlength=codes.max() + 1)


def largest_even_prefix_sum(total: int, in_one_group: int) -> float:
    """The largest sum that any ordering reaches, which scaled NDKL divides by.

    The worst ordering puts one whole group above the other. A unit test confirms this by searching
    all the others.
    """
    blocks = (np.arange(total) < in_one_group).astype(np.intp)
    return max(_even_prefix_sum(blocks), _even_prefix_sum(blocks[::-1]))


def _even_prefix_sum(codes: Codes) -> float:
    return float((prefix_divergence(codes)[1::2] / np.log2(np.arange(2, len(codes) + 1, 2))).sum())
