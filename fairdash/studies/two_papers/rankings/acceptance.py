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

PEOPLE = 40  # The participants behind each printed share.
STUDENTS = 8  # The students in each ranking.
ESTIMATE = Origin("Computed", f"our estimate, from the shares printed in {RANKING_PAPER}")
DISTANCE = "Pairs out of score order"
# The logistic regressions that are compared, each with its columns of `cells()`.
PREDICTORS = {
    DISTANCE: ["log_distance"],
    "NDKL and ARP together": ["ndkl_scaled", "arp"],
    "NDKL alone": ["ndkl_scaled"],
    "ARP alone": ["arp"],
    "The same guess for all": [],
}


@dataclass(frozen=True)
class ExpectedShare:
    """The estimated share of people who would call a ranking fair.

    `low` and `high` bound a 95% prediction interval for the share in a new group of 40 people.
    """

    share: float
    low: float
    high: float


def expected_share(distance: int) -> ExpectedShare:
    """Estimate the share who would call a ranking fair, from its distance from score order.

    `distance` is the number of pairs out of score order. The estimate is for eight students in two
    groups, as in the study. A distance outside those studied raises `InputError`.
    """
    if not isinstance(distance, Real) or not 0 <= float(distance) <= furthest():
        raise InputError(
            f"The study's rankings had 0 to {furthest()} pairs out of score order, so there is no "
            f"estimate for {quoted([distance])}."
        )
    weights, overdispersion = _curve()
    share = float(expit(weights @ [1, np.log1p(distance)]))
    return ExpectedShare(share, *_prediction_interval(share, overdispersion))


def is_like_the_studys(ranking: Ranking) -> bool:
    return len(ranking) == STUDENTS and len(set(ranking.groups)) == 2


def estimate_for(ranking: Ranking, distance: int) -> ExpectedShare | None:
    """The estimate for these candidates at this distance, or None if the study had no such case."""
    is_studied = is_like_the_studys(ranking) and distance <= furthest()
    return expected_share(distance) if is_studied else None


@cache
def furthest() -> int:
    """The greatest distance from score order of any ranking whose share is printed."""
    return int(cells()["distance"].max())


@cache
def cells() -> pd.DataFrame:
    """The printed shares, with each one's predictors. The table is cached, so do not change it."""
    table = printed_shares().merge(ranking_table("metrics").drop(columns="table"))
    ranking = table.groupby(["split", "scenario"]).ngroup()
    return table.assign(log_distance=np.log1p(table["distance"]), ranking=ranking)


def rankings() -> int:
    """The number of distinct rankings whose shares are printed."""
    return cells()["ranking"].nunique()


def compared_predictors() -> pd.DataFrame:
    """The mean absolute error of each set of predictors, leaving one ranking out at a time."""
    shares = cells()["share"].to_numpy()
    misses = {name: np.abs(_cross_validated(by) - shares).mean() for name, by in PREDICTORS.items()}
    table = pd.DataFrame({"predictor": list(misses), "mean_miss": list(misses.values())})
    return table.sort_values("mean_miss", ignore_index=True)


@cache
def _curve() -> tuple[Floats, float]:
    """The coefficients of the regression on distance, and its overdispersion.

    The overdispersion is the variance of the cross-validated errors, as a multiple of the binomial
    variance. It covers both the uncertainty of the curve and all that the curve leaves out, such as
    the grades.
    """
    shares = cells()["share"].to_numpy()
    predicted = _cross_validated(PREDICTORS[DISTANCE])
    overdispersion = (PEOPLE * (shares - predicted) ** 2 / (predicted * (1 - predicted))).mean()
    return _logistic(_design_matrix(PREDICTORS[DISTANCE]), shares), float(overdispersion)


def _cross_validated(columns: Sequence[str]) -> Floats:
    """Predict each share from a regression that was fitted without that share's ranking."""
    design = _design_matrix(columns)
    shares = cells()["share"].to_numpy()
    ranking_numbers = cells()["ranking"].to_numpy()
    predicted = np.empty(len(shares))
    for number in np.unique(ranking_numbers):
        held_out = ranking_numbers == number
        weights = _logistic(design[~held_out], shares[~held_out])
        predicted[held_out] = expit(design[held_out] @ weights)
    return predicted


def _design_matrix(columns: Sequence[str]) -> Floats:
    return np.column_stack([np.ones(len(cells())), cells()[list(columns)].to_numpy(float)])


def _logistic(design: Floats, shares: Floats) -> Floats:
    """Fit a logistic regression by Newton's method. All shares have the same sample size."""
    weights = np.zeros(design.shape[1])
    for _ in range(8):
        fitted = expit(design @ weights)
        curvature = (design.T * fitted * (1 - fitted)) @ design
        weights += np.linalg.solve(curvature, design.T @ (shares - fitted))
    return weights


def _prediction_interval(share: float, overdispersion: float) -> tuple[float, float]:
    """The middle 95% of the beta-binomial with this mean and variance."""
    size = (PEOPLE - overdispersion) / (overdispersion - 1)
    a = share * size
    b = (1 - share) * size
    fair = np.arange(PEOPLE + 1)  # Every possible number of people who call it fair.
    chances = np.exp(betaln(fair + a, PEOPLE - fair + b) - betaln(fair + 1, PEOPLE - fair + 1))
    low, high = np.searchsorted(chances.cumsum() / chances.sum(), [0.025, 0.975]) / PEOPLE
    return float(low), float(high)
