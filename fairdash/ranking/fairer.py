"""The exact trade-off between a fairness metric and distance from score order.

With two groups, an ordering is a path through a grid: (i, j) means that i of one group and j of the
other have been placed. Distance, NDKL and the mixed pairs won are all sums along the path, so
dynamic programming finds the best path for every whole-number total.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from fairdash.errors import InputError
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metrics import Floats, kendall_distance
from fairdash.ranking.orderings import (
    MAX_ORDERINGS,
    METRICS,
    every_ordering,
    few_orderings,
    queues,
)

MAX_EXACT = 100
_SAME = 1e-9


@dataclass(frozen=True)
class Option:
    distance: int
    value: float
    order: tuple[int, ...]


def trade_off(ranking: Ranking, metric: str) -> list[Option]:
    """From score order to the fairest ranking: each option is fairer than all nearer ones."""
    members = queues(ranking)
    if len(members) == 2 and len(ranking) <= MAX_EXACT:
        options = [
            Option(
                kendall_distance([ranking.scores[at] for at in order]),
                METRICS[metric]([ranking.groups[at] for at in order]),
                order,
            )
            for order in _two_group_candidates(ranking, members, metric)
        ]
    elif few_orderings(ranking):
        options = [Option(o.distance, o.values[metric], o.order) for o in every_ordering(ranking)]
    else:
        raise InputError(
            f"The search is exact, so it takes two groups with up to {MAX_EXACT} candidates, or "
            f"more groups with up to {MAX_ORDERINGS:,} possible orderings. Use fewer candidates, "
            "or merge groups."
        )
    best: list[Option] = []
    for option in sorted(options, key=lambda option: (option.distance, option.value)):
        if not best or option.value < best[-1].value - _SAME:
            best.append(option)
    return best


def nearest_within(options: Sequence[Option], bound: float) -> Option | None:
    return next((option for option in options if option.value <= bound + _SAME), None)


def _two_group_candidates(
    ranking: Ranking, members: list[list[int]], metric: str
) -> Iterator[tuple[int, ...]]:
    first, second = (np.array(ranking.scores)[queue] for queue in members)
    size = len(ranking)
    i, j = np.indices((len(first) + 1, len(second) + 1))
    # [group, i, j] is what arriving at (i, j) by placing a member of that group adds.
    better_in_second = np.append(0, (second > first[:, None]).sum(axis=1))[i]
    better_in_first = np.append(0, (first > second[:, None]).sum(axis=1))[j]
    passed_over = np.maximum([better_in_second - j, better_in_first - i], 0)

    if metric == "arp":
        steps, costs = np.array([len(second) - j, 0 * j]), passed_over.astype(float)
    else:
        top = np.maximum(i + j, 1)
        divergence = rel_entr(i / top, len(first) / size) + rel_entr(j / top, len(second) / size)
        weight = (
            1 / np.log2(top + 1) if metric == "ndkl" else (1 - top % 2) / np.log2(top + top % 2)
        )
        steps, costs = passed_over, np.array([divergence * weight] * 2)

    least, came_by = _cheapest_paths(steps, costs)
    reachable = np.flatnonzero(np.isfinite(least))
    if metric == "arp":
        distances, values = least[reachable], np.abs(2 * reachable - len(first) * len(second))
    else:
        distances, values = reachable.astype(float), least[reachable]
    fairest = np.inf
    for _, value, total in sorted(zip(distances, values, reachable, strict=True)):
        if value < fairest:
            fairest, at, order = value, [len(first), len(second)], []
            while any(at):
                group = int(came_by[at[0], at[1], total])
                total -= steps[group, at[0], at[1]]
                at[group] -= 1
                order.append(members[group][at[group]])
            yield tuple(reversed(order))


def _cheapest_paths(steps: NDArray[np.intp], costs: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The least cost of a whole path for each total of its steps, and each last move taken."""
    _, rows, columns = steps.shape
    totals = (rows - 1) * (columns - 1) + 1
    least = np.full((columns, totals), np.inf)  # one row of the grid at a time
    least[0, 0] = 0
    came_by = np.zeros((rows, columns, totals), dtype=bool)
    for i, j in list(np.ndindex(rows, columns))[1:]:
        ways = np.full((2, totals), np.inf)
        for group, possible, before in ((0, i, least[j]), (1, j, least[j - 1])):
            if possible:
                step = steps[group, i, j]
                ways[group, step:] = before[: totals - step] + costs[group, i, j]
        came_by[i, j] = ways[1] < ways[0]
        least[j] = ways.min(axis=0)
    return least[-1], came_by
