"""The least change that gives a shortlist a selection ratio, at any size.

Only who is on the shortlist counts, so each group sends its best, and the rest keep their order.
"""

from math import floor

import numpy as np

from fairdash.ranking.metrics import Codes

_SLACK = 1e-10


def nearest_shortlists(codes: Codes, top: int) -> list[Codes]:
    """The nearest order for each ratio in hundredths, and the highest. `codes` is best first."""
    sizes = np.bincount(codes)
    places = [np.flatnonzero(codes == code) for code in range(len(sizes))]
    found = [np.bincount(codes[:top], minlength=len(sizes))]
    while True:
        wanted = (floor(100 * _ratio(found[-1], sizes) + 1e-7) + 1) / 100
        fewest, most = _limits(sizes, top, wanted)
        if not len(fewest):
            break
        found.append(_cheapest(places, top, fewest, most))
    low, high = _ratio(found[-1], sizes), wanted
    while high - low > 1e-8:
        middle = (low + high) / 2
        low, high = (middle, high) if len(_limits(sizes, top, middle)[0]) else (low, middle)
    if low > _ratio(found[-1], sizes):
        found.append(_cheapest(places, top, *_limits(sizes, top, low)))
    return [_lifted(places, counts, len(codes)) for counts in found]


def _ratio(counts: Codes, sizes: Codes) -> float:
    return float((counts / sizes).min() / (counts / sizes).max())


def _limits(sizes: Codes, top: int, ratio: float) -> tuple[Codes, Codes]:
    """The fewest and the most from each group: a row for each lowest rate that can be met."""
    overall = top / sizes.sum()
    counts = [np.arange(max(1, int(ratio * overall * n)), int(overall * n) + 2) for n in sizes]
    lowest = np.concatenate([some / n for some, n in zip(counts, sizes, strict=True)])[:, None]
    fewest = np.ceil(lowest * sizes - _SLACK).astype(np.intp)
    most = np.minimum(np.floor(lowest / ratio * sizes + _SLACK), sizes).astype(np.intp)
    fits = (fewest <= most).all(axis=1) & (fewest.sum(axis=1) <= top) & (most.sum(axis=1) >= top)
    return fewest[fits], most[fits]


def _cheapest(places: list[Codes], top: int, fewest: Codes, most: Codes) -> Codes:
    """Within each row's limits, take everybody down to the one cut-off that fills the list."""

    def taken(cuts: Codes) -> Codes:
        above = np.array([np.searchsorted(own, cuts) for own in places]).T
        return np.asarray(np.clip(above, fewest, most))

    low = np.zeros(len(fewest), dtype=np.intp)
    high = low + sum(map(len, places))
    while (low < high).any():
        middle = (low + high) // 2
        is_full = taken(middle).sum(axis=1) >= top
        low, high = np.where(is_full, low, middle + 1), np.where(is_full, middle, high)
    counts = taken(low)
    # The swaps are the sum of the chosen people's places, less a constant.
    costs = [np.append(0, own.cumsum())[counts[:, at]] for at, own in enumerate(places)]
    return np.asarray(counts[np.argmin(np.sum(costs, axis=0))])


def _lifted(places: list[Codes], counts: Codes, size: int) -> Codes:
    is_out = np.ones(size, dtype=bool)
    for own, count in zip(places, counts, strict=True):
        is_out[own[:count]] = False
    return np.argsort(is_out, kind="stable")
