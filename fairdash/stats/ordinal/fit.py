"""The cumulative link mixed model and its tables, after R's `ordinal::clmm` and `emmeans`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.ratings.defaults import pooled_over
from fairdash.ratings.structure import people_by_cell
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.holm import holm
from fairdash.stats.models.cell_checks import nesting
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.models.design_terms import Random, Sampling, sampling_of, specified
from fairdash.stats.models.few_items import few_items
from fairdash.stats.models.random_effects import INTERCEPT
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.models.spec import ModelSpec, names
from fairdash.stats.ordinal.deviance import term_tests
from fairdash.stats.ordinal.estimation import estimate
from fairdash.stats.ordinal.expected_shares import Shares, cell_shares, share_gaps
from fairdash.stats.summaries import default_cut, require_cut
from fairdash.stats.tukey import critical_t, lower_tail
from fairdash.tables.text import as_text

Factors = str | Iterable[str] | None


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

    `alpha` sets the letters and the width of the intervals. What the ratings cannot support is NaN
    in the tables, with the reason in `warnings`.
    """
    require_alpha(alpha)
    model = specified(ratings, factors, covariates, random)
    if small_sample is not None:
        model = replace(model, small_sample=small_sample)
    return OrdinalFit(model.usable(ratings), model, alpha)


