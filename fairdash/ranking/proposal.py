"""Finds the least change to a visitor's own ranking that meets their bound."""

from dataclasses import dataclass

from fairdash.ranking.candidates import Ranking
from fairdash.ranking.fairer import Option, TradeOff, trade_off
from fairdash.ranking.metric_table import Metric
from fairdash.ranking.metrics import kendall_distance


@dataclass(frozen=True)
class Search:
    """A ranking's fairer options, measured both from score order and from the ranking itself."""

    ranking: Ranking
    distance: int  # from score order
    from_scores: TradeOff
    from_here: TradeOff  # its distances count the pairs that change places

    @property
    def metric(self) -> Metric:
        return self.from_here.metric

    @property
    def value(self) -> float:
        """The ranking's own value of the metric."""
        return self.from_here.options[0].value

    @property
    def fairest(self) -> float:
        return self.from_here.options[-1].value

    @property
    def decimals(self) -> int:
        """The decimal places that it takes to tell a long ranking's small values apart."""
        if self.metric.fairest or not 0 < self.value < 0.1:
            return 2
        return 4 if self.value < 0.01 else 3

    @property
    def default_bound(self) -> float:
        """The default bound: the metric's own if it has one, or else halfway to the fairest value.

        It is rounded so that it is never out of reach.
        """
        if self.metric.default_bound:
            return self.metric.default_bound
        bound = round((self.value + self.fairest) / 2, self.decimals)
        if self.metric.is_within(self.fairest, bound):
            return bound
        step = 1 / 10.0**self.decimals
        looser = bound - step if self.metric.fairest else bound + step
        return round(looser, self.decimals)

    def distance_after(self, option: Option) -> int:
        """Give the distance from score order of one of the options in `from_here`."""
        return kendall_distance([self.ranking.scores[position] for position in option.order])


def search(ranking: Ranking, metric: Metric) -> Search:
    """Search from the ranking itself, and again from score order if that could differ."""
    from_here = trade_off(ranking.scored_by_place(), metric)
    distance = kendall_distance(ranking.scores)
    has_ties = len(set(ranking.scores)) < len(ranking)
    # Only an exact search makes use of ties, by swapping tied people at no cost.
    if distance or (has_ties and from_here.is_exact):
        return Search(ranking, distance, trade_off(ranking, metric), from_here)
    return Search(ranking, distance, from_here, from_here)
