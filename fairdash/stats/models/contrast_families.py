"""Families of contrasts: which means are compared with which, and how their p is adjusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.letters import compact_letters
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.tukey import Adjustment, critical_t, critical_values, dunnett_p, tukey_p


@dataclass(frozen=True)
class Family:
    """A set of contrasts whose p-values are adjusted together.

    It compares the levels of `of` inside each level of `within`, averaged over any other factor.
    """

    of: tuple[str, ...]
    within: tuple[str, ...] = ()
    control: str | None = None  # a level to set the others against, in place of every pair


class Means:
    """A family's estimated marginal means and their contrasts, as in R's emmeans.

    The levels of `of` change fastest. Each level of `within` makes one block of means. Pair i is
    mean `a[i]` minus mean `b[i]`.
    """

    def __init__(
        self,
        family: Family,
        cells: CellGrid,
        possible: NDArray[np.bool_],
        estimates: Estimates,
        alpha: float,
    ) -> None:
        _require(family, cells)
        self.family, self.alpha, self._estimates = family, alpha, estimates
        places = [cells.factors.index(factor) for factor in (*family.of, *family.within)]
        self.grid = CellGrid([cells.factors[p] for p in places], [cells.levels[p] for p in places])
        self.averaged_over = [f for f in cells.factors if f not in self.grid.factors]
        codes = [cells.codes[place] for place in places]
        self.mean_of_cell = np.asarray(np.ravel_multi_index(codes, self.grid.shape, order="F"))
        members = self.mean_of_cell == np.arange(len(self.grid))[:, None]
        # A nested factor is averaged over the levels that it can have.
        members &= possible | ~(members & possible).any(axis=1, keepdims=True)
        self.weights: Floats = members / members.sum(axis=1, keepdims=True)
        size = int(np.prod(self.grid.shape[: len(family.of)]))
        self.block = np.arange(len(self.grid)) // size  # means are compared inside their block
        a, b = np.triu_indices(size, 1)
        if family.control is not None:
            control = self.grid.levels[0].index(family.control)
            a, b = np.delete(np.arange(size), control), np.full(size - 1, control)
        firsts = np.arange(0, len(self.grid), size)[:, None]
        self.a: Indices = (firsts + a).ravel()
        self.b: Indices = (firsts + b).ravel()

    @cached_property
    def values(self) -> tuple[Floats, Floats]:
        """Each mean and its standard error. An ordinal mean is from the average threshold."""
        return self._estimates.combine(self._mean_weights)

    @cached_property
    def differences(self) -> tuple[Floats, Floats]:
        """Each pair's difference, and its standard error."""
        return self._estimates.combine(self._pair_weights)

    @cached_property
    def df(self) -> Floats:
        """The degrees of freedom of each pair's standard error."""
        return self._estimates.df(self._pair_weights)

    @cached_property
    def in_a_pair(self) -> Indices:
        """The means that can be compared with another."""
        estimable = ~np.isnan(self.differences[0])
        return np.union1d(self.a[estimable], self.b[estimable])

    @cached_property
    def compared(self) -> Indices:
        """For each block, the number of its means that can be compared with another."""
        return np.bincount(self.block[self.in_a_pair], minlength=self.block[-1] + 1)

    @cached_property
    def p(self) -> Floats:
        """Each pair's p, adjusted over the means that are compared in its block."""
        difference, se = self.differences
        z = difference / se
        p = np.full(len(self.a), np.nan)
        for count in np.unique(self._family_sizes):
            pairs = self._family_sizes == count
            p[pairs] = self._adjust(z[pairs], count, self.df[pairs])
        return p

    @cached_property
    def critical(self) -> Floats:
        """For each pair, the z that its adjusted interval reaches."""
        critical = np.empty(len(self.a))
        for count in np.unique(self._family_sizes):
            pairs = self._family_sizes == count
            critical[pairs] = critical_values(self._adjust, self.alpha, int(count), self.df[pairs])
        return critical

    @cached_property
    def letters(self) -> list[str]:
        """Each mean's compact letters. They need every pair, so the family must have no control."""
        p = np.ones((len(self.grid), len(self.grid)))
        p[self.a, self.b] = p[self.b, self.a] = self.p
        value = self.values[0]
        letters = []
        for block in range(self.block[-1] + 1):
            members = self.block == block
            letters += compact_letters(value[members], p[members][:, members], self.alpha)
        return letters

    def pair_columns(self) -> dict[str, NDArray[np.object_]]:
        """The columns that name each pair in a table."""
        a, b = self.grid.columns(self.a), self.grid.columns(self.b)
        of = self.family.of
        return {
            **{f"{factor}_a": a[factor] for factor in of},
            **{f"{factor}_b": b[factor] for factor in of},
            **{factor: a[factor] for factor in self.family.within},
        }

    def cells(self, counts: Indices) -> pd.DataFrame:
        """Make the table of means. `counts` are the ratings in each cell of the model."""
        value, se = self.values
        df = self._estimates.df(self._mean_weights)
        margin = critical_t(self.alpha, df) * se
        return pd.DataFrame(
            {
                **self.grid.columns(np.arange(len(self.grid))),
                "estimate": value,
                "se": se,
                **self._estimates.df_column(df, se),
                "low": value - margin,
                "high": value + margin,
                **({"letters": self.letters} if self.family.control is None else {}),
                "n": (self.weights > 0) @ counts,
            }
        )

    def contrasts(self) -> pd.DataFrame:
        value, se = self.differences
        return pd.DataFrame(
            {
                **self.pair_columns(),
                "estimate": value,
                "se": se,
                **self._estimates.df_column(self.df, se),
                self._estimates.statistic: value / se,
                "p": self.p,
                "low": value - self.critical * se,
                "high": value + self.critical * se,
                **self._estimates.effect_size(value),
            }
        )

    @property
    def _family_sizes(self) -> Indices:
        return np.maximum(self.compared, 2)[self.block[self.a]]

    @property
    def _adjust(self) -> Adjustment:
        return tukey_p if self.family.control is None else dunnett_p

    @property
    def _mean_weights(self) -> Floats:
        return self._with_thresholds(self.weights, -1 / max(self._estimates.thresholds, 1))

    @property
    def _pair_weights(self) -> Floats:
        return self._with_thresholds(self.weights[self.a] - self.weights[self.b], 0)

    def _with_thresholds(self, by_cell: Floats, by_threshold: float) -> Floats:
        thresholds = np.full((len(by_cell), self._estimates.thresholds), by_threshold)
        return np.hstack([thresholds, by_cell])


