"""A model applied to some ratings: all that a fit needs, apart from the kind of likelihood."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.ratings.structure import combined_codes, renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices, is_constant_within
from fairdash.stats.models.block_matrix import Layout
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.slopes import Slope, slope_values, slopes_of
from fairdash.stats.models.spec import ModelSpec


@dataclass(frozen=True)
class Maximum:
    """Where the search for a likelihood's peak ended. The random terms' parameters come last."""

    parameters: Floats
    log_likelihood: float
    information: Floats  # minus the Hessian, over the free parameters
    converged: bool


class MixedProblem:
    """One model, and the `rows` of the ratings that it is fitted to.

    `cell` gives the cell of every rating, whether it is fitted or not.
    """

    largest_sd: ClassVar[float]  # A fit with a larger SD of a random term is not trusted.

    def __init__(self, ratings: Ratings, model: ModelSpec, cell: Indices, rows: Indices) -> None:
        self.ratings = ratings
        self.model = model
        self.rows = rows
        self.cells, self.cell = renumbered(cell[rows])
        self.slopes = slopes_of(model, ratings)
        self.effects = [Effects(term, ratings, model.covariates, rows) for term in model.random]

    def fit(self) -> Maximum:
        """Maximise the whole model's likelihood, and measure its information."""
        raise NotImplementedError

    @property
    def fixed_columns(self) -> int:
        """About how many numbers the fit holds for each random effect."""
        return len(self.cells) + len(self.slopes)

    @cached_property
    def covariates(self) -> Floats:
        """A row for each of `slopes`, in SDs from its covariate's mean in all the ratings.

        A slope that adds nothing to the cells and to the earlier slopes is refused.
        """
        for name in self.model.covariates:
            if not np.ptp(self.ratings.numbers(name)):
                raise _no_effect_of(Slope(name), "is constant")
        columns = slope_values(self.slopes, self.ratings, self._column, len(self.rows))
        orthonormal: list[Floats] = []  # by Gram and Schmidt's method
        for slope, residual in zip(self.slopes, self.within_cells(columns), strict=True):
            for earlier in orthonormal:
                residual = residual - earlier * (earlier @ residual)
            length = np.linalg.norm(residual)
            if length < 1e-5 * np.sqrt(len(residual)):
                raise _no_effect_of(slope, "follows from the model's other columns")
            orthonormal.append(residual / length)
        return columns

    def _column(self, name: str) -> Indices | Floats:
        read = self.ratings.numbers if name in self.model.covariates else self.ratings.codes
        return read(name)[self.rows]

    def within_cells(self, columns: Floats) -> Floats:
        """Subtract from each row of `columns` its mean in each cell."""
        counts = np.bincount(self.cell)
        return np.array([x - (np.bincount(self.cell, x) / counts)[self.cell] for x in columns])

    def means_fitted_to(self, group: Indices) -> int:
        """How many means and slopes are of columns that have one value in each of these groups."""
        model = self.model
        columns = (*model.factors, *model.covariates)
        constant = {name for name in columns if is_constant_within(group, self._column(name))}
        factors = [name for name in model.factors if name in constant]
        slopes = sum(constant.issuperset(slope.columns) for slope in self.slopes)
        return len(np.unique(combined_codes(self.ratings, factors)[self.rows])) + slopes

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.effects, len(self.rows))

    def largest_sds(self, parameters: Floats) -> list[float]:
        """Give a bound on each random term's SD, in whichever direction that is largest."""
        by_term = split_parameters(self.effects, parameters)
        return [float(np.linalg.norm(values)) for values in by_term]

    def trusts(self, maximum: Maximum) -> bool:
        """Whether the fit converged, with no SD so large that its errors would be wrong."""
        largest = max([0, *self.largest_sds(maximum.parameters)])
        return maximum.converged and largest <= self.largest_sd


def _no_effect_of(slope: Slope, cause: str) -> InputError:
    covariate = quoted([slope.covariate])
    if slope.factor:
        return InputError(
            f"The covariate {covariate} does not vary enough within each level of "
            f"{quoted([slope.factor])} to give each a slope of its own. Use one slope for all."
        )
    return InputError(
        f"The covariate {covariate} {cause} in these ratings, so its own effect cannot be found. "
        "Leave it out."
    )
