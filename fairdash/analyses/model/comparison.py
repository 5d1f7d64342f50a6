"""A fitted model, together with which of its means to compare and in what units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analyses.shares.quantity import Quantity
from fairdash.origin import Origin
from fairdash.stats.arrays import Indices
from fairdash.stats.models.contrast_families import Family, Means, supported
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.linearity import linearity_p
from fairdash.stats.ordinal.share_residuals import WORTH_SAYING, Miss, Residuals, bands
from fairdash.wording.labels import in_a_headline
from fairdash.wording.numbers import percent


def _term_p(fit: OrdinalFit, column: str = "p_holm") -> dict[tuple[str, ...], float]:
    return dict(zip(map(tuple, fit.terms), fit.deviance()[column], strict=True))


def supported_families(fit: OrdinalFit) -> list[Family]:
    """The families of comparisons that the model's tests of interactions support.

    If any cell has no estimate, an average over it is unknown, so every cell is compared instead.
    """
    factors = [factor for factor in fit.factors if len(fit.ratings.levels(factor)) > 1]
    has_missing_cell = np.isnan(fit.means(fit.every_cell).values[0]).any()
    interactions = {
        term: p for term, p in _term_p(fit).items() if len(term) > 1 and set(term) <= set(factors)
    }
    if not factors or has_missing_cell or np.isnan(list(interactions.values())).any():
        return [fit.every_cell]
    return supported(factors, [term for term, p in interactions.items() if p < fit.alpha])


@dataclass(frozen=True, eq=False)
class Comparison:
    """All that the model's sentences, charts and tables are made from."""

    fit: OrdinalFit
    families: Sequence[Family]  # Each is a set of comparisons that are adjusted together.
    quantity: Quantity  # The share of ratings from the cut upwards.
    wants_shares: bool  # Whether the visitor asked for shares, and not for log odds.
    bound: float | None  # A difference in that share which is too small to matter.

    @cached_property
    def has_shares(self) -> bool:
        """Whether shares can be estimated. That needs answers on both sides of the cut."""
        return not np.isnan(self.fit.expected(self.quantity.cut).values).all()

    @property
    def in_shares(self) -> bool:
        """Whether the results are shown as shares. Otherwise they are in log odds."""
        return self.wants_shares and self.has_shares

    @cached_property
    def misfits(self) -> dict[str | None, str]:
        """Describes where an observed share is far from what the model expects.

        The key is None for a misfit among the cells, or the name of a covariate for one along its
        range.
        """
        fit = self.fit
        problem = fit.outcome.problem
        if not problem or not self.has_shares:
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
                inside = np.sort(values[band == miss.group])
                ends = dict.fromkeys(f"{end:,.6g}" for end in inside[[0, -1]])
                misfits[name] = describe(miss, f"where “{name}” is {' to '.join(ends)}")
        return misfits

    @property
    def trusts_shares(self) -> bool:
        """Whether the expected shares fit well enough to say how small a gap in them is."""
        return self.has_shares and None not in self.misfits

    @property
    def of_every_cell(self) -> bool:
        """Whether the only family compares every cell with every other."""
        return list(self.families) == [self.fit.every_cell]

    @property
    def term_p(self) -> dict[tuple[str, ...], float]:
        """Each term's Holm-adjusted p-value. Every claim about a term uses this one."""
        return _term_p(self.fit)

    @property
    def unadjusted_p(self) -> dict[tuple[str, ...], float]:
        return _term_p(self.fit, "p")

    @cached_property
    def means(self) -> list[Means]:
        """The estimated marginal means and their contrasts, for each family."""
        return [self.fit.means(family) for family in self.families]

    @cached_property
    def origin(self) -> Origin:
        return model_origin(self.fit)

    @cached_property
    def share_origin(self) -> Origin:
        measure = f"{self.quantity.name}, expected by the ordinal model of {crossed(self.fit)}"
        return self.origin.about(**{**self.quantity.origin.scope, "measure": measure})

    def names(self, means: Means, factors: Sequence[str] | None = None) -> list[str]:
        """A short name for each mean, made of its levels of `factors`.

        By default, the factors are those that the family compares.
        """
        factors = means.family.of if factors is None else factors
        columns = means.grid.columns(np.arange(len(means.grid)))
        short = {
            factor: in_a_headline(factor, self.fit.ratings.levels(factor)) for factor in factors
        }
        return [
            " · ".join(short[factor][columns[factor][index]] for factor in factors)
            for index in range(len(means.grid))
        ]

    def rated(self, means: Means) -> Indices:
        """The indices of the means that have any ratings behind them."""
        return np.flatnonzero((means.weights > 0) @ self.fit.counts)

    def shares(self, means: Means) -> pd.DataFrame:
        """The expected share for each of these means, with its interval."""
        return self._shares[means.family].copy(deep=False)

    @cached_property
    def _shares(self) -> dict[Family, pd.DataFrame]:
        return {f: self.fit.shares(f.of, f.within, cut=self.quantity.cut) for f in self.families}

    def gaps(self, means: Means) -> pd.DataFrame:
        """The difference in expected shares for each pair of these means."""
        family = means.family
        return self.fit.differences(
            family.of, family.within, family.control, cut=self.quantity.cut, bound=self.bound
        )

    def by_mean(self, table: Callable[[Means], pd.DataFrame]) -> pd.DataFrame:
        """Stack each family's `table`, which has a row for each mean. Unrated means are dropped."""
        tables = []
        for means in self.means:
            named = self._named(means, table(means), level=np.arange(len(means.grid)))
            tables.append(named.iloc[self.rated(means)])
        return self._together(tables)

    def by_pair(self, table: Callable[[Means], pd.DataFrame]) -> pd.DataFrame:
        """Stack each family's `table`, which has a row for each pair. Untested ones are dropped."""
        return self._together(
            [
                self._named(means, table(means), a=means.a, b=means.b)[~np.isnan(means.p)]
                for means in self.means
            ]
        )

    def _named(self, means: Means, table: pd.DataFrame, **rows: Indices) -> pd.DataFrame:
        """Replace a table's factor columns with general ones, which all families can share.

        Each keyword is a new column's heading, with the index of the mean that each row names
        there.
        """
        if self.of_every_cell:
            return table
        family = means.family
        first = next(iter(rows.values()))
        names = {
            "compared": " · ".join(family.of),
            "within": means.grid.names(first, family.within),
            **{heading: means.grid.names(indices, family.of) for heading, indices in rows.items()},
        }
        numbers = table.iloc[:, list(table.columns).index("estimate") :]
        return pd.concat([pd.DataFrame(names), numbers], axis=1)

    def _together(self, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
        if self.of_every_cell:
            return tables[0]
        table = pd.concat(tables, ignore_index=True)
        return table if any(f.within for f in self.families) else table.drop(columns="within")


def crossed(fit: OrdinalFit) -> str:
    """The model's factors as text, such as "scenario × advantage"."""
    return " × ".join(fit.factors)


def model_origin(fit: OrdinalFit) -> Origin:
    """The origin of the model's numbers. It lists the terms unless the model is the plain one."""
    origin = fit.ratings.origin.about(measure=f"Ordinal model of {crossed(fit)}", alpha=fit.alpha)
    if fit.outcome.model.is_plain:
        return origin
    terms = [crossed(fit), *fit.covariates, *(f"({term})" for term in fit.random)]
    return origin.about(model=" + ".join(terms))


def higher_first(means: Means, pair: int) -> tuple[int, int]:
    """The indices of the two means in a pair, with the higher mean first."""
    a, b = means.a[pair], means.b[pair]
    return (a, b) if means.differences[0][pair] > 0 else (b, a)
