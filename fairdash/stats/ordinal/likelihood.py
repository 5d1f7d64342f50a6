"""A model's likelihood in some ratings, maximised by whichever engine suits it.

`laplace.py` is the fast engine for participant intercepts alone. `mixed.py` takes any model.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from fairdash.errors import InputError, quoted
from fairdash.ratings.structure import combined_codes, renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices, is_constant_within
from fairdash.stats.models.block_matrix import Layout
from fairdash.stats.models.few_ratings import has_few_ratings_each
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.laplace import Likelihood, Maximum, maximise
from fairdash.stats.ordinal.mixed import MixedLikelihood
from fairdash.stats.ordinal.optimizer import ascend

# Beyond this, people hardly ever change their answer, and Laplace's standard errors are too small.
LARGEST_SD = 10.0


class Problem:
    """One model, and the `rows` of the ratings that it is fitted to.

    Its parameters are, in order: the thresholds, the means of `cells`, a slope for one SD of each
    covariate, and the parameters of each random term.
    """

    def __init__(
        self,
        ratings: Ratings,
        model: ModelSpec,
        cell: Indices,
        rows: Indices,
        more_columns: Sequence[Floats] = (),
    ) -> None:
        self.ratings = ratings
        self.model = model
        self.rows = rows
        self._every_cell = cell
        self._more_columns = more_columns
        rating = ratings.frame["rating"].to_numpy(dtype=np.intp)
        self.used_levels, self.level = renumbered(rating[rows])
        self.cells, self.cell = renumbered(cell[rows])
        self.effects = [Effects(term, ratings, model.covariates, rows) for term in model.random]
        self.uses_quadrature = PEOPLE in model.random and has_few_ratings_each(ratings, rows)

    @cached_property
    def covariates(self) -> Floats:
        """A row for each covariate, in SDs from its mean in all the ratings.

        A covariate that adds nothing to the cells and to the earlier covariates is refused.
        """
        standardised: list[Floats] = []
        orthonormal: list[Floats] = []  # by Gram and Schmidt's method
        for name in self.model.covariates:
            values = self.ratings.numbers(name)
            if not np.ptp(values):
                raise _no_effect_of(name, "is constant")
            column = ((values - values.mean()) / values.std())[self.rows]
            residual = self.within_cells(column[None])[0]
            for earlier in orthonormal:
                residual = residual - earlier * (earlier @ residual)
            length = np.linalg.norm(residual)
            if length < 1e-5 * np.sqrt(len(residual)):
                raise _no_effect_of(name, "follows from the model's other columns")
            standardised.append(column)
            orthonormal.append(residual / length)
        return np.array([*standardised, *self._more_columns]).reshape(-1, len(self.rows))

    def with_columns(self, columns: Floats) -> "Problem":
        """The same problem, with a further slope for each row of `columns`."""
        return Problem(self.ratings, self.model, self._every_cell, self.rows, list(columns))

    def with_every_row(self) -> "Problem":
        """The same model of all the ratings. It keeps this problem's way of integrating, so that
        their likelihoods can be compared."""
        whole = Problem(self.ratings, self.model, self._every_cell, np.arange(len(self.ratings)))
        whole.uses_quadrature = self.uses_quadrature
        return whole

    def within_cells(self, columns: Floats) -> Floats:
        """Subtract from each row of `columns` its mean in each cell."""
        counts = np.bincount(self.cell)
        return np.array([x - (np.bincount(self.cell, x) / counts)[self.cell] for x in columns])

    def means_fitted_to(self, group: Indices) -> int:
        """How many means and slopes are of columns that have one value in each of these groups."""
        ratings, rows = self.ratings, self.rows
        factors = [
            f for f in self.model.factors if is_constant_within(group, ratings.codes(f)[rows])
        ]
        slopes = sum(
            is_constant_within(group, ratings.numbers(c)[rows]) for c in self.model.covariates
        )
        return len(np.unique(combined_codes(ratings, factors)[rows])) + slopes

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.effects, len(self.rows))

    def mixed(self, sets: Indices | None = None) -> MixedLikelihood:
        """Build the general engine's likelihood. `sets` is as in `maximise`."""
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
        """Return the maximum, and the basis of the free parameters that its information is in.

        The columns of `cells` are orthonormal, and span the means that are allowed. `without` names
        a covariate to leave out. `start` holds the parameters of a related fit. With `sets`, each
        set of ratings has thresholds of its own. `measure` asks for the information matrix.
        """
        if self.model.is_plain and sets is None and not self.uses_quadrature:
            return self._maximise_plain(cells, start)
        likelihood = self._mixed if sets is None else self.mixed(sets)
        slopes = np.eye(len(self.covariates))
        if without:
            slopes = np.delete(slopes, self.model.covariates.index(without), axis=1)
        random = np.eye(likelihood.size - likelihood.fixed)
        basis = block_diag(np.eye(likelihood.thresholds), cells, slopes, random)
        if start is None:
            start = likelihood.starting_values()
        else:
            start = self._start_from(start, likelihood.steps, likelihood.on_diagonal)
        return ascend(likelihood, basis, start, measure), basis

    def _maximise_plain(self, cells: Floats, start: Floats | None) -> tuple[Maximum, Floats]:
        """Use the fast engine. Its last parameter is always an SD, which is held at zero and then
        dropped if the model has no participant intercepts."""
        person = self.ratings.codes("participant")[self.rows]
        likelihood = Likelihood(self.level, self.cell, person, len(self.cells))
        thresholds = np.eye(likelihood.thresholds)
        if self.effects:
            basis = block_diag(thresholds, cells, np.eye(1))
            if start is not None:
                start = self._start_from(start, slice(None), sds=[-1])
            return maximise(likelihood, basis, start), basis
        basis = block_diag(thresholds, cells, np.zeros((1, 0)))
        if start is not None:
            start = np.append(self._start_from(start, slice(None), sds=[]), 0.0)
        maximum = maximise(likelihood, basis, start)
        return replace(maximum, parameters=maximum.parameters[:-1]), basis[:-1]

    def largest_sds(self, parameters: Floats) -> list[float]:
        """Give a bound on each random term's SD, in whichever direction that is largest."""
        by_term = split_parameters(self.effects, parameters)
        return [float(np.linalg.norm(values)) for values in by_term]

    def trusts(self, maximum: Maximum) -> bool:
        """Whether the fit converged, with no SD so large that its errors would be wrong."""
        return maximum.converged and max([0, *self.largest_sds(maximum.parameters)]) <= LARGEST_SD

    def _start_from(
        self, fitted: Floats, steps: Indices | slice, sds: Indices | list[int]
    ) -> Floats:
        """Turn fitted parameters into a start for a related model, whose cell means average zero.

        `steps` picks the thresholds, and `sds` are the positions of the standard deviations.
        """
        ends = np.cumsum([len(self.used_levels) - 1, len(self.cells)])
        thresholds, means, rest = np.split(fitted, ends)
        shift = means.mean()
        start = np.concatenate([thresholds[steps] - shift, means - shift, rest])
        # The gradient of an SD is zero at zero, wherever the peak is, so start away from there.
        start[sds] = np.copysign(np.maximum(np.abs(start[sds]), 0.2), start[sds])
        return start

    @cached_property
    def _mixed(self) -> MixedLikelihood:
        return self.mixed()


def _no_effect_of(covariate: str, cause: str) -> InputError:
    return InputError(
        f"The covariate {quoted([covariate])} {cause} in these ratings, so its own effect cannot "
        "be found. Leave it out."
    )
