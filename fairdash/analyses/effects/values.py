"""The numbers behind an effect: one for each level, or for each combination of levels."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

import numpy as np
import pandas as pd

from fairdash.analyses.shares.quantity import Cell, Quantity
from fairdash.errors import InputError
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.stats.arrays import Floats
from fairdash.stats.summaries import difference, summarise

Levels = tuple[str, ...]
Interval = tuple[float, float]
_MOST_LEVELS_IN_PAIRS = 12
_MOST_CONTRASTS = 100_000


@dataclass(frozen=True, eq=False)
class Values:
    """A quantity in each cell of a term.

    `table` has the term's factors, and then estimate, low, high, n and participants. `interval`
    gives the 95% interval of one level minus another, or NaN.
    """

    quantity: Quantity
    term: tuple[str, ...]
    table: pd.DataFrame
    interval: Callable[[str, str], Interval]
    is_modelled: bool = False

    @cached_property
    def cells(self) -> dict[Levels, Cell]:
        rows = self.table.dropna(subset="estimate").to_dict("records")
        return {tuple(row[factor] for factor in self.term): row for row in rows}

    def gap(self, high: str, low: str) -> float:
        return float(self.cells[(high,)]["estimate"] - self.cells[(low,)]["estimate"])

    def sharpest_contrast(self) -> tuple[list[tuple[str, str]], float] | None:
        """The two levels of each factor among which the interaction is largest, and its size.

        Cells of very few people are used only if there is no contrast without them.
        """
        for fewest in (FEW_PEOPLE, 1):
            contrasts = self._contrasts(self._grid("estimate", fewest), -1)
            if contrasts is None or np.isnan(contrasts).all():
                continue
            place = np.unravel_index(np.nanargmax(np.abs(contrasts).round(12)), contrasts.shape)
            pairs = [
                list(combinations(levels, 2))[index]
                for levels, index in zip(self._levels, place, strict=True)
            ]
            return pairs, abs(float(contrasts[place]))
        return None

    def widest_possible(self) -> float:
        """The largest gap, or change in a gap, that the intervals do not rule out."""
        levels = self._levels[0]
        if len(self.term) == 1 and len(levels) <= _MOST_LEVELS_IN_PAIRS:
            ends = [self.interval(a, b) for a, b in combinations(levels, 2)]
            return float(np.abs(ends).max()) if ends else np.nan
        estimate = self._grid("estimate")
        margin = np.maximum(self._grid("high") - estimate, estimate - self._grid("low"))
        contrasts, variance = self._contrasts(estimate, -1), self._contrasts(margin**2, 1)
        if contrasts is None or variance is None or not contrasts.size:
            return np.nan
        return float((np.abs(contrasts) + np.sqrt(variance)).max())

    @cached_property
    def _levels(self) -> list[list[str]]:
        return [list(dict.fromkeys(levels)) for levels in zip(*self.cells, strict=True)]

    def _grid(self, column: str, fewest: int = 1) -> Floats:
        """A column as an array with an axis for each factor. A cell that is left out is NaN."""
        grid = np.full([len(levels) for levels in self._levels], np.nan)
        for levels, cell in self.cells.items():
            if cell["participants"] >= fewest:
                grid[tuple(map(list.index, self._levels, levels))] = cell[column]
        return grid

    def _contrasts(self, grid: Floats, sign: int) -> Floats | None:
        """Along each axis in turn, the first of every pair plus `sign` times the second."""
        if too_many_contrasts(grid.shape):
            return None
        for axis, size in enumerate(grid.shape):
            first, second = np.triu_indices(size, 1)
            grid = grid.take(first, axis) + sign * grid.take(second, axis)
        return grid


@dataclass(frozen=True, eq=False)
class TermTest:
    """What an analysis found for one term.

    Attributes:
        sources: Gives the numbers that could be shown, best first. The first set in which a clear
            pair differs in the same direction is used.
        p: The term's p-value, adjusted for the other terms. NaN if it could not be tested.
        above: For one factor, the pairs that differ clearly, with the higher level first.
        has_every_pair: False if the levels were only compared with a control.
        moderators: The other factors with which the effect clearly changes.
        widest_possible: Gives the largest gap that the analysis does not rule out, in the units of
            the first source. If it gives NaN, the source's own intervals are used.
    """

    sources: Callable[[], Iterator[Values]]
    p: float
    alpha: float
    above: Collection[tuple[str, str]] = ()
    has_every_pair: bool = True
    moderators: Sequence[str] = ()
    widest_possible: Callable[[], float] = lambda: np.nan


def counted_values(quantity: Quantity, term: Sequence[str], has_intervals: bool = True) -> Values:
    """The quantity as it was answered. Its intervals allow for people, but not for items."""
    table = summarise(quantity.ratings, term, quantity.statistic, quantity.cut)
    if not has_intervals:
        table = table.assign(low=np.nan, high=np.nan)
        return Values(quantity, tuple(term), table, lambda a, b: (np.nan, np.nan))
    return Values(quantity, tuple(term), table, partial(_counted_interval, quantity, term[0]))


def counted_sources(
    quantity: Quantity, term: Sequence[str], has_intervals: bool = True
) -> Iterator[Values]:
    """The quantity, and then the mean rating, which can differ where a share does not."""
    yield counted_values(quantity, term, has_intervals)
    if quantity.ratings.kind == "ordinal" and quantity.statistic != "mean":
        yield counted_values(Quantity(quantity.ratings, "mean", quantity.cut), term, has_intervals)


def _counted_interval(quantity: Quantity, factor: str, a: str, b: str) -> Interval:
    try:
        table = difference(quantity.ratings, [], quantity.statistic, quantity.cut, factor, [a, b])
    except InputError:
        return np.nan, np.nan
    return float(table["low"].iloc[0]), float(table["high"].iloc[0])


def too_many_contrasts(shape: Sequence[int]) -> bool:
    return bool(np.prod([size * (size - 1) / 2 for size in shape]) > _MOST_CONTRASTS)


def contrast_weights(shape: Sequence[int]) -> Floats:
    """A row for each gap, or change in a gap, among cells whose first factor changes fastest."""
    weights: Floats = np.ones((1, 1))
    for size in shape:
        first, second = np.triu_indices(size, 1)
        weights = np.asarray(np.kron(np.eye(size)[first] - np.eye(size)[second], weights))
    return weights
