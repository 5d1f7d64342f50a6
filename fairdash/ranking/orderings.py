"""Every way to interleave the groups, with each group kept in score order.

Swapping two members of one group out of score order changes no metric and only adds
distance, so these are the only orderings worth looking at.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import Metric
from fairdash.ranking.metrics import kendall_distance

MAX_ORDERINGS = 3_000


@dataclass(frozen=True)
class Ordering:
    order: tuple[int, ...]  # positions in the ranking that it was made from
    distance: int
    values: dict[str, float]  # by the keys of METRICS


def queues(ranking: Ranking) -> list[list[int]]:
    """Each group's members, best score first."""
    codes = ranking.codes
    by_score = np.argsort(-np.array(ranking.scores), kind="stable")
    return [by_score[codes[by_score] == code].tolist() for code in range(codes.max() + 1)]


def few_orderings(ranking: Ranking) -> bool:
    """Whether there are few enough to list."""
    if len(ranking) > 100:
        return False
    return (
        factorial(len(ranking)) // prod(factorial(len(q)) for q in queues(ranking)) <= MAX_ORDERINGS
    )


def every_ordering(ranking: Ranking, metrics: Mapping[str, Metric]) -> tuple[Ordering, ...]:
    codes, scores = ranking.codes, np.array(ranking.scores)
    return tuple(
        Ordering(
            order,
            kendall_distance(scores[list(order)]),
            {key: metric.of(codes[list(order)]) for key, metric in metrics.items()},
        )
        for order in interleavings(queues(ranking))
    )


def interleavings(waiting: Sequence[list[int]]) -> Iterator[tuple[int, ...]]:
    if not any(waiting):
        yield ()
    for at, queue in enumerate(waiting):
        if queue:
            for rest in interleavings([*waiting[:at], queue[1:], *waiting[at + 1 :]]):
                yield (queue[0], *rest)
