"""Every ranking metric that the pages offer. A new one is one more row."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from fairdash.errors import InputError, quoted
from fairdash.ranking.metrics import Codes, Floats, arp, ndkl, ndkl_scaled

# For the search in `fairer.py`. From the grids i and j of how many of each group are placed, it
# gives what each move adds, by [group, i, j], and the total at which the metric is fairest.
PathCost = Callable[[Codes, Codes], tuple[NDArray[Any], float]]


@dataclass(frozen=True)
class Metric:
    """Lower is fairer."""

    name: str
    of: Callable[[Iterable[Hashable]], float]
    hint: str
    explanation: str
    path_cost: PathCost | None = None
    two_groups_only: bool = False


def _divergence(weight: Callable[[Codes], Floats], i: Codes, j: Codes) -> tuple[Floats, float]:
    top, size = np.maximum(i + j, 1), i.max() + j.max()
    divergence = rel_entr(i / top, i.max() / size) + rel_entr(j / top, j.max() / size)
    return np.array([divergence * weight(top)] * 2), 0


def _pairs_won(i: Codes, j: Codes) -> tuple[Codes, float]:
    return np.array([j.max() - j, 0 * j]), i.max() * j.max() / 2


METRICS = {
    "ndkl_scaled": Metric(
        "Scaled NDKL",
        ndkl_scaled,
        "0 = a well-mixed top, 1 = not",
        "A version of NDKL that checks only the top 2, 4, 6 and so on, and is stretched so that "
        "the most lopsided order scores 1. It is the one that the 2024 study used.",
        partial(_divergence, lambda top: (1 - top % 2) / np.log2(top + top % 2)),
        two_groups_only=True,
    ),
    "ndkl": Metric(
        "NDKL",
        ndkl,
        "Unscaled: lower is fairer",
        "Checks whether the top 1, top 2, top 3 and so on each mirror the whole class, caring "
        "most about the top. 0 is a perfect mirror, which no real list reaches.",
        partial(_divergence, lambda top: 1 / np.log2(top + 1)),
    ),
    "arp": Metric(
        "ARP",
        arp,
        "0 = groups equally high",
        "Pairs each student with everyone from the other group and counts who is placed higher. "
        "0 means the groups win equally often; 1 means one group always wins.",
        _pairs_won,
    ),
}


def metrics_for(groups: Iterable[Hashable]) -> dict[str, Metric]:
    many = len(set(groups)) > 2
    return {key: metric for key, metric in METRICS.items() if not (many and metric.two_groups_only)}


def metric_named(key: str, groups: Iterable[Hashable]) -> Metric:
    if key not in (known := metrics_for(groups)):
        raise InputError(
            f"There is no metric {quoted([key])} for this ranking. Choose from {quoted(known)}."
        )
    return known[key]
