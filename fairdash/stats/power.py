"""How many participants a study needs: by formula for a linear model, or by simulation."""

from bisect import bisect_left

import numpy as np
import pandas as pd
from scipy.special import fdtri, ncfdtr

from fairdash.errors import InputError
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.linear import estimation as linear
from fairdash.stats.linear import f_tests
from fairdash.stats.models.outcome import MixedOutcome
from fairdash.stats.ordinal import deviance
from fairdash.stats.ordinal import estimation as ordinal
from fairdash.stats.population import Population, Target
from fairdash.stats.summaries import wilson
from fairdash.stats.tukey import tukey_p

_MOST_PARTICIPANTS = 1_000_000


def linear_power(participants: Indices, f2: float, predictors: int, alpha: float) -> Floats:
    """Cohen's (1988) power of a linear model's F test, as in R's `pwr.f2.test`.

    It is the chance that scipy's noncentral F, with noncentrality f² × N, passes the critical
    value.
    """
    df = participants - predictors - 1
    missed = ncfdtr(predictors, df, f2 * participants, fdtri(predictors, df, 1 - alpha))
    return np.asarray(1 - np.nan_to_num(missed))  # NaN only where a miss is all but impossible


def linear_sample_size(f2: float, predictors: int, alpha: float, power: float) -> int:
    """Find the fewest participants whose `linear_power` reaches `power`."""
    sizes = range(predictors + 2, _MOST_PARTICIPANTS)
    position = bisect_left(
        sizes, power, key=lambda n: linear_power(np.array(n), f2, predictors, alpha).item()
    )
    if position == len(sizes):
        raise InputError(
            "An effect this small needs over a million participants. Try a larger one."
        )
    return sizes[position]


def simulated_p(
    population: Population, target: Target, participants: int, run: int, items: int | None = None
) -> float:
    """Draw one study and return its p, or NaN if it could not be tested.

    The same size and `run` always give the same study.
    """
    grid = population.grid
    seed = [participants, run, items] if items else [participants, run]
    ratings = population.draw(participants, np.random.default_rng(seed), items)
    outcome: MixedOutcome
    try:
        if ratings.kind == "continuous":
            outcome = linear.estimate(ratings, population.model, grid)
            if target.term:
                return float(f_tests.term_tests(grid, outcome, [target.term])["p"].iloc[0])
        else:
            outcome = ordinal.estimate(ratings, population.model, grid)
            if target.term:
                return float(
                    deviance.term_tests(ratings, grid, outcome, [target.term])["p"].iloc[0]
                )
    except InputError:  # There are so few people or items that a covariate does not vary.
        return np.nan
    weights = np.zeros((1, len(outcome.estimates.values)))
    weights[0, np.add(target.cells, outcome.estimates.thresholds)] = 1, -1
    value, se = outcome.estimates.combine(weights)
    cells = max(len(outcome.fitted), 2) if target.adjusted else 2
    return float(tukey_p(value / se, cells, outcome.estimates.df(weights))[0])


def power_curve(p: pd.DataFrame, alpha: float, unit: str = "participants") -> pd.DataFrame:
    """Give the share of studies that found the effect at each size, with its Wilson interval.

    `p` has a column for each size and a row for each run. A study that could not be tested counts
    as finding nothing.
    """
    power = (p < alpha).mean().to_numpy()
    low, high = wilson(power, len(p))
    return pd.DataFrame(
        {
            unit: p.columns,
            "power": power,
            "low": low,
            "high": high,
            "runs": len(p),
            "untestable": p.isna().sum().to_numpy(),
        }
    )
