"""A ranked list of candidates, and everything that is read off it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.ranking.metrics import Floats, arp, kendall_distance, ndkl, ndkl_scaled

AWARD_STEP = 1_000


@dataclass(frozen=True)
class Ranking:
    """Top first."""

    names: tuple[str, ...]
    scores: tuple[float, ...]
    groups: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def reordered(self, order: Sequence[int]) -> "Ranking":
        return Ranking(
            tuple(self.names[at] for at in order),
            tuple(self.scores[at] for at in order),
            tuple(self.groups[at] for at in order),
        )


@dataclass(frozen=True)
class GroupAward:
    group: str
    people: int
    share_of_people: float
    amount: float
    share_of_awards: float


@dataclass(frozen=True)
class Readout:
    ndkl: float
    ndkl_scaled: float | None  # for two groups only
    arp: float
    distance: int
    pairs: int
    awards: list[GroupAward]


def linear_awards(count: int) -> Floats:
    """$1,000 for the last place and $1,000 more for each place above it, as in the study."""
    return np.arange(count, 0.0, -1) * AWARD_STEP


def read_out(ranking: Ranking, awards: Floats) -> Readout:
    names, codes = np.unique(np.array(ranking.groups), return_inverse=True)
    people, amounts = np.bincount(codes), np.bincount(codes, awards)
    return Readout(
        ndkl=ndkl(codes),
        ndkl_scaled=ndkl_scaled(codes) if len(names) <= 2 else None,
        arp=arp(codes),
        distance=kendall_distance(ranking.scores),
        pairs=len(ranking) * (len(ranking) - 1) // 2,
        awards=[
            GroupAward(str(name), int(size), size / len(ranking), amount, amount / awards.sum())
            for name, size, amount in zip(names, people, amounts, strict=True)
        ],
    )
