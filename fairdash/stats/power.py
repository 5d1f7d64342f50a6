"""How many participants a study needs: by formula for a linear model, or by simulation."""

from bisect import bisect_left

import numpy as np
import pandas as pd
from scipy.special import fdtri, ncfdtr

from fairdash.errors import InputError
from fairdash.stats.ordinal.deviance import term_tests
from fairdash.stats.ordinal.estimation import estimate
from fairdash.stats.ordinal.laplace import Floats, Indices
from fairdash.stats.ordinal.population import Population, Target
from fairdash.stats.summaries import wilson
from fairdash.stats.tukey import tukey_p

_MOST_PARTICIPANTS = 1_000_000


def linear_power(participants: Indices, f2: float, predictors: int, alpha: float) -> Floats:
    """Cohen's power of the F test, as in R's `pwr.f2.test`."""
    df = participants - predictors - 1
    missed = ncfdtr(predictors, df, f2 * participants, fdtri(predictors, df, 1 - alpha))
    return np.asarray(1 - np.nan_to_num(missed))  # NaN only where a miss is all but impossible


def linear_sample_size(f2: float, predictors: int, alpha: float, power: float) -> int:
    sizes = range(predictors + 2, _MOST_PARTICIPANTS)
    at = bisect_left(
        sizes, power, key=lambda n: linear_power(np.array(n), f2, predictors, alpha).item()
    )
    if at == len(sizes):
        raise InputError(
            "An effect this small needs over a million participants. Try a larger one."
        )
    return sizes[at]


def simulated_p(
    population: Population, target: Target, participants: int, run: int, items: int | None = None
) -> float:
    """The p of one simulated study, or NaN where it could not be tested."""
    grid, seed = population.grid, [participants, run, items] if items else [participants, run]
    ratings = population.draw(participants, np.random.default_rng(seed), items)
    try:
        outcome = estimate(ratings, population.model, grid)
        if target.term:
            return float(term_tests(ratings, grid, outcome, [target.term])["p"].iloc[0])
    except InputError:  # so few people or items that a covariate does not vary
        return np.nan
    weights = np.zeros((1, len(outcome.estimates.values)))
    weights[0, np.add(target.cells, outcome.estimates.thresholds)] = 1, -1
    value, se = outcome.estimates.combine(weights)
    cells = max(len(outcome.fitted), 2) if target.adjusted else 2
    return float(tukey_p(value / se, cells, outcome.estimates.df(weights))[0])


def power_curve(p: pd.DataFrame, alpha: float, unit: str = "participants") -> pd.DataFrame:
    """From p with a column for each size. A study that could not be tested found nothing."""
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
