"""A made-up lending example. Nothing in it is about real people or real models."""

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.auditing.columns import Columns

COLUMNS = Columns("repaid", ["area"], ["Current", "Reweighted", "Without postcode"])
_APPLICANTS = 4_000
# Each area's share of the applicants, and how far their means lie from the average.
_AREAS = {"City": (0.58, 0.3), "Rural": (0.414, -0.35), "Island": (0.006, -0.1)}


def lending_example() -> pd.DataFrame:
    """Applicants, whether each repaid, and three models' scores."""
    rng = np.random.default_rng(7)
    shares, shifts = np.array(list(_AREAS.values())).T
    area = rng.choice(len(_AREAS), _APPLICANTS, p=shares)
    means = rng.normal(0.25, 1.5, _APPLICANTS)
    repaid = rng.random(_APPLICANTS) < expit(means + shifts[area])

    def score(weight_of_area: float, noise: float) -> "pd.Series[float]":
        seen = means + weight_of_area * shifts[area] + rng.normal(0, noise, _APPLICANTS)
        return pd.Series(expit(seen).round(3))

    return pd.DataFrame(
        {
            "area": np.take(list(_AREAS), area),
            "gender": rng.choice(["men", "women"], _APPLICANTS),
            "repaid": repaid.astype(int),
            "Current": score(1.7, 0.3),
            "Reweighted": score(0.6, 0.7),
            "Without postcode": score(0, 1.2),
        }
    )
