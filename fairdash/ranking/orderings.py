"""Every way to interleave the groups, with each group kept in score order.

Swapping two members of one group out of score order changes no metric and only adds
distance, so these are the only orderings worth looking at.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from fairdash import progress
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import Metric
from fairdash.ranking.metrics import kendall_distance

MAX_ORDERINGS = 3_000


@dataclass(frozen=True)
class Ordering:
    """One interleaving, with its distance from score order and its value of each metric."""

    order: tuple[int, ...]  # positions in the ranking that it was made from
    distance: int
    values: dict[str, float]  # by the keys of METRICS


def members_by_group(ranking: Ranking) -> list[list[int]]:
    """Each group's members, best score first."""
    codes = ranking.codes
    by_score = np.argsort(-np.array(ranking.scores), kind="stable")
    return [by_score[codes[by_score] == code].tolist() for code in range(codes.max() + 1)]


def few_orderings(ranking: Ranking) -> bool:
    """Whether the groups have few enough interleavings to list them all."""
    if len(ranking) > 100:
        return False
    within_groups = prod(factorial(len(members)) for members in members_by_group(ranking))
    return factorial(len(ranking)) // within_groups <= MAX_ORDERINGS


def every_ordering(ranking: Ranking, metrics: Mapping[str, Metric]) -> tuple[Ordering, ...]:
    """Measure every interleaving. Check `few_orderings` first."""
    scores = np.array(ranking.scores)
    orderings = []
    with progress.stage("Measuring every ordering"):
        for number, order in enumerate(interleavings(members_by_group(ranking)), 1):
            progress.report(f"order {number:,}")
            codes = ranking.codes[list(order)]
            values = {key: metric.of(codes) for key, metric in metrics.items()}
            orderings.append(Ordering(order, kendall_distance(scores[list(order)]), values))
    return tuple(orderings)


def interleavings(waiting: Sequence[list[int]]) -> Iterator[tuple[int, ...]]:
    """Yield every way to merge the lists that keeps each list's own order."""
    if not any(waiting):
        yield ()
    for group, members in enumerate(waiting):
        if members:
            for rest in interleavings([*waiting[:group], members[1:], *waiting[group + 1 :]]):
                yield (members[0], *rest)