def _require(family: Family, cells: CellGrid) -> None:
    named = [*family.of, *family.within]
    if unknown := [name for name in named if name not in cells.factors]:
        raise InputError(
            f"The model has no factor {quoted(unknown)}. Choose from {quoted(cells.factors)}."
        )
    if len(set(named)) < len(named) or not family.of:
        raise InputError("Compare one factor within the levels of another, not within its own.")
    if family.control is not None:
        if len(family.of) > 1:
            raise InputError("A control is a level of one factor. Say which, with `of`.")
        levels = cells.levels[cells.factors.index(family.of[0])]
        if family.control not in levels:
            raise InputError(
                f"{quoted(family.of)} has no level {quoted([family.control])}. "
                f"Choose from {quoted(levels, 20)}."
            )


def supported(factors: Sequence[str], interactions: Sequence[Sequence[str]]) -> list[Family]:
    """Choose the families to show, given the interactions that are clear.

    A factor in no clear interaction is compared by itself. Of the factors that interact, the first
    is compared within the rest.
    """
    interacting = [factor for factor in factors if any(factor in each for each in interactions)]
    families = []
    for factor in factors:
        if factor not in interacting:
            families.append(Family((factor,)))
        elif factor == interacting[0]:
            families.append(Family((factor,), within=tuple(interacting[1:])))
    return families
