"""The trade-off between a fairness metric and distance from score order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fairdash.ranking.candidates import Ranking
from fairdash.ranking.greedy import greedy_orders
from fairdash.ranking.metric_table import SAME, Metric
from fairdash.ranking.metrics import Codes, kendall_distance
from fairdash.ranking.orderings import few_orderings, interleavings, queues
from fairdash.ranking.paths import best_paths

MAX_EXACT = 100


@dataclass(frozen=True, eq=False)
class Option:
    distance: int
    value: float
    order: Codes  # positions in the ranking that it was made from


@dataclass(frozen=True)
class TradeOff:
    metric: Metric
    options: list[Option]  # from score order on: each is fairer than all nearer ones
    is_exact: bool

    def nearest_within(self, bound: float) -> Option | None:
        return next((o for o in self.options if self.metric.is_within(o.value, bound)), None)


def trade_off(ranking: Ranking, metric: Metric) -> TradeOff:
    members, scores, is_exact = queues(ranking), np.array(ranking.scores), True
    orders: Iterable[tuple[int, ...] | Codes]
    if metric.path_cost and len(members) == 2 and len(ranking) <= MAX_EXACT:
        orders = best_paths(ranking, members, metric.path_cost)
    elif few_orderings(ranking):
        orders = interleavings(members)
    else:
        by_score, find = np.argsort(-scores, kind="stable"), metric.nearest or greedy_orders
        is_exact = bool(metric.nearest) and len(set(ranking.scores)) == len(ranking)
        orders = (by_score[order] for order in find(ranking.codes[by_score]))
    options = [
        Option(kendall_distance(scores[order]), metric.of(ranking.codes[order]), order)
        for order in map(np.asarray, orders)
    ]
    best: list[Option] = []
    for option in sorted(options, key=lambda o: (o.distance, metric.unfairness(o.value))):
        if not best or metric.unfairness(option.value) < metric.unfairness(best[-1].value) - SAME:
            best.append(option)
    return TradeOff(metric, best, is_exact)
