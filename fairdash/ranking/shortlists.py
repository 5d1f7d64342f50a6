"""The least change that gives a shortlist a selection ratio, at any size.

Only who is on the shortlist counts, so each group sends its best, and the rest keep their order.
"""

from math import floor

import numpy as np

from fairdash import progress
from fairdash.ranking.metrics import Codes

_SLACK = 1e-10


def nearest_shortlists(codes: Codes, top: int) -> list[Codes]:
    """Give the nearest order for each ratio in hundredths, and for the highest possible ratio.

    `codes` holds the candidates' groups, best score first.
    """
    sizes = np.bincount(codes)
    places = [np.flatnonzero(codes == code) for code in range(len(sizes))]
    # A shortlist is described by how many it takes from each group.
    shortlists = [np.bincount(codes[:top], minlength=len(sizes))]
    while True:
        reached = _ratio(shortlists[-1], sizes)
        wanted = (floor(100 * reached + 1e-7) + 1) / 100
        progress.report(f"a ratio of {wanted:.2f}")
        fewest, most = _limits(sizes, top, wanted)
        if not len(fewest):
            break
        shortlists.append(_cheapest(places, top, fewest, most))
    highest = _highest_ratio(sizes, top, reached, wanted)
    if highest > reached:
        shortlists.append(_cheapest(places, top, *_limits(sizes, top, highest)))
    return [_order_with(places, counts, len(codes)) for counts in shortlists]


def _highest_ratio(sizes: Codes, top: int, possible: float, impossible: float) -> float:
    """Bisect between a ratio that can be met and one that cannot.

    scipy's root finders may stop on either side of the boundary, and this must stop on the side
    that can be met.
    """
    while impossible - possible > 1e-8:
        progress.report("the highest ratio")
        middle = (possible + impossible) / 2
        fewest, _ = _limits(sizes, top, middle)
        if len(fewest):
            possible = middle
        else:
            impossible = middle
    return possible


def _ratio(counts: Codes, sizes: Codes) -> float:
    return float((counts / sizes).min() / (counts / sizes).max())


def _limits(sizes: Codes, top: int, ratio: float) -> tuple[Codes, Codes]:
    """Give the fewest and the most that each group may send, if the shortlist is to meet `ratio`.

    There is a row for each possible value of the lowest group's selection rate, and no row if the
    ratio cannot be met.
    """
    overall = top / sizes.sum()
    counts = [np.arange(max(1, int(ratio * overall * n)), int(overall * n) + 2) for n in sizes]
    lowest = np.concatenate([some / n for some, n in zip(counts, sizes, strict=True)])[:, None]
    fewest = np.ceil(lowest * sizes - _SLACK).astype(np.intp)
    most = np.minimum(np.floor(lowest / ratio * sizes + _SLACK), sizes).astype(np.intp)
    fits = (fewest <= most).all(axis=1) & (fewest.sum(axis=1) <= top) & (most.sum(axis=1) >= top)
    return fewest[fits], most[fits]


def _cheapest(places: list[Codes], top: int, fewest: Codes, most: Codes) -> Codes:
    """Choose the shortlist that needs the fewest swaps.

    Within each row's limits, the best one takes everybody down to the one cut-off that fills the
    list.
    """

    def taken(cuts: Codes) -> Codes:
        above = np.array([np.searchsorted(of_group, cuts) for of_group in places]).T
        return np.asarray(np.clip(above, fewest, most))

    low = np.zeros(len(fewest), dtype=np.intp)
    high = low + sum(map(len, places))
    while (low < high).any():
        middle = (low + high) // 2
        is_full = taken(middle).sum(axis=1) >= top
        low = np.where(is_full, low, middle + 1)
        high = np.where(is_full, middle, high)
    counts = taken(low)
    # The swaps are the sum of the chosen people's places, less a constant.
    costs = [
        np.append(0, of_group.cumsum())[counts[:, group]] for group, of_group in enumerate(places)
    ]
    return np.asarray(counts[np.argmin(np.sum(costs, axis=0))])


def _order_with(places: list[Codes], counts: Codes, size: int) -> Codes:
    """Move each group's best `counts` members to the top, and keep the order otherwise."""
    is_out = np.ones(size, dtype=bool)
    for of_group, count in zip(places, counts, strict=True):
        is_out[of_group[:count]] = False
    return np.argsort(is_out, kind="stable")
