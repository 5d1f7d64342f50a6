"""A fitted model, together with which of its means to compare and in what units."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from fairdash.analyses.shares.quantity import Quantity
from fairdash.origin import Origin
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.contrast_families import Family, Means, supported
from fairdash.stats.models.fit import MixedFit
from fairdash.wording.labels import in_a_headline


def _term_p(fit: MixedFit, column: str = "p_holm") -> dict[tuple[str, ...], float]:
    return dict(zip(map(tuple, fit.term_columns), fit.terms()[column], strict=True))


def supported_families(fit: MixedFit) -> list[Family]:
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
class Comparison(ABC):
    """All that a model's sentences, charts and tables are made from.

    Each kind of model has a subclass, which says how it estimates and words its `quantity`.
    """

    fit: MixedFit
    families: Sequence[Family]  # Each is a set of comparisons that are adjusted together.
    quantity: Quantity  # What a reader is shown, such as a share of ratings or their mean.
    bound: float | None  # A difference in that quantity which is too small to matter.

    model_name: ClassVar[str]
    plural: ClassVar[str]  # Several values of the quantity, such as "shares".
    observed_as: ClassVar[str]  # The word for a value from the ratings alone, such as "counted".
    model_units: ClassVar[str] = ""  # The units of the fit, if they are not the quantity's.

    @property
    def has_quantity(self) -> bool:
        """Whether the model can estimate the quantity."""
        return True

    @property
    def shows_quantity(self) -> bool:
        """Whether the results are shown as the quantity. Otherwise they are in `model_units`."""
        return True

    @property
    def trusts_quantity(self) -> bool:
        """Whether the expected values fit well enough to say how small a gap in them is."""
        return self.has_quantity and None not in self.misfits

    @property
    @abstractmethod
    def misfits(self) -> dict[str | None, str]:
        """Describes where the observed quantity is far from what the model expects.

        The key is None for a misfit among the cells, or the name of a covariate for one along its
        range.
        """

    @property
    @abstractmethod
    def observed(self) -> Floats:
        """A number for each rating, whose average over any ratings is their observed quantity."""

    @property
    @abstractmethod
    def quantity_origin(self) -> Origin:
        """The origin of the expected quantity."""

    @abstractmethod
    def expected(self, means: Means) -> pd.DataFrame:
        """For each of these means, the expected quantity, its interval, and the observed one."""

    @abstractmethod
    def gaps(self, means: Means) -> pd.DataFrame:
        """The difference in the quantity for each pair, with `p_equivalent` if there is a bound."""

    @abstractmethod
    def combined(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row of weights on the cells: the quantity, its standard error and its df.

        The weights of a row add up to zero.
        """

    @property
    @abstractmethod
    def cell_weights(self) -> Floats:
        """Each cell's number of ratings, or 0 if the model expects nothing of that cell."""

    @abstractmethod
    def expected_at(self, covariate: str, value: float, weights: Floats) -> list[float]:
        """The quantity and the ends of its interval, averaged over the cells by `weights`."""

    @abstractmethod
    def number(self, value: float) -> str:
        """A value of the quantity as text, such as "44%"."""

    @abstractmethod
    def gap(self, value: float) -> str:
        """The size of a gap in the quantity, such as "12 points"."""

    @abstractmethod
    def bound_in_words(self, is_brief: bool = False) -> str:
        """The equivalence bound with its unit, such as "10 percentage points"."""

    @abstractmethod
    def size_of_difference(self, difference: float) -> str:
        """Words that follow "A is rated above B", for a difference in the fit's own units."""

    @property
    def after_a_number(self) -> str:
        """Words that follow a headline's first number, such as " rated fair"."""
        return ""

    @property
    def observed_column(self) -> str:
        """The column of `expected` that holds the observed quantity."""
        return f"{self.quantity.statistic}_observed"

    @property
    def has_pairs(self) -> bool:
        """Whether the model was fitted, and can compare any of these means."""
        return bool(self.fit.fitted) and any(means.compared.any() for means in self.means)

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

    def moderators(self, term: Sequence[str]) -> list[str]:
        """The other factors in any clear interaction that contains this term."""
        factors: list[str] = []
        for larger_term, p in self.term_p.items():
            if set(term) < set(larger_term) and p < self.fit.alpha:
                factors += [factor for factor in larger_term if factor not in term]
        return list(dict.fromkeys(factors))

    @cached_property
    def means(self) -> list[Means]:
        """The estimated marginal means and their contrasts, for each family."""
        return [self.fit.means(family) for family in self.families]

    @cached_property
    def origin(self) -> Origin:
        """The origin of the model's numbers. It lists the terms unless the model is plain."""
        fit = self.fit
        measure = f"{self.model_name} of {crossed(fit)}"
        origin = fit.ratings.origin.about(measure=measure, alpha=fit.alpha)
        if fit.outcome.model.is_plain:
            return origin
        terms = [crossed(fit), *covariate_terms(fit), *(f"({term})" for term in fit.random)]
        return origin.about(model=" + ".join(terms))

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

    def contrasts(self, means: Means) -> pd.DataFrame:
        """The test of each pair of these means, in the fit's own units."""
        family = means.family
        return self.fit.contrasts(family.of, family.within, family.control)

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


def crossed(fit: MixedFit) -> str:
    """The model's factors as text, such as "scenario × advantage"."""
    return " × ".join(fit.factors)


def slope_factors(fit: MixedFit, covariate: str) -> list[str]:
    """The factors by whose levels a covariate's slope may differ."""
    return [factor for name, factor in fit.asked.slopes_by if name == covariate]


def covariate_terms(fit: MixedFit) -> list[str]:
    """The covariates and their slopes by level, as the argument `covariates` names them."""
    return [*fit.covariates, *map(":".join, fit.asked.slopes_by)]


def where_it_is(covariate: str, values: Floats) -> str:
    """Words for a band of a covariate's values, such as "where “age” is 20 to 29"."""
    ends = dict.fromkeys(f"{end:,.6g}" for end in (values.min(), values.max()))
    return f"where “{covariate}” is {' to '.join(ends)}"


def higher_first(means: Means, pair: int) -> tuple[int, int]:
    """The indices of the two means in a pair, with the higher mean first."""
    a, b = means.a[pair], means.b[pair]
    return (a, b) if means.differences[0][pair] > 0 else (b, a)
