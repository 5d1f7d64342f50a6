"""What the ordinal and the linear model have in common once they are fitted."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.ratings.defaults import pooled_over
from fairdash.ratings.structure import people_by_cell
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.holm import holm
from fairdash.stats.models.cell_checks import nesting
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.models.design_terms import Sampling, sampling_of
from fairdash.stats.models.outcome import MixedOutcome
from fairdash.stats.models.random_effects import INTERCEPT
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.models.slopes import slopes_of
from fairdash.stats.models.spec import ModelSpec, names
from fairdash.stats.tukey import critical_t
from fairdash.tables.text import as_text

Factors = str | Iterable[str] | None


class MixedFit(ABC):
    """A fitted mixed model, with its tables of tests, means and contrasts."""

    def __init__(self, ratings: Ratings, model: ModelSpec, alpha: float) -> None:
        self.ratings = ratings
        self.asked = model  # The model that was fitted may be simpler: see `outcome.model`.
        self.grid = model.grid(ratings)
        self.outcome = self._estimate()
        self.factors = list(model.factors)
        self.covariates = list(model.covariates)
        self.alpha = alpha
        self.log_likelihood = self.outcome.log_likelihood
        self.fitted = self.outcome.fitted
        self.random = [str(each.term) for each, values in self.outcome.random_terms if values.any()]
        self._slopes = slopes_of(model, ratings)
        self._means: dict[Family, Means] = {}
        self._term_tests: pd.DataFrame | None = None

    @abstractmethod
    def _estimate(self) -> MixedOutcome:
        """Fit the model that was `asked` for."""

    @abstractmethod
    def _test_terms(self) -> pd.DataFrame:
        """Make the table of `terms()`, without its adjusted p."""

    @abstractmethod
    def coefficients(self) -> pd.DataFrame:
        """The effects against the `baseline` cell, named and coded as in R."""

    @cached_property
    def warnings(self) -> list[str]:
        return [*self.ratings.set_aside, *self.outcome.warnings]

    @cached_property
    def sampling(self) -> Sampling:
        return sampling_of(self.ratings, self.asked)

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
    def term_columns(self) -> list[list[str]]:
        """The factors and covariates behind each row of `terms()`."""
        crossed = [[self.factors[position] for position in term] for term in self.grid.terms]
        return crossed + list(self.asked.slope_terms.values())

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
        """The position of a covariate's slope among the estimates' parameters.

        If the slope differs by a factor, it is that of the first level.
        """
        first = self.outcome.estimates.thresholds + len(self.grid)
        return first + self.covariates.index(covariate)

    def means(self, family: Family) -> Means:
        if family not in self._means:
            estimates = self.outcome.estimates
            self._means[family] = Means(family, self.grid, self.possible, estimates, self.alpha)
        return self._means[family]

    def terms(self) -> pd.DataFrame:
        """Test each term, after allowing for all those that do not contain it (Type II).

        `p_holm` is adjusted over the factors' terms, and separately over the covariates' terms.
        """
        # Before Python 3.12, `cached_property` would make every other model wait for this one.
        if self._term_tests is None:
            tests = self._test_terms()
            first = len(self.grid.terms)
            adjusted = list(holm(tests["p"].iloc[:first]))
            if self.covariates:
                adjusted += list(holm(tests["p"].iloc[first:]))
            self._term_tests = tests.assign(p_holm=adjusted)
        return self._term_tests.copy()

    def cells(self, of: Factors = None, within: Factors = None) -> pd.DataFrame:
        """Each mean, with its interval and letters.

        `of` averages over the other factors, and `within` letters each of its levels by itself.
        Covariates are held at their means. An ordinal mean is measured from the average threshold.
        """
        return self.means(self._family(of, within)).cells(self.counts)

    def contrasts(
        self, of: Factors = None, within: Factors = None, control: object = None
    ) -> pd.DataFrame:
        """Every pair of `cells`, a minus b, with Tukey's adjustment of p and the interval.

        With a `control`, each other level against that one, with Dunnett's.
        """
        return self.means(self._family(of, within, control)).contrasts()

    def random_effects(self) -> pd.DataFrame:
        """Each random effect's SD, and its correlation with the first of its term."""
        return pd.DataFrame(
            self._random_effect_rows(), columns=["group", "term", "sd", "correlation"]
        )

    def slopes(self) -> pd.DataFrame:
        """Each covariate's slope for one of its own units, with an interval.

        A slope that differs by a factor has a row for each level, averaged over any other factor
        with equal weights. Any other has one row, whose `factor` and `level` are "".
        """
        estimates = self.outcome.estimates
        rows = []
        for covariate in self.covariates:
            factors = [factor for name, factor in self.asked.slopes_by if name == covariate]
            by_cell = self._slope_weights(covariate)
            sd = self.ratings.numbers(covariate).std() or 1
            for factor in factors or [""]:
                levels = self.ratings.levels(factor) if factor else [""]
                weights = self.means(Family((factor,))).weights @ by_cell if factor else by_cell[:1]
                value, se = np.divide(estimates.combine(weights), sd)
                margin = critical_t(self.alpha, estimates.df(weights)) * se
                for row in zip(levels, value, se, value - margin, value + margin, strict=True):
                    rows.append((covariate, factor, *row))
        columns = ["covariate", "factor", "level", "estimate", "se", "low", "high"]
        return pd.DataFrame(rows, columns=columns)

    def mean_weights(self, covariate: str, value: float) -> Floats:
        """For each cell, the weights on the estimates that give its mean at one value of a
        covariate. Any other covariate is held at its mean."""
        observed = self.ratings.numbers(covariate)
        distance = (value - observed.mean()) / (observed.std() or 1)
        return np.asarray(self._cell_weights + distance * self._slope_weights(covariate))

    @property
    def _cell_weights(self) -> Floats:
        """For each cell, the weights on the estimates that pick out its mean."""
        thresholds = self.outcome.estimates.thresholds
        return np.eye(len(self.grid), thresholds + len(self.grid) + len(self._slopes), thresholds)

    def _slope_weights(self, covariate: str) -> Floats:
        """For each cell, the weights on the estimates that give its slope for one SD."""
        weights = np.zeros_like(self._cell_weights)
        level_of_cell = dict(zip(self.factors, self.grid.codes, strict=True))
        for place, slope in enumerate(self._slopes, weights.shape[1] - len(self._slopes)):
            if slope.covariate == covariate:
                weights[:, place] = (
                    level_of_cell[slope.factor] == slope.level if slope.factor else 1
                )
        return weights

    def _coefficient_weights(self) -> tuple[list[str], Floats]:
        """Name R's coefficients, the intercept first, and give the weights that make each."""
        grid = self.grid
        effects, design = grid.design(grid.terms, self.baseline)
        from_cells = np.linalg.inv(np.hstack([np.ones((len(grid), 1)), design])).round()
        orders = [len(term) for term in grid.terms for _ in range(grid.effects_in(term))]
        at_zero = self._cell_weights  # R's other coefficients hold where every covariate is zero.
        of_slopes = {}
        for name in self.covariates:
            values = self.ratings.numbers(name)
            per_unit = self._slope_weights(name) / (values.std() or 1)
            at_zero = at_zero - values.mean() * per_unit
            of_slopes[name] = from_cells @ per_unit

        rows = list(zip([0, *orders], [INTERCEPT, *effects], from_cells @ at_zero, strict=True))
        rows += [(1, name, weights[0]) for name, weights in of_slopes.items()]
        for name, factor in self.asked.slopes_by:
            position = self.factors.index(factor)
            first = sum(grid.shape[:position]) - position
            for effect in range(first, first + grid.effects_in((position,))):
                rows.append((2, f"{effects[effect]}:{name}", of_slopes[name][effect + 1]))
        rows.sort(key=lambda row: row[0])  # R lists the terms by how many columns they multiply.
        return [name for _, name, _ in rows], np.array([weights for _, _, weights in rows])

    def _random_effect_rows(self) -> list[tuple[str, str, float, float]]:
        rows: list[tuple[str, str, float, float]] = []
        for effects, parameters in self.outcome.random_terms:
            root = effects.root(parameters)
            sds = np.linalg.norm(root, axis=1)
            correlations = [np.nan, *(root[1:] @ root[0] / (sds[1:] * sds[0]))]
            group = [":".join(effects.term.group)] * len(sds)
            rows += zip(group, effects.names, sds, correlations, strict=True)
        return rows

    def _family(self, of: Factors, within: Factors, control: object = None) -> Family:
        inside = names(within or ())
        compared = names(of or [factor for factor in self.factors if factor not in inside])
        return Family(compared, inside, None if control is None else as_text(control))
