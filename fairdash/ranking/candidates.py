"""A ranked list of candidates, and everything that is read off it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.ranking.metric_table import metrics_for
from fairdash.ranking.metrics import Codes, Floats, group_codes, kendall_distance

AWARD_STEP = 1_000


@dataclass(frozen=True)
class Ranking:
    """Candidates' names, scores and groups, from the top of the ranking down."""

    names: tuple[str, ...]
    scores: tuple[float, ...]
    groups: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def codes(self) -> Codes:
        return group_codes(self.groups)

    def reordered(self, order: Sequence[int]) -> "Ranking":
        return Ranking(
            tuple(self.names[position] for position in order),
            tuple(self.scores[position] for position in order),
            tuple(self.groups[position] for position in order),
        )

    def in_score_order(self) -> "Ranking":
        return self.reordered(sorted(range(len(self)), key=lambda position: -self.scores[position]))

    def scored_by_place(self) -> "Ranking":
        """Replace the scores so that this order is score order, and distances are
        measured from it."""
        return replace(self, scores=tuple(map(float, range(len(self), 0, -1))))

    def table(self) -> pd.DataFrame:
        ranks = range(1, len(self) + 1)
        return pd.DataFrame(
            {"rank": ranks, "name": self.names, "score": self.scores, "group": self.groups}
        )


@dataclass(frozen=True)
class GroupAward:
    """One group's part of the awards, beside its part of the candidates."""

    group: str
    people: int
    share_of_people: float
    amount: float
    share_of_awards: float


@dataclass(frozen=True)
class Readout:
    """A ranking's metrics, its distance from score order out of all `pairs`, and its awards."""

    values: dict[str, float]  # of the metrics that apply
    distance: int
    pairs: int
    awards: list[GroupAward]


def linear_awards(count: int) -> Floats:
    """$1,000 for the last place and $1,000 more for each place above it, as in the study."""
    return np.arange(count, 0.0, -1) * AWARD_STEP


def logarithmic_awards(count: int) -> Floats:
    """The same total, shared in proportion to 1 / log2(rank + 1), so that the top gains."""
    weights = 1 / np.log2(np.arange(count) + 2)
    return np.asarray(weights / weights.sum() * linear_awards(count).sum())


AWARDS = {"linear": linear_awards, "logarithmic": logarithmic_awards}


def read_out(ranking: Ranking, awards: Floats, top: int | None = None) -> Readout:
    """Measure a ranking. `awards` gives each place's amount, and `top` is the shortlist's
    length."""
    names, codes = np.unique(np.array(ranking.groups), return_inverse=True)
    people = np.bincount(codes)
    amounts = np.bincount(codes, awards)
    return Readout(
        values={key: metric.of(codes) for key, metric in metrics_for(names, top).items()},
        distance=kendall_distance(ranking.scores),
        pairs=len(ranking) * (len(ranking) - 1) // 2,
        awards=[
            GroupAward(str(name), int(size), size / len(ranking), amount, amount / awards.sum())
            for name, size, amount in zip(names, people, amounts, strict=True)
        ],
    )
