"""The ordinal model's means and gaps, as shares of ratings from a cut upwards or in log odds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analyses.model.comparison import Comparison, crossed, where_it_is
from fairdash.origin import Origin
from fairdash.stats.arrays import Floats
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.ordinal.expected_shares import cell_shares
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.linearity import linearity_p
from fairdash.stats.ordinal.share_residuals import WORTH_SAYING, Miss, Residuals, bands
from fairdash.wording.numbers import fixed, percent, points


@dataclass(frozen=True, eq=False)
class OrdinalComparison(Comparison):
    """The `quantity` is a share of ratings, and the `bound` is a difference in that share."""

    fit: OrdinalFit
    wants_shares: bool  # Whether the visitor asked for shares, and not for log odds.

    model_name = "Ordinal model"
    plural = "shares"
    observed_as = "counted"
    model_units = "log odds"

    @cached_property
    def has_quantity(self) -> bool:
        """Shares can be estimated only if there are answers on both sides of the cut."""
        return not np.isnan(self.fit.expected(self.quantity.cut).values).all()

    @property
    def shows_quantity(self) -> bool:
        return self.wants_shares and self.has_quantity

    @property
    def observed(self) -> Floats:
        return np.asarray(self.fit.ratings.frame["rating"] >= self.quantity.cut, dtype=float)

    @cached_property
    def misfits(self) -> dict[str | None, str]:
        fit = self.fit
        problem = fit.outcome.problem
        if not problem or not self.has_quantity:
            return {}
        residuals = Residuals(problem, fit.outcome.parameters, self.quantity.cut)
        misfits: dict[str | None, str] = {}

        def describe(miss: Miss, where: str) -> str:
            return (
                f"{percent(miss.counted)} are {self.quantity.rated} {where}, but it expects "
                f"{percent(miss.expected)}"
            )

        if miss := residuals.worst(problem.cell, fit.alpha):
            name = self.names(fit.means(fit.every_cell))[problem.cells[miss.group]]
            misfits[None] = describe(miss, f"for “{name}”")
        for name in fit.covariates:
            values = fit.ratings.numbers(name)[problem.rows]
            band = bands(values)
            miss = residuals.widest(band)
            if abs(miss.counted - miss.expected) < WORTH_SAYING:
                continue
            if linearity_p(fit.outcome, problem, name) * len(fit.covariates) < fit.alpha:
                misfits[name] = describe(miss, where_it_is(name, values[band == miss.group]))
        return misfits

    @cached_property
    def quantity_origin(self) -> Origin:
        measure = f"{self.quantity.name}, expected by the ordinal model of {crossed(self.fit)}"
        return self.origin.about(**{**self.quantity.origin.scope, "measure": measure})

    def expected(self, means: Means) -> pd.DataFrame:
        family = means.family
        if family not in self._shares:
            self._shares[family] = self.fit.shares(family.of, family.within, cut=self.quantity.cut)
        table = self._shares[family].copy()
        if means.family.control is None:
            table.insert(len(table.columns) - 1, "letters", means.letters)
        return table

    @cached_property
    def _shares(self) -> dict[Family, pd.DataFrame]:
        """The tables of shares that have been worked out so far."""
        return {}

    def gaps(self, means: Means) -> pd.DataFrame:
        family = means.family
        return self.fit.differences(
            family.of, family.within, family.control, cut=self.quantity.cut, bound=self.bound
        )

    def combined(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        shares = self.fit.expected(self.quantity.cut).averaged(weights)
        return shares.values, shares.se, shares.estimates.df(shares.gradients)

    @property
    def cell_weights(self) -> Floats:
        has_no_share = np.isnan(self.fit.expected(self.quantity.cut).values)
        return np.where(has_no_share, 0.0, self.fit.counts)

    def expected_at(self, covariate: str, value: float, weights: Floats) -> list[float]:
        fit = self.fit
        shares = cell_shares(fit.outcome, fit.grid, self.quantity.cut, (covariate, value))
        share = shares.averaged(weights[None])
        return [share.values[0], *np.ravel(share.interval(fit.alpha))]

    def number(self, value: float) -> str:
        return percent(value)

    def gap(self, value: float) -> str:
        return points(value)

    @property
    def after_a_number(self) -> str:
        return f" {self.quantity.rated}"

    def bound_in_words(self, is_brief: bool = False) -> str:
        assert self.bound
        return f"{100 * self.bound:g} {'points' if is_brief else 'percentage points'}"

    def size_of_difference(self, difference: float) -> str:
        odds = np.exp(difference)
        # Use enough decimals for two significant digits, however small the odds ratio is.
        times = fixed(odds, max(1, 1 - int(np.floor(np.log10(odds)))))
        return f"with {times} times the odds of a higher rating"
