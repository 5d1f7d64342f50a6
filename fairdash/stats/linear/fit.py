"""The linear mixed model and its tables, after R's `lmerTest` and `emmeans`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.linear.estimation import LinearOutcome, estimate
from fairdash.stats.linear.f_tests import term_tests
from fairdash.stats.linear.shape import piled_at_an_end, uneven_spread
from fairdash.stats.models.design_terms import Random, specified
from fairdash.stats.models.fit import MixedFit
from fairdash.stats.tukey import critical_t, lower_tail


def fit_linear(
    ratings: Ratings,
    factors: Sequence[str],
    *,
    covariates: Sequence[str] = (),
    random: Random = None,
    alpha: float = 0.05,
) -> "LinearFit":
    """Fit `rating ~ a * b * c + covariates + random terms` by REML, in the measure's own units.

    The random terms are those that `ratings.design` calls for, unless `random` lists others in R's
    spelling. A covariate that is written as "age:decider" gets a slope for each level of that
    factor. Ordinal ratings are taken as the scale's own numbers.

    `alpha` sets the letters and the width of the intervals. What the ratings cannot support is NaN
    in the tables, with the reason in `warnings`.
    """
    if ratings.kind == "choice":
        raise InputError(
            "These ratings are choices, and the linear model is for numbers. Use `marginal_means`."
        )
    require_alpha(alpha)
    model = specified(ratings, factors, covariates, random)
    return LinearFit(model.usable(ratings), model, alpha)


class LinearFit(MixedFit):
    """A fitted linear mixed model. Its tests have Satterthwaite's degrees of freedom."""

    outcome: LinearOutcome

    def _estimate(self) -> LinearOutcome:
        return estimate(self.ratings, self.asked, self.grid)

    def _test_terms(self) -> pd.DataFrame:
        return term_tests(self.grid, self.outcome)

    @property
    def residual_sd(self) -> float:
        """The SD of the noise that is left in one answer, given the person and the item."""
        return self.outcome.residual_sd

    @property
    def total_sd(self) -> float:
        """The SD of one answer over all people and items. A contrast's `d` is measured in it."""
        parameters = self.outcome.parameters
        return float(np.sqrt(self.residual_sd**2 + parameters @ parameters))

    @cached_property
    def shape_warnings(self) -> list[str]:
        """One line if the answers pile up at an end, and one if their spread is very uneven."""
        return [*piled_at_an_end(self.ratings), *uneven_spread(self.ratings, self.grid)]

    def coefficients(self) -> pd.DataFrame:
        """The intercept, and the effects against the `baseline` cell, named and coded as in R."""
        estimates = self.outcome.estimates
        terms, weights = self._coefficient_weights()
        value, se = estimates.combine(weights)
        df = estimates.df(weights)
        margin = critical_t(self.alpha, df) * se
        return pd.DataFrame(
            {
                "term": terms,
                "estimate": value,
                "se": se,
                **estimates.df_column(df, se),
                "t": value / se,
                "p": 2 * lower_tail(-np.abs(value / se), df),
                "low": value - margin,
                "high": value + margin,
            }
        )

    def _random_effect_rows(self) -> list[tuple[str, str, float, float]]:
        rows = super()._random_effect_rows()
        return [*rows, ("Residual", "", self.residual_sd, np.nan)] if self.fitted else rows
