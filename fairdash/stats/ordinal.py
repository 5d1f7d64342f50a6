"""The cumulative link mixed model and its tables, after R's `ordinal::clmm` and `emmeans`."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from fairdash.errors import InputError, quoted
from fairdash.ratings.design import people_by_cell
from fairdash.ratings.table import Ratings
from fairdash.stats.cells import CellGrid
from fairdash.stats.deviance import term_tests
from fairdash.stats.estimation import estimate
from fairdash.stats.laplace import Floats, Indices
from fairdash.stats.letters import compact_letters
from fairdash.stats.tukey import tukey_critical_z, tukey_p

MAX_FACTORS = 3
MAX_CELLS = 200
MAX_PARTICIPANT_CELLS = 10_000_000  # the fit holds a few arrays of this many numbers


def fit_ordinal(ratings: Ratings, factors: Sequence[str], *, alpha: float = 0.05) -> "OrdinalFit":
    """Fit `rating ~ a * b * c + (1 | participant)` with a logit link, by Laplace's approximation.

    `alpha` sets the letters and the width of the intervals. What the ratings cannot support is
    NaN in the tables, with the reason in `warnings`.
    """
    require_alpha(alpha)
    factors = [factors] if isinstance(factors, str) else list(factors)
    ratings = ratings.complete(factors)
    return OrdinalFit(ratings, model_grid(ratings, factors), alpha)


def model_grid(ratings: Ratings, factors: Sequence[str]) -> CellGrid:
    """The model's cells, if they are within its limits."""
    if not 1 <= len(factors) <= MAX_FACTORS:
        raise InputError(f"The model takes one to three factors, not {len(factors)}.")
    ratings.require(factors)
    grid = CellGrid.of(ratings, factors)
    if len(grid) > MAX_CELLS:
        raise InputError(
            f"{quoted(factors)} make {len(grid):,} cells, and the model takes at most "
            f"{MAX_CELLS}. Use fewer factors, or filter the ratings first."
        )
    if ratings.participants * (len(grid) + len(ratings.scale)) > MAX_PARTICIPANT_CELLS:
        raise InputError(
            f"{ratings.participants:,} participants and {len(grid)} cells are too many together: "
            f"participants × (cells + scale points) may be at most {MAX_PARTICIPANT_CELLS:,}. "
            "Use fewer factors, or filter the ratings first."
        )
    return grid


def require_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha}.")


