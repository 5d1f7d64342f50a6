"""How many people would call a ranking fair? Our estimate, from the 2024 paper's printed shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import betaln, expit

from fairdash.errors import InputError, quoted
from fairdash.origin import Origin
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metrics import Floats
from fairdash.studies.two_papers.published import RANKING_PAPER, printed_shares, ranking_table

PEOPLE, STUDENTS = 40, 8  # in each of the study's cells
ESTIMATE = Origin("Computed", f"our estimate, from the shares printed in {RANKING_PAPER}")
DISTANCE = "Pairs out of score order"
PREDICTORS = {
    DISTANCE: ["log_distance"],
    "NDKL and ARP together": ["ndkl_scaled", "arp"],
    "NDKL alone": ["ndkl_scaled"],
    "ARP alone": ["arp"],
    "The same guess for all": [],
}


@dataclass(frozen=True)
class ExpectedShare:
    share: float
    low: float  # of the range for a new group of 40, 95 times in 100
    high: float


def expected_share(distance: int) -> ExpectedShare:
    """For eight students in two groups, with this many pairs out of score order."""
    if not isinstance(distance, Real) or not 0 <= float(distance) <= furthest():
        raise InputError(
            f"The study's rankings had 0 to {furthest()} pairs out of score order, so there is no "
            f"estimate for {quoted([distance])}."
        )
    weights, overdispersion = _curve()
    share = float(expit(weights @ [1, np.log1p(distance)]))
    return ExpectedShare(share, *_range(share, overdispersion))


def is_like_the_studys(ranking: Ranking) -> bool:
    return len(ranking) == STUDENTS and len(set(ranking.groups)) == 2


def estimate_for(ranking: Ranking, distance: int) -> ExpectedShare | None:
    """Of these candidates in any order. None outside what was studied."""
    is_studied = is_like_the_studys(ranking) and distance <= furthest()
    return expected_share(distance) if is_studied else None


@cache
def furthest() -> int:
    return int(cells()["distance"].max())


@cache
def cells() -> pd.DataFrame:
    """Treat it as read-only."""
    table = printed_shares().merge(ranking_table("metrics").drop(columns="table"))
    ranking = table.groupby(["split", "scenario"]).ngroup()
    return table.assign(log_distance=np.log1p(table["distance"]), ranking=ranking)


def rankings() -> int:
    return cells()["ranking"].nunique()


def compared_predictors() -> pd.DataFrame:
    """By how much each misses a printed share on average, when its ranking is left out."""
    shares = cells()["share"].to_numpy()
    misses = {name: np.abs(_left_out(by) - shares).mean() for name, by in PREDICTORS.items()}
    table = pd.DataFrame({"predictor": list(misses), "mean_miss": list(misses.values())})
    return table.sort_values("mean_miss", ignore_index=True)


@cache
def _curve() -> tuple[Floats, float]:
    """Its weights; and how many times the binomial's variance its misses of unseen rankings have.

    Those misses hold the doubt about the curve, and all that it leaves out, such as the grades.
    """
    shares, guessed = cells()["share"].to_numpy(), _left_out(PREDICTORS[DISTANCE])
    overdispersion = (PEOPLE * (shares - guessed) ** 2 / (guessed * (1 - guessed))).mean()
    return _logistic(_design(PREDICTORS[DISTANCE]), shares), float(overdispersion)


def _left_out(columns: Sequence[str]) -> Floats:
    design, shares, ranking = _design(columns), *cells()[["share", "ranking"]].to_numpy().T
    guessed = np.empty(len(shares))
    for out in ranking == np.unique(ranking)[:, None]:
        guessed[out] = expit(design[out] @ _logistic(design[~out], shares[~out]))
    return guessed


def _design(columns: Sequence[str]) -> Floats:
    return np.column_stack([np.ones(len(cells())), cells()[list(columns)].to_numpy(float)])


def _logistic(design: Floats, shares: Floats) -> Floats:
    """Maximum likelihood, by Newton's method. Every cell has the same number of people."""
    weights = np.zeros(design.shape[1])
    for _ in range(8):
        fitted = expit(design @ weights)
        curvature = (design.T * fitted * (1 - fitted)) @ design
        weights += np.linalg.solve(curvature, design.T @ (shares - fitted))
    return weights


def _range(share: float, overdispersion: float) -> tuple[float, float]:
    """The middle 95% of the beta-binomial with this mean and variance."""
    size = (PEOPLE - overdispersion) / (overdispersion - 1)
    a, b, fair = share * size, (1 - share) * size, np.arange(PEOPLE + 1)
    chances = np.exp(betaln(fair + a, PEOPLE - fair + b) - betaln(fair + 1, PEOPLE - fair + 1))
    low, high = np.searchsorted(chances.cumsum() / chances.sum(), [0.025, 0.975]) / PEOPLE
    return float(low), float(high)
