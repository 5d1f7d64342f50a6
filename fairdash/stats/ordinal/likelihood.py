"""A model's likelihood in some ratings, with whichever engine suits it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.ratings.structure import combined_codes, renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.models.block_matrix import Layout
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.cell_checks import fixed_by
from fairdash.stats.ordinal.laplace import Floats, Indices, Likelihood, Maximum, maximise
from fairdash.stats.ordinal.mixed import MixedLikelihood
from fairdash.stats.ordinal.optimizer import ascend
from fairdash.stats.ordinal.quadrature import needs_quadrature

# Beyond this, people hardly ever change their answer, and Laplace's standard errors are too small.
LARGEST_SD = 10.0


class Problem:
    """Its parameters: thresholds, the means of `cells`, slopes for an SD of each covariate, and
    those of each random term."""

    def __init__(
        self,
        ratings: Ratings,
        model: ModelSpec,
        cell: Indices,
        rows: Indices,
        more_columns: Sequence[Floats] = (),
    ) -> None:
        self.ratings, self.model, self.rows = ratings, model, rows
        self._every_cell, self._more_columns = cell, more_columns
        rating = ratings.frame["rating"].to_numpy(dtype=np.intp)
        self.used_levels, self.level = renumbered(rating[rows])
        self.cells, self.cell = renumbered(cell[rows])
        self.effects = [Effects(term, ratings, model.covariates, rows) for term in model.random]
        self.uses_quadrature = PEOPLE in model.random and needs_quadrature(ratings, rows)

    @cached_property
    def covariates(self) -> Floats:
        """A row for each, measured from its mean in all the ratings, in SDs."""
        standard: list[Floats] = []
        left: list[Floats] = []  # what each adds to the cells and to those before it
        for name in self.model.covariates:
            values = self.ratings.numbers(name)
            if not np.ptp(values):
                raise _no_effect_of(name, "is constant")
            standard.append(own := ((values - values.mean()) / values.std())[self.rows])
            own = self.within_cells(own[None])[0]
            for earlier in left:
                own = own - earlier * (earlier @ own)
            if (size := np.linalg.norm(own)) < 1e-5 * np.sqrt(len(own)):
                raise _no_effect_of(name, "follows from the model's other columns")
            left.append(own / size)
        return np.array([*standard, *self._more_columns]).reshape(-1, len(self.rows))

    def with_columns(self, columns: Floats) -> "Problem":
        """With a slope for each of these rows too, after those of the covariates."""
        return Problem(self.ratings, self.model, self._every_cell, self.rows, list(columns))

    def with_every_row(self) -> "Problem":
        """It keeps this one's way of integrating, so that their likelihoods can be compared."""
        whole = Problem(self.ratings, self.model, self._every_cell, np.arange(len(self.ratings)))
        whole.uses_quadrature = self.uses_quadrature
        return whole

    def within_cells(self, columns: Floats) -> Floats:
        """Each row, less its mean in each cell."""
        counts = np.bincount(self.cell)
        return np.array([x - (np.bincount(self.cell, x) / counts)[self.cell] for x in columns])

    def means_fitted_to(self, group: Indices) -> int:
        """How many means and slopes are of columns that have one value in each of these groups."""
        ratings, rows = self.ratings, self.rows
        factors = [f for f in self.model.factors if fixed_by(group, ratings.codes(f)[rows])]
        slopes = sum(fixed_by(group, ratings.numbers(c)[rows]) for c in self.model.covariates)
        return len(np.unique(combined_codes(ratings, factors)[rows])) + slopes

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.effects, len(self.rows))

    def mixed(self, sets: Indices | None = None) -> MixedLikelihood:
        return MixedLikelihood(
            self.level,
            self.cell,
            self.covariates,
            self.effects,
            self.layout,
            sets,
            self.uses_quadrature,
        )

    def maximise(
        self,
        cells: Floats,
        without: str = "",
        start: Floats | None = None,
        *,
        sets: Indices | None = None,
        measure: bool = False,
    ) -> tuple[Maximum, Floats]:
        """The peak, and the basis that its information is in.

        The columns of `cells` are orthonormal, and span the means that are allowed. `without` names
        a covariate to leave out. With `sets`, each set of ratings has thresholds of its own.
        """
        if self.model.is_plain and sets is None and not self.uses_quadrature:
            basis = _diagonal([self._thresholds, cells, np.ones((1, len(self.effects)))])
            person = self.ratings.codes("participant")[self.rows]
            if start is not None:  # that engine always has an SD
                start = np.append(
                    self._from(start, slice(None), [-1] * len(self.effects)),
                    [0.0] * (not self.effects),
                )
            found = maximise(
                Likelihood(self.level, self.cell, person, len(self.cells)), basis, start
            )
            size = len(basis) - (not self.effects)
            parameters = found.parameters[:size]
            found = Maximum(parameters, found.log_likelihood, found.information, found.converged)
            return found, basis[:size]
        likelihood = self._mixed if sets is None else self.mixed(sets)
        slopes = np.eye(len(self.covariates))
        if without:
            slopes = np.delete(slopes, self.model.covariates.index(without), axis=1)
        spreads = np.eye(likelihood.size - likelihood.fixed)
        basis = _diagonal([np.eye(likelihood.thresholds), cells, slopes, spreads])
        start = (
            likelihood.starting_values()
            if start is None
            else self._from(start, likelihood.steps, likelihood.on_diagonal)
        )
        return ascend(likelihood, basis, start, measure), basis

    def largest_sds(self, parameters: Floats) -> list[float]:
        """For each random term, in whichever direction it is largest."""
        own = split_parameters(self.effects, parameters)
        return [float(np.linalg.norm(values)) for values in own]

    def trusts(self, maximum: Maximum) -> bool:
        return maximum.converged and max([0, *self.largest_sds(maximum.parameters)]) <= LARGEST_SD

    def _from(self, fitted: Floats, steps: Indices | slice, sds: Indices | list[int]) -> Floats:
        """A start for a related model, whose cell means average zero."""
        thresholds, means, rest = np.split(
            fitted, np.cumsum([len(self._thresholds), len(self.cells)])
        )
        shift = means.mean()
        start = np.concatenate([thresholds[steps] - shift, means - shift, rest])
        # An SD of zero is level ground, even where the peak is elsewhere.
        start[sds] = np.copysign(np.maximum(np.abs(start[sds]), 0.2), start[sds])
        return start

    @property
    def _thresholds(self) -> Floats:
        return np.eye(len(self.used_levels) - 1)

    @cached_property
    def _mixed(self) -> MixedLikelihood:
        return self.mixed()


def _no_effect_of(covariate: str, cause: str) -> InputError:
    return InputError(
        f"The covariate {quoted([covariate])} {cause} in these ratings, so its own effect cannot "
        "be found. Leave it out."
    )


def _diagonal(blocks: Sequence[Floats]) -> Floats:
    ends = np.cumsum([block.shape for block in blocks], axis=0)
    whole = np.zeros(ends[-1])
    for block, (row, column) in zip(blocks, ends, strict=True):
        whole[row - block.shape[0] : row, column - block.shape[1] : column] = block
    return whole
