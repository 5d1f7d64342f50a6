"""Every ranking metric that the pages offer. A new one is one more row."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from fairdash.ranking.metrics import (
    Codes,
    Floats,
    arp,
    exposure_ratio,
    ndkl,
    ndkl_scaled,
    selection_ratio,
)
from fairdash.ranking.shortlists import nearest_shortlists

FOUR_FIFTHS = 0.8
ROUND_OFF = 1e-9  # two values differ by more than round-off

# For the search in `paths.py`. From the grids i and j of how many of each group are placed, it
# gives what each move adds, by [group, i, j], and the total at which the metric is fairest.
PathCost = Callable[[Codes, Codes], tuple[NDArray[Any], float]]


@dataclass(frozen=True)
class Metric:
    """A ranking metric, its explanation for the pages, and how to search for a fairer order."""

    name: str
    of: Callable[..., float]  # of the groups, top first
    hint: str
    explanation: str
    path_cost: PathCost | None = None
    two_groups_only: bool = False
    fairest: float = 0  # or 1, for a ratio
    of_the_top: bool = False  # `of` and `nearest` also take `top`, a number of places
    nearest: Callable[..., list[Codes]] | None = None  # a search of its own, in place of the greedy
    default_bound: float | None = None

    def unfairness(self, value: float) -> float:
        """Put a value on a scale where 0 is fairest and higher is worse."""
        return self.fairest - value if self.fairest else value

    def is_within(self, value: float, bound: float) -> bool:
        return self.unfairness(value) <= self.unfairness(bound) + ROUND_OFF

    @property
    def limit(self) -> str:
        return "at least" if self.fairest else "at most"

    def aim(self, bound: float) -> str:
        """Word a bound, as in "NDKL of at most 0.2"."""
        return f"{self.name} of {self.limit} {bound:g}"


def _divergence(weight: Callable[[Codes], Floats], i: Codes, j: Codes) -> tuple[Floats, float]:
    """The `PathCost` of NDKL: each prefix's divergence, times the `weight` of its length."""
    top = np.maximum(i + j, 1)
    size = i.max() + j.max()
    divergence = rel_entr(i / top, i.max() / size) + rel_entr(j / top, j.max() / size)
    return np.array([divergence * weight(top)] * 2), 0


def _pairs_won(i: Codes, j: Codes) -> tuple[Codes, float]:
    """The `PathCost` of ARP: the mixed pairs that the first group wins. Half of them is fairest."""
    return np.array([j.max() - j, np.zeros_like(j)]), i.max() * j.max() / 2


def _even_prefix_weight(top: Codes) -> Floats:
    return np.where(top % 2 == 0, 1 / np.log2(np.maximum(top, 2)), 0)


METRICS = {
    "ndkl_scaled": Metric(
        "Scaled NDKL",
        ndkl_scaled,
        "0 = a well-mixed top",
        "A version of NDKL that checks only the top 2, 4, 6 and so on, and is stretched so that "
        "the most lopsided order scores 1. It is the one that the 2024 study used.",
        partial(_divergence, _even_prefix_weight),
        two_groups_only=True,
    ),
    "ndkl": Metric(
        "NDKL",
        ndkl,
        "Lower is fairer",
        "Checks whether the top 1, top 2, top 3 and so on each mirror the whole class, caring "
        "most about the top. 0 is a perfect mirror, which no real list reaches.",
        partial(_divergence, lambda top: 1 / np.log2(top + 1)),
    ),
    "arp": Metric(
        "ARP",
        arp,
        "0 = equally high",
        "Pairs each student with everyone from the other group and counts who is placed higher. "
        "0 means the groups win equally often; 1 means one group always wins.",
        _pairs_won,
    ),
    "exposure": Metric(
        "Exposure ratio",
        exposure_ratio,
        "1 = equally seen",
        "Higher places get more attention: first place counts 1, third a half and seventh a "
        "third. This is the average for the least seen group, over that for the most seen.",
        fairest=1,
    ),
    "four_fifths": Metric(
        "Top-{top:,} ratio",
        selection_ratio,
        "Four-fifths rule: 0.80",
        "The share of each group that reaches the top places: the lowest over the highest. "
        "Auditors take less than four fifths as a warning. It is a rule of thumb, and in a short "
        "list one person moves it a lot.",
        fairest=1,
        of_the_top=True,
        nearest=nearest_shortlists,
        default_bound=FOUR_FIFTHS,
    ),
}


def metrics_at(top: int | None = None) -> dict[str, Metric]:
    """Give every metric as a function of the groups alone, for a shortlist of `top` places.

    Without `top`, the metrics of a shortlist are left out.
    """
    metrics = {}
    for key, metric in METRICS.items():
        if not metric.of_the_top:
            metrics[key] = metric
        elif top:
            metrics[key] = replace(
                metric,
                name=metric.name.format(top=top),
                of=partial(metric.of, top=top),
                nearest=partial(metric.nearest, top=top) if metric.nearest else None,
            )
    return metrics


def metrics_for(groups: Iterable[Hashable], top: int | None = None) -> dict[str, Metric]:
    """Give those of `metrics_at` that are defined for this many groups."""
    metrics = metrics_at(top)
    if len(set(groups)) <= 2:
        return metrics
    return {key: metric for key, metric in metrics.items() if not metric.two_groups_only}
