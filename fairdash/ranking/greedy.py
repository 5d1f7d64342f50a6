"""Greedy re-ranking, where there are too many orderings to search.

Each group is owed its share of every top k, which gives each candidate a last place allowed. All
functions take the groups in score order, and give positions in that order.
"""

from heapq import heappop, heappush
from itertools import pairwise

import numpy as np

from fairdash.ranking.metrics import Codes, kendall_distance, places_in_group

_PLACES_TO_FILL = 200_000  # over all the strengths that are tried, which bounds the wait
_FEWEST_TRIES, _MOST_TRIES = 8, 60


def det_const_sort(codes: Codes) -> Codes:
    """Geyik et al. 2019: add each candidate when due, and move them up past all who can wait."""
    size = len(codes)
    due = np.empty(size, dtype=np.intp)
    for code, members in enumerate(np.bincount(codes)):
        owed = np.floor(np.arange(size + 2) * (members / size))
        due[codes == code] = np.searchsorted(owed, np.arange(members) + 1)
    last: list[int] = due.tolist()
    order: list[int] = []
    for at, new in enumerate(np.argsort(due, kind="stable").tolist()):
        while at and order[at - 1] > new and last[order[at - 1]] >= at:
            at -= 1
        order.insert(at, new)
    return np.array(order)


def part_way(codes: Codes, strength: float) -> Codes:
    """Each group is owed `strength` times its share, to the nearest person.

    Moving people up would take quadratic time here, so this is Smith's (1956) rule for deadlines:
    fill the places from the bottom, each with the lowest score that is allowed there.
    """
    size = len(codes)
    last = np.ceil((places_in_group(codes) + 0.5) * size / (np.bincount(codes)[codes] * strength))
    by_last = np.argsort(-last, kind="stable")
    lasts, people = [*last[by_last].tolist(), 0], (-by_last).tolist()
    allowed: list[int] = []
    upwards, at = [], 0
    for place in range(size, 0, -1):
        while lasts[at] >= place or not allowed:  # rounding can owe a place twice
            heappush(allowed, people[at])
            at += 1
        upwards.append(heappop(allowed))
    return -np.array(upwards[::-1])


def greedy_orders(codes: Codes) -> list[Codes]:
    """From score order to full strength, each new try in the widest gap that is left."""
    found = {0.0: np.arange(len(codes)), 1.0: part_way(codes, 1)}
    # The root spends more tries near score order, where a metric moves fastest.
    reach = {strength: kendall_distance(-order) ** 0.5 for strength, order in found.items()}
    for _ in range(min(max(_PLACES_TO_FILL // len(codes), _FEWEST_TRIES), _MOST_TRIES)):
        gaps = [(low, high) for low, high in pairwise(sorted(found)) if high - low > 2**-10]
        low, high = max(gaps, key=lambda gap: reach[gap[1]] - reach[gap[0]])
        if reach[low] == reach[high]:
            break
        middle = (low + high) / 2
        found[middle] = part_way(codes, middle)
        reach[middle] = kendall_distance(-found[middle]) ** 0.5
    return [*found.values(), det_const_sort(codes)]
