"""The trade-off between a fairness metric and distance from score order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fairdash import progress
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.greedy import greedy_orders
from fairdash.ranking.metric_table import ROUND_OFF, Metric
from fairdash.ranking.metrics import Codes, kendall_distance
from fairdash.ranking.orderings import few_orderings, interleavings, members_by_group
from fairdash.ranking.paths import best_paths

MAX_EXACT = 100  # the most candidates that dynamic programming is used for


@dataclass(frozen=True, eq=False)
class Option:
    """One reordering, with its distance from score order and its value of the metric."""

    distance: int
    value: float
    order: Codes  # positions in the ranking that it was made from


@dataclass(frozen=True)
class TradeOff:
    """The fairest reordering at each distance. `is_exact` says that no better ones exist."""

    metric: Metric
    options: list[Option]  # from score order on: each is fairer than all nearer ones
    is_exact: bool

    def nearest_within(self, bound: float) -> Option | None:
        """Give the option nearest to score order that meets the bound, or None if none does."""
        return next(
            (option for option in self.options if self.metric.is_within(option.value, bound)), None
        )


def trade_off(ranking: Ranking, metric: Metric) -> TradeOff:
    """Find the reorderings that no other beats in both distance and fairness."""
    scores = np.array(ranking.scores)
    options = []
    with progress.stage("Looking for a fairer ranking"):
        orders, is_exact = _orders_to_try(ranking, metric)
        for number, order in enumerate(map(np.asarray, orders), 1):
            progress.report(f"measuring order {number:,}")
            distance = kendall_distance(scores[order])
            options.append(Option(distance, metric.of(ranking.codes[order]), order))

    best: list[Option] = []
    for option in sorted(options, key=lambda o: (o.distance, metric.unfairness(o.value))):
        if (
            not best
            or metric.unfairness(option.value) < metric.unfairness(best[-1].value) - ROUND_OFF
        ):
            best.append(option)
    return TradeOff(metric, best, is_exact)


def _orders_to_try(
    ranking: Ranking, metric: Metric
) -> tuple[Iterable[tuple[int, ...] | Codes], bool]:
    """Choose a search. Return its orders, and whether they are sure to include the best ones."""
    members = members_by_group(ranking)
    if metric.path_cost and len(members) == 2 and len(ranking) <= MAX_EXACT:
        return best_paths(ranking, members, metric.path_cost), True
    if few_orderings(ranking):
        return interleavings(members), True
    by_score = np.argsort(-np.array(ranking.scores), kind="stable")
    search = metric.nearest or greedy_orders
    has_ties = len(set(ranking.scores)) < len(ranking)
    orders = (by_score[order] for order in search(ranking.codes[by_score]))
    return orders, metric.nearest is not None and not has_ties
