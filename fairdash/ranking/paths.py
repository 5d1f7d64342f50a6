"""The exact trade-off for two groups.

An ordering is a path through a grid: (i, j) means that i of one group and j of the other have been
placed. Distance, NDKL and the mixed pairs won are all sums along the path, so dynamic programming
finds the best path for every whole-number total.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fairdash import progress
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import PathCost
from fairdash.ranking.metrics import Floats


def best_paths(
    ranking: Ranking, members: list[list[int]], path_cost: PathCost
) -> Iterator[tuple[int, ...]]:
    """Yield, from score order outwards, each ordering that is fairer than all the nearer ones.

    `members` holds each of the two groups' positions in the ranking, best score first.
    """
    first, second = (np.array(ranking.scores)[queue] for queue in members)
    i, j = np.indices((len(first) + 1, len(second) + 1))
    # [group, i, j] is what arriving at (i, j) by placing a member of that group adds.
    better_in_second = np.append(0, (second > first[:, None]).sum(axis=1))[i]
    better_in_first = np.append(0, (first > second[:, None]).sum(axis=1))[j]
    passed_over = np.maximum([better_in_second - j, better_in_first - i], 0)

    moves, ideal = path_cost(i, j)
    # One of the two sums must be of whole numbers; the other is minimised for each of its totals.
    metric_is_whole = moves.dtype.kind == "i"
    steps, costs = (moves, passed_over) if metric_is_whole else (passed_over, moves)
    least, came_by = _cheapest_paths(steps, costs.astype(float))
    reachable = np.flatnonzero(np.isfinite(least))
    distances = least[reachable] if metric_is_whole else reachable
    totals = reachable if metric_is_whole else least[reachable]
    values = np.abs(totals - ideal)
    fairest = np.inf
    for _, value, total in sorted(zip(distances, values, reachable, strict=True)):
        if value < fairest:
            fairest = value
            yield _trace_back(members, steps, came_by, int(total))


def _trace_back(
    members: list[list[int]], steps: NDArray[np.intp], came_by: NDArray[np.bool_], total: int
) -> tuple[int, ...]:
    """Follow the cheapest path with this total back from the far corner of the grid."""
    placed = [len(members[0]), len(members[1])]
    order = []
    while any(placed):
        i, j = placed
        group = int(came_by[i, j, total])
        total -= steps[group, i, j]
        placed[group] -= 1
        order.append(members[group][placed[group]])
    return tuple(reversed(order))


def _cheapest_paths(steps: NDArray[np.intp], costs: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The least cost of a whole path for each total of its steps, and each last move taken."""
    _, rows, columns = steps.shape
    totals = (rows - 1) * (columns - 1) + 1
    least = np.full((columns, totals), np.inf)  # one row of the grid at a time
    least[0, 0] = 0
    came_by = np.zeros((rows, columns, totals), dtype=bool)
    for i, j in list(np.ndindex(rows, columns))[1:]:
        if j == 0:
            progress.report(f"row {i} of {rows - 1}")
        ways = np.full((2, totals), np.inf)
        # least[j] still holds the row above, and least[j - 1] already holds this row.
        for group, possible, before in ((0, i > 0, least[j]), (1, j > 0, least[j - 1])):
            if possible:
                step = steps[group, i, j]
                ways[group, step:] = before[: totals - step] + costs[group, i, j]
        came_by[i, j] = ways[1] < ways[0]
        least[j] = ways.min(axis=0)
    return least[-1], came_by
