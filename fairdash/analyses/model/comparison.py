"""A fitted model with what the reader asks of it: which means to compare, and in what units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analyses.shares.quantity import Quantity
from fairdash.origin import Origin
from fairdash.stats.models.contrast_families import Family, Means, supported
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.laplace import Indices
from fairdash.stats.ordinal.linearity import linearity_p
from fairdash.stats.ordinal.share_residuals import WORTH_SAYING, Miss, Residuals, bands
from fairdash.wording.labels import in_a_headline
from fairdash.wording.numbers import percent


def _term_p(fit: OrdinalFit, column: str = "p_holm") -> dict[tuple[str, ...], float]:
    return dict(zip(map(tuple, fit.terms), fit.deviance()[column], strict=True))


def supported_families(fit: OrdinalFit) -> list[Family]:
    """Every cell, where one is missing, as an average over it would be unknown."""
    factors = [factor for factor in fit.factors if fit.ratings.levels(factor)[1:]]
    known = ~np.isnan(fit.means(fit.every_cell).values[0])
    tests = _term_p(fit)
    interactions = {term: p for term, p in tests.items() if term[1:] and set(term) <= set(factors)}
    if not factors or not known.all() or np.isnan(list(interactions.values())).any():
        return [fit.every_cell]
    return supported(factors, [term for term, p in interactions.items() if p < fit.alpha])


@dataclass(frozen=True, eq=False)
class Comparison:
    fit: OrdinalFit
    families: Sequence[Family]
    quantity: Quantity  # the share
    wants_shares: bool
    bound: float | None  # a difference in that share which is too small to matter

    @cached_property
    def has_shares(self) -> bool:
        """Not where nobody chose an answer on one side of the cut."""
        return not np.isnan(self.fit.expected(self.quantity.cut).values).all()

    @property
    def in_shares(self) -> bool:
        return self.wants_shares and self.has_shares

    @cached_property
    def misfits(self) -> dict[str | None, str]:
        """Where a counted share belies the model: among the cells (None), or along a covariate."""
        fit, problem = self.fit, self.fit.outcome.problem
        if not problem or not self.has_shares:
            return {}
        residuals = Residuals(problem, fit.outcome.parameters, self.quantity.cut)
        found: dict[str | None, str] = {}

        def told(miss: Miss, where: str) -> str:
            return (
                f"{percent(miss.counted)} are {self.quantity.rated} {where}, but it expects "
                f"{percent(miss.expected)}"
            )

        if miss := residuals.worst(problem.cell, fit.alpha):
            name = self.names(fit.means(fit.every_cell))[problem.cells[miss.group]]
            found[None] = told(miss, f"for “{name}”")
        for name in fit.covariates:
            values = fit.ratings.numbers(name)[problem.rows]
            band = bands(values)
            miss = residuals.widest(band)
            if abs(miss.counted - miss.expected) < WORTH_SAYING:
                continue
            if linearity_p(fit.outcome, problem, name) * len(fit.covariates) < fit.alpha:
                inside = np.sort(values[band == miss.group])
                ends = dict.fromkeys(f"{end:,.6g}" for end in inside[[0, -1]])
                found[name] = told(miss, f"where “{name}” is {' to '.join(ends)}")
        return found

    @property
    def trusts_shares(self) -> bool:
        """Enough to say how small a gap in them is."""
        return self.has_shares and None not in self.misfits

    @property
    def of_every_cell(self) -> bool:
        return list(self.families) == [self.fit.every_cell]

    @property
    def term_p(self) -> dict[tuple[str, ...], float]:
        """Adjusted for the number of terms. Every claim about a term goes by this."""
        return _term_p(self.fit)

    @property
    def unadjusted_p(self) -> dict[tuple[str, ...], float]:
        return _term_p(self.fit, "p")

    @cached_property
    def means(self) -> list[Means]:
        return [self.fit.means(family) for family in self.families]

    @cached_property
    def origin(self) -> Origin:
        return model_origin(self.fit)

    @cached_property
    def share_origin(self) -> Origin:
        measure = f"{self.quantity.name}, expected by the ordinal model of {crossed(self.fit)}"
        return self.origin.about(**{**self.quantity.origin.scope, "measure": measure})

    def names(self, means: Means, factors: Sequence[str] | None = None) -> list[str]:
        """Each mean's levels of these factors, in brief. By default, of those compared."""
        factors = means.family.of if factors is None else factors
        columns = means.grid.columns(np.arange(len(means.grid)))
        short = {
            factor: in_a_headline(factor, self.fit.ratings.levels(factor)) for factor in factors
        }
        return [
            " · ".join(short[factor][columns[factor][at]] for factor in factors)
            for at in range(len(means.grid))
        ]

    def rated(self, means: Means) -> Indices:
        return np.flatnonzero((means.weights > 0) @ self.fit.counts)

    def shares(self, means: Means) -> pd.DataFrame:
        return self._shares[means.family].copy(deep=False)

    @cached_property
    def _shares(self) -> dict[Family, pd.DataFrame]:
        return {f: self.fit.shares(f.of, f.within, cut=self.quantity.cut) for f in self.families}

    def gaps(self, means: Means) -> pd.DataFrame:
        family, cut = means.family, self.quantity.cut
        return self.fit.differences(
            family.of, family.within, family.control, cut=cut, bound=self.bound
        )

    def by_mean(self, table: Callable[[Means], pd.DataFrame]) -> pd.DataFrame:
        """The rated rows of each family's table, together."""
        return self._together(
            [
                self._named(means, table(means), level=np.arange(len(means.grid))).iloc[
                    self.rated(means)
                ]
                for means in self.means
            ]
        )

    def by_pair(self, table: Callable[[Means], pd.DataFrame]) -> pd.DataFrame:
        """The rows that have a p."""
        return self._together(
            [
                self._named(means, table(means), a=means.a, b=means.b)[~np.isnan(means.p)]
                for means in self.means
            ]
        )

    def _named(self, means: Means, table: pd.DataFrame, **rows: Indices) -> pd.DataFrame:
        """Families of different factors can share a table only under general headings."""
        if self.of_every_cell:
            return table
        family, first = means.family, next(iter(rows.values()))
        names = {
            "compared": " · ".join(family.of),
            "within": means.grid.names(first, family.within),
            **{heading: means.grid.names(at, family.of) for heading, at in rows.items()},
        }
        numbers = table.iloc[:, list(table.columns).index("estimate") :]
        return pd.concat([pd.DataFrame(names), numbers], axis=1)

    def _together(self, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
        if self.of_every_cell:
            return tables[0]
        table = pd.concat(tables, ignore_index=True)
        return table if any(f.within for f in self.families) else table.drop(columns="within")


def crossed(fit: OrdinalFit) -> str:
    return " × ".join(fit.factors)


def model_origin(fit: OrdinalFit) -> Origin:
    origin = fit.ratings.origin.about(measure=f"Ordinal model of {crossed(fit)}", alpha=fit.alpha)
    if fit.outcome.model.is_plain:
        return origin
    terms = [crossed(fit), *fit.covariates, *(f"({term})" for term in fit.random)]
    return origin.about(model=" + ".join(terms))
