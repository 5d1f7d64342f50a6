"""The cumulative link mixed model and its tables, after R's `ordinal::clmm` and `emmeans`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError
from fairdash.ratings.defaults import pooled_over
from fairdash.ratings.structure import people_by_cell
from fairdash.ratings.table import Ratings
from fairdash.stats.holm import holm
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.models.design_terms import Random, Sampling, sampling_of, specified
from fairdash.stats.models.few_items import few_items
from fairdash.stats.models.random_effects import INTERCEPT
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.models.spec import ModelSpec, names
from fairdash.stats.ordinal.cell_checks import nesting
from fairdash.stats.ordinal.deviance import term_tests
from fairdash.stats.ordinal.estimation import estimate
from fairdash.stats.ordinal.expected_shares import Shares, cell_shares, share_gaps
from fairdash.stats.ordinal.laplace import Indices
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


def require_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha}.")


class OrdinalFit:
    """A fitted model. Estimates are log odds of a higher rating."""

    def __init__(self, ratings: Ratings, model: ModelSpec, alpha: float) -> None:
        self.ratings, self.asked, self.grid = ratings, model, model.grid(ratings)
        self.outcome = estimate(ratings, model, self.grid)
        self.factors, self.covariates = list(model.factors), list(model.covariates)
        self.alpha = alpha
        self.log_likelihood, self.fitted = self.outcome.log_likelihood, self.outcome.fitted
        self.random = [str(each.term) for each, values in self.outcome.spreads if values.any()]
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
        """Of the participants' intercepts; NaN where the model has none."""
        for effects, parameters in self.outcome.spreads:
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
        codes, fitted = np.array(self.grid.codes), list(self.fitted) or [0]
        one_step = (codes[:, fitted, None] != codes[:, None, fitted]).sum(axis=0) == 1
        return fitted[int(one_step.sum(axis=0).argmax())] if fitted[0] else 0

    @cached_property
    def counts(self) -> Indices:
        """The ratings in each row of `cells()`."""
        return np.bincount(self.grid.cell_of(self.ratings), minlength=len(self.grid))

    def people(self, means: Means) -> Indices:
        """How many participants are behind each mean."""
        counts = people_by_cell(self.ratings, means.mean_of_cell[self.grid.cell_of(self.ratings)])
        return np.pad(counts, (0, len(means.grid) - len(counts)))

    def place_of(self, covariate: str) -> int:
        """Among the estimates' parameters."""
        first = self.outcome.estimates.thresholds + len(self.grid)
        return first + self.covariates.index(covariate)

    def means(self, family: Family) -> Means:
        if family not in self._means:
            found = self.outcome.estimates
            self._means[family] = Means(family, self.grid, self.possible, found, self.alpha)
        return self._means[family]

    def expected(self, cut: int | None) -> Shares:
        """For each cell."""
        cut = default_cut(self.ratings) if cut is None else cut
        require_cut(self.ratings, cut)
        if cut not in self._shares:
            self._shares[cut] = cell_shares(self.outcome, self.grid, cut)
        return self._shares[cut]

    def coefficients(self) -> pd.DataFrame:
        """Thresholds and effects against the `baseline` cell, named and coded as in R."""
        found = self.outcome.estimates
        cuts, cells = found.thresholds, len(self.grid)
        terms, design = self.grid.design(self.grid.terms, self.baseline)
        from_cells = np.linalg.inv(np.hstack([np.ones((cells, 1)), design])).round()
        weights = np.zeros((cuts + len(terms), cuts + cells + len(self.covariates)))
        weights[:cuts, :cuts] = np.eye(cuts)
        weights[:cuts, cuts : cuts + cells] = -from_cells[0]
        weights[cuts:, cuts : cuts + cells] = from_cells[1:]
        terms = [f"{a}|{b}" for a, b in pairwise(found.used_levels)] + terms
        # R lists covariates after the main effects, with thresholds for their value of zero.
        after = cuts + sum(self.grid.shape) - len(self.factors)
        for at, name in enumerate(self.covariates):
            values, column = self.ratings.numbers(name), self.place_of(name)
            weights = np.insert(weights, after + at, 0, axis=0)
            terms.insert(after + at, name)
            weights[after + at, column] = 1 / (values.std() or 1)
            weights[:cuts, column] = values.mean() / (values.std() or 1)
        value, se = found.combine(weights)
        effect = np.where(np.arange(len(value)) < cuts, np.nan, value)
        df = found.df(weights)
        margin = critical_t(self.alpha, df) * se
        odds, low, high = np.exp(np.minimum([effect, effect - margin, effect + margin], 700))
        return pd.DataFrame(
            {
                "term": terms,
                "estimate": value,
                "se": se,
                **found.df_column(df, se),
                "z": value / se,
                "p": 2 * lower_tail(-np.abs(value / se), df),
                "odds_ratio": odds,
                "odds_ratio_low": low,
                "odds_ratio_high": high,
            }
        )

    def random_effects(self) -> pd.DataFrame:
        """Each random effect's SD, and its correlation with the first of its term."""
        rows: list[tuple[str, str, float, float]] = []
        for effects, parameters in self.outcome.spreads:
            root = effects.root(parameters)
            sds = np.linalg.norm(root, axis=1)
            correlations = [np.nan, *(root[1:] @ root[0] / (sds[1:] * sds[0]))]
            group = [":".join(effects.term.group)] * len(sds)
            rows += zip(group, effects.names, sds, correlations, strict=True)
        return pd.DataFrame(rows, columns=["group", "term", "sd", "correlation"])

    def deviance(self) -> pd.DataFrame:
        """Type II likelihood-ratio tests; or with sampled items, F tests.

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
        high = self.ratings.frame["rating"].to_numpy() >= (cut or default_cut(self.ratings))
        above = np.bincount(self.grid.cell_of(self.ratings), high, len(self.grid))
        seen = means.weights @ (above / np.maximum(self.counts, 1))
        low, top = shares.interval(self.alpha)
        return pd.DataFrame(
            {
                **means.grid.columns(np.arange(len(means.grid))),
                "estimate": shares.values,
                "low": low,
                "high": top,
                "share_observed": np.where(means.weights @ (self.counts == 0), np.nan, seen),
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
