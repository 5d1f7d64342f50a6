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
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.random_terms import RandomTerm

INTERCEPT = "(Intercept)"
# For a factor, each row's level from 0; for a covariate, its value.
Columns = Callable[[str], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Effects:
    """One random term, applied to the ratings that are fitted.

    Its parameters are the lower triangle of the Cholesky factor of its effects' covariance, as in
    lme4. They apply to the term's values after `whitening`.
    """

    term: RandomTerm
    ratings: Ratings
    covariates: Sequence[str]
    rows: Indices  # the ratings that are fitted

    @cached_property
    def group(self) -> Indices:
        """Each fitted rating's group, numbered from 0."""
        codes = combined_codes(self.ratings, self.term.group)[self.rows]
        return renumbered(codes)[1]

    @cached_property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    @cached_property
    def names(self) -> list[str]:
        """The names of its effects, as R writes them."""
        names = [INTERCEPT] if self.term.intercept else []
        for parts in self._slopes:
            names.append(":".join(self._name_of(column, level) for column, level in parts))
        return names

    def _name_of(self, column: str, level: int | None) -> str:
        name = f"scale({column})" if self.term.scaled else column
        return name if level is None else name + self.ratings.levels(column)[level]

    @property
    def parameters(self) -> int:
        return len(self.names) * (len(self.names) + 1) // 2

    @cached_property
    def values(self) -> Floats:
        """The term's design matrix, with a row for each effect and a column for each rating."""

        def column(name: str) -> Indices | Floats:
            read = self.ratings.numbers if name in self.covariates else self.ratings.codes
            return read(name)[self.rows]

        return self.values_at(column, len(self.rows))

    def values_at(self, columns: Columns, count: int) -> Floats:
        """Like `values`, for `count` other rows, such as a grid's cells or simulated ratings."""

        def part(name: str, level: int | None) -> Floats:
            if not self.term.scaled:
                return np.asarray(columns(name) if level is None else columns(name) == level, float)
            observed = self.ratings.numbers(name)
            return np.asarray((columns(name) - observed.mean()) / observed.std(ddof=1))

        rows = [prod(part(*each) for each in parts) for parts in self._slopes]
        if self.term.intercept:
            rows.insert(0, np.ones(count))
        return np.array(rows).reshape(-1, count)

    @cached_property
    def whitening(self) -> Floats:
        """The matrix that makes the values uncorrelated and of size 1, so that a covariate's unit
        does not affect the fit."""
        values = self.values
        return np.asarray(np.linalg.inv(np.linalg.cholesky(values @ values.T / values.shape[1])))

    def factor(self, parameters: Floats) -> Floats:
        """Arrange the parameters as a lower triangular matrix."""
        lower = np.zeros((len(self.names),) * 2)
        lower[np.tril_indices(len(lower))] = parameters
        return lower

    def root(self, parameters: Floats) -> Floats:
        """The matrix that turns a group's standard normal draws into its effects."""
        return self.whitening.T @ self.factor(parameters)

    @cached_property
    def _slopes(self) -> list[list[tuple[str, int | None]]]:
        """Treatment coding. With no intercept, the first factor keeps all its levels, as in R."""
        main_effects = [s for s in self.term.slopes if len(s) == 1 and s[0] not in self.covariates]
        slopes: list[list[tuple[str, int | None]]] = []
        for slope in self.term.slopes:
            keeps_every_level = not self.term.intercept and slope in main_effects[:1]
            first = 0 if keeps_every_level else 1
            choices: list[Sequence[int | None]] = [
                [None] if name in self.covariates else range(first, len(self.ratings.levels(name)))
                for name in reversed(slope)
            ]
            slopes += (list(zip(slope, each[::-1], strict=True)) for each in product(*choices))
        return slopes


def split_parameters(effects: Sequence[Effects], parameters: Floats) -> list[Floats]:
    """Return a view of each term's parameters, which come last among a model's."""
    sizes = [term.parameters for term in effects]
    edges = len(parameters) - sum(sizes) + np.cumsum([0, *sizes])
    return [parameters[start:end] for start, end in pairwise(edges)]
