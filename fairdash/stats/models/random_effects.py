"""What a random term is in some ratings: its groups, and the values that its effects multiply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairdash.ratings.structure import combined_codes, renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.models.random_terms import RandomTerm
from fairdash.stats.ordinal.laplace import Floats, Indices

INTERCEPT = "(Intercept)"
# For a factor, each row's level from 0; for a covariate, its value.
Columns = Callable[[str], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Effects:
    """Its parameters are the lower triangle of a Cholesky factor, for the `whitened` values."""

    term: RandomTerm
    ratings: Ratings
    covariates: Sequence[str]
    rows: Indices  # the ratings that are fitted

    @cached_property
    def group(self) -> Indices:
        codes = combined_codes(self.ratings, self.term.group)[self.rows]
        return renumbered(codes)[1]

    @cached_property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    @cached_property
    def names(self) -> list[str]:
        """Of its effects, as R has them."""
        return [INTERCEPT] * self.term.intercept + [
            ":".join(
                (f"scale({name})" if self.term.scaled else name)
                + ("" if level is None else self.ratings.levels(name)[level])
                for name, level in parts
            )
            for parts in self._slopes
        ]

    @property
    def parameters(self) -> int:
        return len(self.names) * (len(self.names) + 1) // 2

    @cached_property
    def values(self) -> Floats:
        """A row an effect, and a column a rating."""

        def column(name: str) -> Indices | Floats:
            read = self.ratings.numbers if name in self.covariates else self.ratings.codes
            return read(name)[self.rows]

        return self.values_at(column, len(self.rows))

    def values_at(self, columns: Columns, count: int) -> Floats:
        def part(name: str, level: int | None) -> Floats:
            if not self.term.scaled:
                return np.asarray(columns(name) if level is None else columns(name) == level, float)
            own = self.ratings.numbers(name)
            return np.asarray((columns(name) - own.mean()) / own.std(ddof=1))

        slopes = [prod(part(*each) for each in parts) for parts in self._slopes]
        return np.array([np.ones(count)] * self.term.intercept + slopes).reshape(-1, count)

    @cached_property
    def whitening(self) -> Floats:
        """Makes the values uncorrelated and of size 1, so that no unit of a covariate matters."""
        values = self.values
        return np.asarray(np.linalg.inv(np.linalg.cholesky(values @ values.T / values.shape[1])))

    def factor(self, parameters: Floats) -> Floats:
        lower = np.zeros((len(self.names),) * 2)
        lower[np.tril_indices(len(lower))] = parameters
        return lower

    def root(self, parameters: Floats) -> Floats:
        """Turns a group's standard normal draws into its effects."""
        return self.whitening.T @ self.factor(parameters)

    @cached_property
    def _slopes(self) -> list[list[tuple[str, int | None]]]:
        """Treatment coding. With no intercept, the first factor keeps all its levels, as in R."""
        alone = [s for s in self.term.slopes if not s[1:] and s[0] not in self.covariates]
        slopes: list[list[tuple[str, int | None]]] = []
        for slope in self.term.slopes:
            first = int(self.term.intercept or [slope] != alone[:1])
            choices: list[Sequence[int | None]] = [
                [None] if name in self.covariates else range(first, len(self.ratings.levels(name)))
                for name in reversed(slope)
            ]
            slopes += (list(zip(slope, each[::-1], strict=True)) for each in product(*choices))
        return slopes


def split_parameters(effects: Sequence[Effects], parameters: Floats) -> list[Floats]:
    """Each term's own, from the end of a model's parameters."""
    ends = len(parameters) - np.cumsum([0, *(each.parameters for each in reversed(effects))])[::-1]
    return [parameters[start:end] for start, end in pairwise(ends)]
