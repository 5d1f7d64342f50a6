"""The least change to a reader's own ranking that meets their bound."""

from dataclasses import dataclass

from fairdash.ranking.candidates import Ranking
from fairdash.ranking.fairer import Option, TradeOff, trade_off
from fairdash.ranking.metric_table import Metric
from fairdash.ranking.metrics import kendall_distance


@dataclass(frozen=True)
class Search:
    ranking: Ranking
    distance: int  # from score order
    from_scores: TradeOff
    from_here: TradeOff  # its distances count the pairs that change places

    @property
    def metric(self) -> Metric:
        return self.from_here.metric

    @property
    def value(self) -> float:
        return self.from_here.options[0].value

    @property
    def fairest(self) -> float:
        return self.from_here.options[-1].value

    @property
    def decimals(self) -> int:
        """Enough to tell a long ranking's small values apart."""
        return 2 + sum(0 < self.value < small for small in (0.1, 0.01)) * (not self.metric.fairest)

    @property
    def usual_bound(self) -> float:
        """Halfway to the fairest, and never out of reach."""
        if self.metric.usual_bound:
            return self.metric.usual_bound
        bound = round((self.value + self.fairest) / 2, self.decimals)
        if self.metric.is_within(self.fairest, bound):
            return bound
        return round(
            bound + (-1 if self.metric.fairest else 1) / 10.0**self.decimals, self.decimals
        )

    def distance_after(self, option: Option) -> int:
        """From score order, of an option in `from_here`."""
        return kendall_distance([self.ranking.scores[at] for at in option.order])


def search(ranking: Ranking, metric: Metric) -> Search:
    from_here = trade_off(ranking.scored_by_place(), metric)
    distance = kendall_distance(ranking.scores)
    is_the_same = not distance and (
        len(set(ranking.scores)) == len(ranking) or not from_here.is_exact
    )
    return Search(
        ranking, distance, from_here if is_the_same else trade_off(ranking, metric), from_here
    )