class OrdinalFit:
    """A fitted model. Estimates are log odds of a higher rating."""

    def __init__(self, ratings: Ratings, model: ModelSpec, alpha: float) -> None:
        self.ratings = ratings
        self.asked = model  # The model that was fitted may be simpler: see `outcome.model`.
        self.grid = model.grid(ratings)
        self.outcome = estimate(ratings, model, self.grid)
        self.factors = list(model.factors)
        self.covariates = list(model.covariates)
        self.alpha = alpha
        self.log_likelihood = self.outcome.log_likelihood
        self.fitted = self.outcome.fitted
        self.random = [str(each.term) for each, values in self.outcome.random_terms if values.any()]
        self._means: dict[Family, Means] = {}
        self._shares: dict[int, Shares] = {}
        self._term_tests: pd.DataFrame | None = None

    @cached_property
    def warnings(self) -> list[str]:
        warnings = [*self.ratings.set_aside, *self.outcome.warnings]
        if self.fitted and not self.asked.small_sample:
            warnings += few_items(self.ratings, self.outcome.model)
        return warnings

    @cached_property
    def sampling(self) -> Sampling:
        return sampling_of(self.ratings, self.asked)

    @property
    def uses_quadrature(self) -> bool:
        return bool(self.outcome.problem and self.outcome.problem.uses_quadrature)

    @cached_property
    def left_out(self) -> list[str]:
        """What the study varied and the model leaves out. Its results pool their levels."""
        used = [*self.covariates, *self.outcome.model.groups]
        return [name for name in pooled_over(self.ratings, self.factors) if name not in used]

    @cached_property
    def participant_sd(self) -> float:
        """The SD of the participants' intercepts, or NaN if the model has none."""
        for effects, parameters in self.outcome.random_terms:
            if effects.term.group == (PARTICIPANT,) and effects.names[0] == INTERCEPT:
                return float(np.linalg.norm(effects.root(parameters)[0]))
        return np.nan

    @property
    def participant_variance(self) -> float:
        return self.participant_sd**2

    @property
    def terms(self) -> list[list[str]]:
        """The factors, or the covariate, behind each row of `deviance()`."""
        crossed = [[self.factors[position] for position in term] for term in self.grid.terms]
        return crossed + [[name] for name in self.covariates]

    @property
    def cells_compared(self) -> int:
        """How many cells can be compared with at least one other: Tukey's family."""
        return int(self.means(self.every_cell).compared[0])

    @property
    def every_cell(self) -> Family:
        """The family that compares every cell with every other."""
        return Family(self.asked.factors)

    @cached_property
    def possible(self) -> NDArray[np.bool_]:
        """The cells that can exist, given the factors that are nested in others."""
        return self.counts > 0 if self.counts.all() else nesting(self.ratings, self.grid)[0]

    @cached_property
    def baseline(self) -> int:
        """The row of `cells()` that coefficients are measured from.

        It is the first, unless that has no estimate; then the one that keeps most main effects.
        """
        fitted = list(self.fitted)
        if not fitted or fitted[0] == 0:
            return 0
        codes = np.array(self.grid.codes)
        differ_in_one_factor = (codes[:, fitted, None] != codes[:, None, fitted]).sum(axis=0) == 1
        return fitted[int(differ_in_one_factor.sum(axis=0).argmax())]

    @cached_property
    def counts(self) -> Indices:
        """The ratings in each row of `cells()`."""
        return np.bincount(self.grid.cell_of(self.ratings), minlength=len(self.grid))

    def people(self, means: Means) -> Indices:
        """How many participants are behind each mean."""
        counts = people_by_cell(self.ratings, means.mean_of_cell[self.grid.cell_of(self.ratings)])
        return np.pad(counts, (0, len(means.grid) - len(counts)))

    def place_of(self, covariate: str) -> int:
        """The position of a covariate's slope among the estimates' parameters."""
        first = self.outcome.estimates.thresholds + len(self.grid)
        return first + self.covariates.index(covariate)

    def means(self, family: Family) -> Means:
        if family not in self._means:
            estimates = self.outcome.estimates
            self._means[family] = Means(family, self.grid, self.possible, estimates, self.alpha)
        return self._means[family]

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
        """Name R's coefficients, and give the weights that make each from our parameters."""
        estimates = self.outcome.estimates
        thresholds = estimates.thresholds
        cells = len(self.grid)
        effects, design = self.grid.design(self.grid.terms, self.baseline)
        from_cells = np.linalg.inv(np.hstack([np.ones((cells, 1)), design])).round()
        weights = np.zeros((thresholds + len(effects), thresholds + cells + len(self.covariates)))
        weights[:thresholds, :thresholds] = np.eye(thresholds)
        weights[:thresholds, thresholds : thresholds + cells] = -from_cells[0]
        weights[thresholds:, thresholds : thresholds + cells] = from_cells[1:]
        terms = [f"{a}|{b}" for a, b in pairwise(estimates.used_levels)] + effects

        # R lists covariates after the main effects, with thresholds for their value of zero.
        after_main_effects = thresholds + sum(self.grid.shape) - len(self.factors)
        for row, name in enumerate(self.covariates, after_main_effects):
            values = self.ratings.numbers(name)
            sd = values.std() or 1
            weights = np.insert(weights, row, 0, axis=0)
            terms.insert(row, name)
            weights[row, self.place_of(name)] = 1 / sd
            weights[:thresholds, self.place_of(name)] = values.mean() / sd
        return terms, weights

    def random_effects(self) -> pd.DataFrame:
        """Each random effect's SD, and its correlation with the first of its term."""
        rows: list[tuple[str, str, float, float]] = []
        for effects, parameters in self.outcome.random_terms:
            root = effects.root(parameters)
            sds = np.linalg.norm(root, axis=1)
            correlations = [np.nan, *(root[1:] @ root[0] / (sds[1:] * sds[0]))]
            group = [":".join(effects.term.group)] * len(sds)
            rows += zip(group, effects.names, sds, correlations, strict=True)
        return pd.DataFrame(rows, columns=["group", "term", "sd", "correlation"])

    def deviance(self) -> pd.DataFrame:
        """Test each term, by Type II likelihood-ratio tests, or by F tests if items were sampled.

        `p_holm` is adjusted over the factors' terms, and separately over the covariates.
        """
        # Before Python 3.12, `cached_property` would make every other model wait for this one.
        if self._term_tests is None:
            tests = term_tests(self.ratings, self.grid, self.outcome)
            is_covariate = tests.index >= len(self.grid.terms)
            self._term_tests = tests.assign(p_holm=tests["p"].groupby(is_covariate).transform(holm))
        return self._term_tests.copy()

    def cells(self, of: Factors = None, within: Factors = None) -> pd.DataFrame:
        """Each mean, measured from the average threshold, with its interval and letters.

        `of` averages over the other factors, and `within` letters each of its levels by itself.
        Covariates are held at their means.
        """
        return self.means(self._family(of, within)).cells(self.counts)

    def contrasts(
        self, of: Factors = None, within: Factors = None, control: object = None
    ) -> pd.DataFrame:
        """Every pair of `cells`, a minus b, with Tukey's adjustment of p and the interval.

        With a `control`, each other level against that one, with Dunnett's.
        """
        return self.means(self._family(of, within, control)).contrasts()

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

    def _family(self, of: Factors, within: Factors, control: object = None) -> Family:
        inside = names(within or ())
        compared = names(of or [factor for factor in self.factors if factor not in inside])
        return Family(compared, inside, None if control is None else as_text(control))
