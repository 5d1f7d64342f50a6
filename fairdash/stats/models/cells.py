"""The cells of a factorial design, and the model terms that describe them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod

import numpy as np
from numpy.typing import NDArray

from fairdash.ratings.table import Ratings

Term = tuple[int, ...]  # the positions of the factors that it crosses


@dataclass(frozen=True)
class CellGrid:
    """Every combination of levels, the first factor changing fastest, as in R's emmeans."""

    factors: list[str]
    levels: list[list[str]]

    @classmethod
    def of(cls, ratings: Ratings, factors: Sequence[str]) -> "CellGrid":
        return cls(list(factors), [ratings.levels(factor) for factor in factors])

    def __len__(self) -> int:
        return prod(self.shape)

    @property
    def shape(self) -> list[int]:
        return [len(levels) for levels in self.levels]

    @property
    def terms(self) -> list[Term]:
        """Every main effect and interaction, in R's order."""
        positions = range(len(self.factors))
        return [term for size in positions for term in combinations(positions, size + 1)]

    @cached_property
    def codes(self) -> tuple[NDArray[np.intp], ...]:
        """For each factor, every cell's level."""
        return np.unravel_index(np.arange(len(self)), self.shape, order="F")

    def cell_of(self, ratings: Ratings) -> NDArray[np.intp]:
        """Give each rating's cell."""
        codes = [ratings.codes(factor) for factor in self.factors]
        return np.asarray(np.ravel_multi_index(codes, self.shape, order="F"))

    def columns(self, cells: NDArray[np.intp], suffix: str = "") -> dict[str, NDArray[np.object_]]:
        """A table column for each factor, naming the given cells."""
        codes = np.unravel_index(cells, self.shape, order="F")
        return {
            factor + suffix: np.array(levels, dtype=object)[code]
            for factor, levels, code in zip(self.factors, self.levels, codes, strict=True)
        }

    def names(self, cells: NDArray[np.intp], factors: Sequence[str] | None = None) -> list[str]:
        """Name each cell by its levels of these factors, or by default of all the factors."""
        columns = self.columns(cells)
        if factors is None:
            factors = self.factors
        return [" · ".join(columns[factor][row] for factor in factors) for row in range(len(cells))]

    def term_name(self, term: Term) -> str:
        return ":".join(self.factors[position] for position in term)

    def effects_in(self, term: Term) -> int:
        """How many columns the term has in `design`."""
        return prod(len(self.levels[position]) - 1 for position in term)

    def design(
        self, terms: Iterable[Term], baseline: int = 0
    ) -> tuple[list[str], NDArray[np.float64]]:
        """R's treatment coding of the terms against a baseline cell, and its column names."""
        codes = self.codes
        others = [np.delete(range(size), codes[f][baseline]) for f, size in enumerate(self.shape)]
        names, columns = [], []
        for term in terms:
            for chosen in product(*(others[f] for f in reversed(term))):
                pairs = list(zip(term, reversed(chosen), strict=True))
                names.append(
                    ":".join(self.factors[f] + self.levels[f][level] for f, level in pairs)
                )
                columns.append(np.all([codes[f] == level for f, level in pairs], axis=0))
        return names, np.array(columns, dtype=float).reshape(len(names), len(self)).T
