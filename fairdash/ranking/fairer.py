"""The exact trade-off between a fairness metric and distance from score order.

With two groups, an ordering is a path through a grid: (i, j) means that i of one group and j of the
other have been placed. Distance, NDKL and the mixed pairs won are all sums along the path, so
dynamic programming finds the best path for every whole-number total.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import InputError
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import PathCost, metric_named
from fairdash.ranking.metrics import Floats, kendall_distance
from fairdash.ranking.orderings import (
    MAX_ORDERINGS,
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
    members, chosen = queues(ranking), metric_named(metric, ranking.groups)
    if chosen.path_cost and len(members) == 2 and len(ranking) <= MAX_EXACT:
        options = [
            Option(
                kendall_distance([ranking.scores[at] for at in order]),
                chosen.of([ranking.groups[at] for at in order]),
                order,
            )
            for order in _two_group_candidates(ranking, members, chosen.path_cost)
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
    ranking: Ranking, members: list[list[int]], path_cost: PathCost
) -> Iterator[tuple[int, ...]]:
    first, second = (np.array(ranking.scores)[queue] for queue in members)
    i, j = np.indices((len(first) + 1, len(second) + 1))
    # [group, i, j] is what arriving at (i, j) by placing a member of that group adds.
    better_in_second = np.append(0, (second > first[:, None]).sum(axis=1))[i]
    better_in_first = np.append(0, (first > second[:, None]).sum(axis=1))[j]
    passed_over = np.maximum([better_in_second - j, better_in_first - i], 0)

    moves, ideal = path_cost(i, j)
    # One of the two sums must be of whole numbers; the other is minimised for each of its totals.
    whole = moves.dtype.kind == "i"
    steps, costs = (moves, passed_over) if whole else (passed_over, moves)
    least, came_by = _cheapest_paths(steps, costs.astype(float))
    reachable = np.flatnonzero(np.isfinite(least))
    distances, totals = (least[reachable], reachable) if whole else (reachable, least[reachable])
    values = np.abs(totals - ideal)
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
