"""Greedy re-ranking, where there are too many orderings to search.

Each group is owed its share of every top k, which gives each candidate a last place allowed. All
functions take the groups in score order, and give positions in that order.
"""

from heapq import heappop, heappush
from itertools import pairwise

import numpy as np

from fairdash import progress
from fairdash.ranking.metrics import Codes, kendall_distance, places_in_group

_PLACES_TO_FILL = 200_000  # over all the strengths that are tried, which bounds the wait
_FEWEST_TRIES = 8
_MOST_TRIES = 60
_PLACES_BETWEEN_REPORTS = 50


def det_const_sort(codes: Codes) -> Codes:
    """DetConstSort (Geyik et al. 2019), in the order that FairRankTune gives.

    Each candidate is added when their group is owed another place. They then move up past everyone
    who has a lower score and can still afford to drop a place.
    """
    size = len(codes)
    due = np.empty(size, dtype=np.intp)
    for code, members in enumerate(np.bincount(codes)):
        owed = np.floor(np.arange(size + 2) * (members / size))
        due[codes == code] = np.searchsorted(owed, np.arange(members) + 1)
    last_place: list[int] = due.tolist()
    order: list[int] = []
    for placed, candidate in enumerate(np.argsort(due, kind="stable").tolist()):
        if placed % _PLACES_BETWEEN_REPORTS == 0:
            progress.report(f"placing candidate {placed + 1:,} of {size:,}")
        place = placed
        while place and order[place - 1] > candidate and last_place[order[place - 1]] >= place:
            place -= 1
        order.insert(place, candidate)
    return np.array(order)


def part_way(codes: Codes, strength: float) -> Codes:
    """Re-rank so that each group gets `strength` times its share, to the nearest person.

    Moving people up would take quadratic time here, so this is Smith's (1956) rule for deadlines:
    fill the places from the bottom, each with the lowest score that is allowed there.
    """
    size = len(codes)
    last_place = np.ceil(
        (places_in_group(codes) + 0.5) * size / (np.bincount(codes)[codes] * strength)
    )
    latest_first = np.argsort(-last_place, kind="stable")
    last_places = [*last_place[latest_first].tolist(), 0]
    # Positions are negated, so that the heap gives the lowest score first.
    people = (-latest_first).tolist()
    allowed: list[int] = []
    from_the_bottom = []
    next_person = 0
    for place in range(size, 0, -1):
        while last_places[next_person] >= place or not allowed:  # rounding can owe a place twice
            heappush(allowed, people[next_person])
            next_person += 1
        from_the_bottom.append(heappop(allowed))
    return -np.array(from_the_bottom[::-1])


def greedy_orders(codes: Codes) -> list[Codes]:
    """Re-rank at strengths from 0 to 1. Each new strength halves the widest gap that is left."""
    orders = {0.0: np.arange(len(codes)), 1.0: part_way(codes, 1)}
    # The square root spends more tries near score order, where a metric moves fastest.
    root_distance = {
        strength: kendall_distance(-order) ** 0.5 for strength, order in orders.items()
    }
    tries = min(max(_PLACES_TO_FILL // len(codes), _FEWEST_TRIES), _MOST_TRIES)
    for number in range(1, tries + 1):
        progress.report(f"try {number} of {tries}")
        gaps = [(low, high) for low, high in pairwise(sorted(orders)) if high - low > 2**-10]
        low, high = max(gaps, key=lambda gap: root_distance[gap[1]] - root_distance[gap[0]])
        if root_distance[low] == root_distance[high]:
            break
        middle = (low + high) / 2
        orders[middle] = part_way(codes, middle)
        root_distance[middle] = kendall_distance(-orders[middle]) ** 0.5
    return [*orders.values(), det_const_sort(codes)]
