"""The cumulative link mixed model and its tables, after R's `ordinal::clmm` and `emmeans`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats
from fairdash.stats.models.design_terms import Random, specified
from fairdash.stats.models.few_items import few_items
from fairdash.stats.models.fit import Factors, MixedFit
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.deviance import term_tests
from fairdash.stats.ordinal.estimation import Outcome, estimate
from fairdash.stats.ordinal.expected_shares import Shares, cell_shares, share_gaps
from fairdash.stats.summaries import default_cut, require_cut
from fairdash.stats.tukey import critical_t, lower_tail


def fit_ordinal(
    ratings: Ratings,
    factors: Sequence[str],
    *,
    covariates: Sequence[str] = (),
    random: Random = None,
    small_sample: bool | None = None,
    alpha: float = 0.05,
) -> "OrdinalFit":
    """Fit `rating ~ a * b * c + covariates + random terms`, with a logit link.

    The random terms are those that `ratings.design` calls for, unless `random` lists others in R's
    spelling. `small_sample` allows for the number of sampled items, with t and F tests. It is on
    for the design's terms, and off for listed ones, whose results are then those of R's `clmm`.
    A covariate that is written as "age:decider" gets a slope for each level of that factor.

    `alpha` sets the letters and the width of the intervals. What the ratings cannot support is NaN
    in the tables, with the reason in `warnings`.
    """
    if ratings.kind == "continuous":
        raise InputError(
            "These ratings are continuous, and the ordinal model is for the points of a scale. "
            "Use `fit_linear`."
        )
    if ratings.kind == "choice":
        raise InputError(
            "These ratings are choices, and the ordinal model is for the points of a scale. "
            "Use `marginal_means`."
        )
    require_alpha(alpha)
    model = specified(ratings, factors, covariates, random)
    if small_sample is not None:
        model = replace(model, small_sample=small_sample)
    return OrdinalFit(model.usable(ratings), model, alpha)


class OrdinalFit(MixedFit):
    """A fitted model. Estimates are log odds of a higher rating."""

    outcome: Outcome

    def __init__(self, ratings: Ratings, model: ModelSpec, alpha: float) -> None:
        super().__init__(ratings, model, alpha)
        self._shares: dict[int, Shares] = {}

    def _estimate(self) -> Outcome:
        return estimate(self.ratings, self.asked, self.grid)

    def _test_terms(self) -> pd.DataFrame:
        return term_tests(self.ratings, self.grid, self.outcome)

    @cached_property
    def warnings(self) -> list[str]:
        warnings = [*super().warnings]
        if self.fitted and not self.asked.small_sample:
            warnings += few_items(self.ratings, self.outcome.model)
        return warnings

    @property
    def uses_quadrature(self) -> bool:
        return bool(self.outcome.problem and self.outcome.problem.uses_quadrature)

    def expected(self, cut: int | None) -> Shares:
        """Each cell's expected share of ratings from `cut` upwards."""
        cut = default_cut(self.ratings) if cut is None else cut
        require_cut(self.ratings, cut)
        if cut not in self._shares:
            self._shares[cut] = cell_shares(self.outcome, self.grid, cut)
        return self._shares[cut]

    def coefficients(self) -> pd.DataFrame:
        """Thresholds and effects against the `baseline` cell, named and coded as in R."""
        estimates = self.outcome.estimates
        terms, weights = self._coefficient_weights()
        value, se = estimates.combine(weights)
        df = estimates.df(weights)
        margin = critical_t(self.alpha, df) * se
        # A threshold has no odds ratio. The cap of 700 keeps the exponential from overflowing.
        effect = np.where(np.arange(len(value)) < estimates.thresholds, np.nan, value)
        odds, low, high = np.exp(np.minimum([effect, effect - margin, effect + margin], 700))
        return pd.DataFrame(
            {
                "term": terms,
                "estimate": value,
                "se": se,
                **estimates.df_column(df, se),
                "z": value / se,
                "p": 2 * lower_tail(-np.abs(value / se), df),
                "odds_ratio": odds,
                "odds_ratio_low": low,
                "odds_ratio_high": high,
            }
        )

    def _coefficient_weights(self) -> tuple[list[str], Floats]:
        """The thresholds take the place of the intercept."""
        estimates = self.outcome.estimates
        terms, weights = super()._coefficient_weights()
        thresholds = np.eye(estimates.thresholds, weights.shape[1]) - weights[0]
        names = [f"{a}|{b}" for a, b in pairwise(estimates.used_levels)]
        return names + terms[1:], np.vstack([thresholds, weights[1:]])

    def deviance(self) -> pd.DataFrame:
        """Give `terms()`: Type II likelihood-ratio tests, or F tests if items were sampled."""
        return self.terms()

    def shares(
        self, of: Factors = None, within: Factors = None, *, cut: int | None = None
    ) -> pd.DataFrame:
        """For each of `cells`, the expected share of ratings from `cut` up, and the observed."""
        means = self.means(self._family(of, within))
        shares = self.expected(cut).averaged(means.weights)
        reaches_cut = self.ratings.frame["rating"].to_numpy() >= (cut or default_cut(self.ratings))
        reaching = np.bincount(self.grid.cell_of(self.ratings), reaches_cut, len(self.grid))
        observed = means.weights @ (reaching / np.maximum(self.counts, 1))
        low, high = shares.interval(self.alpha)
        return pd.DataFrame(
            {
                **means.grid.columns(np.arange(len(means.grid))),
                "estimate": shares.values,
                "low": low,
                "high": high,
                "share_observed": np.where(means.weights @ (self.counts == 0), np.nan, observed),
                "n": (means.weights > 0) @ self.counts,
            }
        )

    def differences(
        self,
        of: Factors = None,
        within: Factors = None,
        control: object = None,
        *,
        cut: int | None = None,
        bound: float | None = None,
    ) -> pd.DataFrame:
        """`contrasts` as differences in `shares`. `bound` tests whether each is smaller than it."""
        means = self.means(self._family(of, within, control))
        return pd.DataFrame(means.pair_columns() | share_gaps(means, self.expected(cut), bound))