class OrdinalFit:
    """A fitted model. Estimates are log odds of a higher rating."""

    def __init__(self, ratings: Ratings, grid: CellGrid, alpha: float) -> None:
        self.ratings, self._grid = ratings, grid
        self._outcome = estimate(ratings, grid)
        self._estimates = self._outcome.estimates
        self.factors = grid.factors
        self.alpha = alpha
        self.log_likelihood = self._outcome.log_likelihood
        self.participant_sd = self._outcome.participant_sd
        self.warnings = [*ratings.set_aside, *self._outcome.warnings]
        self.fitted = self._outcome.fitted

    @property
    def participant_variance(self) -> float:
        return self.participant_sd**2

    @property
    def terms(self) -> list[list[str]]:
        """The factors behind each row of `deviance()`."""
        return [[self.factors[position] for position in term] for term in self._grid.terms]

    @cached_property
    def cells_compared(self) -> int:
        """How many cells can be compared with at least one other: Tukey's family."""
        a, b, difference, _ = self._differences
        estimable = ~np.isnan(difference)
        return len(np.union1d(a[estimable], b[estimable]))

    @property
    def overlap(self) -> Indices:
        """A number for each row of `cells()`, which it shares with those it can be compared to."""
        a, b, difference, _ = self._differences
        first = np.arange(len(self._grid))
        np.minimum.at(first, b[~np.isnan(difference)], a[~np.isnan(difference)])
        return first

    @cached_property
    def baseline(self) -> int:
        """The row of `cells()` that coefficients are measured from.

        It is the first, unless that has no estimate; then the one that keeps most main effects.
        """
        codes, fitted = np.array(self._grid.codes), list(self.fitted) or [0]
        one_step = (codes[:, fitted, None] != codes[:, None, fitted]).sum(axis=0) == 1
        return fitted[int(one_step.sum(axis=0).argmax())] if fitted[0] else 0

    @cached_property
    def people(self) -> Indices:
        """How many participants rated each row of `cells()`."""
        counts = people_by_cell(self.ratings, self._grid.cell_of(self.ratings))
        return np.pad(counts, (0, len(self._grid) - len(counts)))

    def coefficients(self) -> pd.DataFrame:
        """Thresholds and effects against the `baseline` cell, named and coded as in R."""
        thresholds = self._estimates.thresholds
        names, design = self._grid.design(self._grid.terms, self.baseline)
        from_cells = np.linalg.inv(np.hstack([np.ones((len(design), 1)), design])).round()
        weights = np.zeros((thresholds + len(names), thresholds + len(design)))
        weights[:thresholds, :thresholds] = np.eye(thresholds)
        weights[:thresholds, thresholds:] = -from_cells[0]
        weights[thresholds:, thresholds:] = from_cells[1:]
        value, se = self._estimates.combine(weights)
        effect = np.where(np.arange(len(value)) < thresholds, np.nan, value)
        margin = ndtri(1 - self.alpha / 2) * se
        return pd.DataFrame(
            {
                "term": [f"{a}|{b}" for a, b in pairwise(self._estimates.used_levels)] + names,
                "estimate": value,
                "se": se,
                "z": value / se,
                "p": 2 * ndtr(-np.abs(value / se)),
                "odds_ratio": np.exp(effect),
                "odds_ratio_low": np.exp(effect - margin),
                "odds_ratio_high": np.exp(np.minimum(effect + margin, 700)),
            }
        )

    def deviance(self) -> pd.DataFrame:
        """Type II likelihood-ratio tests."""
        return self._term_tests.copy()

    def cells(self) -> pd.DataFrame:
        """Each cell's mean, measured from the average threshold, with its interval and letters."""
        return self._cells.copy(deep=False)

    def contrasts(self) -> pd.DataFrame:
        """Every pair of cells, a minus b. The p and the interval are Tukey-adjusted."""
        return self._contrasts.copy(deep=False)

    @cached_property
    def _cells(self) -> pd.DataFrame:
        thresholds, count = self._estimates.thresholds, len(self._grid)
        centre = np.full((count, thresholds), -1 / max(thresholds, 1))
        value, se = self._estimates.combine(np.hstack([centre, np.eye(count)]))
        a, b, *_ = self._differences
        p = np.ones((count, count))
        p[a, b] = p[b, a] = self._adjusted_p
        margin = ndtri(1 - self.alpha / 2) * se
        return pd.DataFrame(
            {
                **self._grid.columns(np.arange(count)),
                "estimate": value,
                "se": se,
                "low": value - margin,
                "high": value + margin,
                "letters": compact_letters(value, p, self.alpha),
                "n": np.bincount(self._grid.cell_of(self.ratings), minlength=count),
            }
        )

    @cached_property
    def _contrasts(self) -> pd.DataFrame:
        a, b, value, se = self._differences
        margin = tukey_critical_z(self.alpha, max(self.cells_compared, 2)) * se
        return pd.DataFrame(
            {
                **self._grid.columns(a, "_a"),
                **self._grid.columns(b, "_b"),
                "estimate": value,
                "se": se,
                "z": value / se,
                "p": self._adjusted_p,
                "low": value - margin,
                "high": value + margin,
                "odds_ratio": np.exp(value),
            }
        )

    @cached_property
    def _term_tests(self) -> pd.DataFrame:
        return term_tests(self.ratings, self._grid, self._outcome)

    @cached_property
    def _differences(self) -> tuple[Indices, Indices, Floats, Floats]:
        a, b = np.triu_indices(len(self._grid), 1)
        cell = np.eye(len(self._estimates.values))[self._estimates.thresholds :]
        return a, b, *self._estimates.combine(cell[a] - cell[b])

    @cached_property
    def _adjusted_p(self) -> Floats:
        *_, value, se = self._differences
        return tukey_p(value / se, max(self.cells_compared, 2))
