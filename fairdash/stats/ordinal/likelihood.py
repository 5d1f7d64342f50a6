"""A model's likelihood in some ratings, maximised by whichever engine suits it.

`laplace.py` is the fast engine for participant intercepts alone. `mixed.py` takes any model.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from fairdash.ratings.structure import renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.few_ratings import has_few_ratings_each
from fairdash.stats.models.problem import Maximum, MixedProblem
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.laplace import Likelihood, maximise
from fairdash.stats.ordinal.mixed import MixedLikelihood
from fairdash.stats.ordinal.optimizer import ascend


class Problem(MixedProblem):
    """One ordinal model, and the `rows` of the ratings that it is fitted to.

    Its parameters are, in order: the thresholds, the means of `cells`, the `slopes`, and the
    parameters of each random term.
    """

    # Beyond this, people hardly ever change their answer, and Laplace's errors are too small.
    largest_sd = 10.0

    def __init__(
        self,
        ratings: Ratings,
        model: ModelSpec,
        cell: Indices,
        rows: Indices,
        more_columns: Sequence[Floats] = (),
    ) -> None:
        super().__init__(ratings, model, cell, rows)
        self._every_cell = cell
        self._more_columns = more_columns
        rating = ratings.frame["rating"].to_numpy(dtype=np.intp)
        self.used_levels, self.level = renumbered(rating[rows])
        self.uses_quadrature = PEOPLE in model.random and has_few_ratings_each(ratings, rows)

    @property
    def fixed_columns(self) -> int:
        return super().fixed_columns + len(self.used_levels)

    def fit(self) -> Maximum:
        """The first cell's mean is held at zero, as the thresholds can take up any shift. So the
        information is over all the parameters but that one."""
        return self.maximise(np.eye(len(self.cells))[:, 1:], measure=True)

    def with_columns(self, columns: Floats) -> "Problem":
        """The same problem, with a further slope for each row of `columns`."""
        return Problem(self.ratings, self.model, self._every_cell, self.rows, list(columns))

    def with_every_row(self) -> "Problem":
        """The same model of all the ratings. It keeps this problem's way of integrating, so that
        their likelihoods can be compared."""
        whole = Problem(self.ratings, self.model, self._every_cell, np.arange(len(self.ratings)))
        whole.uses_quadrature = self.uses_quadrature
        return whole

    def mixed(self, sets: Indices | None = None) -> MixedLikelihood:
        """Build the general engine's likelihood. `sets` is as in `maximise`."""
        return MixedLikelihood(
            self.level,
            self.cell,
            np.vstack([self.covariates, *self._more_columns]),
            self.effects,
            self.layout,
            sets,
            self.uses_quadrature,
        )

    def maximise(
        self,
        cells: Floats,
        without: Sequence[int] = (),
        start: Floats | None = None,
        *,
        sets: Indices | None = None,
        measure: bool = False,
    ) -> Maximum:
        """Find the maximum of this model, or of a smaller one.

        The columns of `cells` are orthonormal, and span the means that are allowed. `without`
        numbers the slopes to leave out. `start` holds the parameters of a related fit. With `sets`,
        each set of ratings has thresholds of its own. `measure` asks for the information matrix.
        """
        if self.model.is_plain and sets is None and not self.uses_quadrature:
            return self._maximise_plain(cells, start)
        likelihood = self._mixed if sets is None else self.mixed(sets)
        slopes = np.delete(
            np.eye(len(self.slopes) + len(self._more_columns)), list(without), axis=1
        )
        random = np.eye(likelihood.size - likelihood.fixed)
        basis = block_diag(np.eye(likelihood.thresholds), cells, slopes, random)
        if start is None:
            start = likelihood.starting_values()
        else:
            start = self._start_from(start, likelihood.steps, likelihood.on_diagonal)
        return ascend(likelihood, basis, start, measure)

    def _maximise_plain(self, cells: Floats, start: Floats | None) -> Maximum:
        """Use the fast engine. Its last parameter is always an SD, which is held at zero and then
        dropped if the model has no participant intercepts."""
        person = self.ratings.codes("participant")[self.rows]
        likelihood = Likelihood(self.level, self.cell, person, len(self.cells))
        thresholds = np.eye(likelihood.thresholds)
        if self.effects:
            basis = block_diag(thresholds, cells, np.eye(1))
            if start is not None:
                start = self._start_from(start, slice(None), sds=[-1])
            return maximise(likelihood, basis, start)
        basis = block_diag(thresholds, cells, np.zeros((1, 0)))
        if start is not None:
            start = np.append(self._start_from(start, slice(None), sds=[]), 0.0)
        maximum = maximise(likelihood, basis, start)
        return replace(maximum, parameters=maximum.parameters[:-1])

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
