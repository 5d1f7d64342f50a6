"""Laplace's approximation, and its exact gradient, for any random terms and covariates.

A rating's latent score is eta = cell mean + covariates · slopes + loadings · u, where u holds every
random effect as a standard normal, and the loadings are the terms' values times their Cholesky
factors. A parameter vector is: thresholds, cell means, slopes, and the factors' lower triangles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash import progress
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.models.block_matrix import Curvature, Layout
from fairdash.stats.models.random_effects import Effects
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.ordinal.quadrature import Correction

# The logistic's curvature grows by at most e^x over a distance x, so such a step is always uphill.
_LONGEST_MOVE = 1.7
_SIGNS = np.array([[1.0], [-1.0]])


@dataclass(frozen=True, eq=False)
class Mode:
    """The most likely random effects at one parameter vector."""

    parameters: Floats
    effects: Floats
    loadings: Floats
    latent: Floats
    margins: Floats  # from each rating's latent score to the threshold above it, and that below
    below: Floats  # the logistic of those
    curvature: Curvature
    correction: Correction | None  # by quadrature


class MixedLikelihood:
    """The approximate log-likelihood of a cumulative logit model with any random terms.

    `level` and `cell` number each rating's answer and cell from 0. `covariates` has a row for each
    covariate. With `sets`, each set of ratings has its own thresholds. With `quadrature`, the
    participants' intercepts are integrated by quadrature instead of Laplace's approximation.
    """

    def __init__(
        self,
        level: Indices,
        cell: Indices,
        covariates: Floats,
        terms: Sequence[Effects],
        layout: Layout,
        sets: Indices | None = None,
        quadrature: bool = False,
    ) -> None:
        self._set_up_thresholds(level, sets)
        self.cells = int(cell.max()) + 1
        self.fixed = self.thresholds + self.cells + len(covariates)  # the parameters not random
        self._cell = cell
        self._covariates = covariates
        self._layout = layout
        self._index = layout.index

        # All the terms' effects are stacked, so their Cholesky factors make one block diagonal.
        whitened = [term.whitening @ term.values for term in terms]
        self._values = np.vstack([np.zeros((0, len(cell))), *whitened])
        term_of_effect = np.repeat(np.arange(len(terms)), [len(term.names) for term in terms])
        self._lower = np.nonzero(np.tril(term_of_effect[:, None] == term_of_effect))
        self.size = self.fixed + len(self._lower[0])

        self._person: Indices | None = None
        if quadrature:
            position = [effects.term for effects in terms].index(PEOPLE)
            self._person = terms[position].group
            self._person_sd = self.fixed + sum(effects.parameters for effects in terms[:position])

    def _set_up_thresholds(self, level: Indices, sets: Indices | None) -> None:
        """Number the thresholds, and find the two that each rating lies between.

        A category is an answer that was given within one set. A threshold lies between each two
        neighbouring categories of the same set.
        """
        points = int(level.max()) + 1
        categories, category, counts = np.unique(
            level if sets is None else sets * points + level,
            return_inverse=True,
            return_counts=True,
        )
        set_of = categories // points
        has_upper = np.append(set_of[1:] == set_of[:-1], False)
        has_lower = np.append(False, has_upper[:-1])
        self.thresholds = int(has_upper.sum())
        self.steps = categories[has_upper] % points  # the level just under each threshold
        upper = has_upper.cumsum() - 1
        # Two more places hold the infinite thresholds at the ends.
        self._bounds = np.array(
            [
                np.where(has_upper, upper, self.thresholds),
                np.where(has_lower, upper - has_upper, self.thresholds + 1),
            ]
        )[:, category]
        is_inner = has_upper & has_lower
        self._gap_tops = upper[is_inner]
        self._gap_counts = counts[is_inner]
        running = counts.cumsum()
        before_set = (running - counts)[np.searchsorted(set_of, set_of)]
        set_sizes = np.bincount(set_of, counts)[set_of]
        self._share_below = ((running - before_set) / set_sizes)[has_upper]

    @cached_property
    def on_diagonal(self) -> Indices:
        """The positions of the Cholesky factors' diagonals, which act as standard deviations."""
        return self.fixed + np.flatnonzero(np.equal(*self._lower))

    def starting_values(self) -> Floats:
        start = np.zeros(self.size)
        start[: self.thresholds] = 1.4 * np.log(self._share_below / (1 - self._share_below))
        start[self.on_diagonal] = 0.8
        return start

    def allows(self, parameters: Floats) -> bool:
        """Whether the thresholds are in order."""
        return bool((self._gaps(parameters) > 0).all())

    def mode(
        self,
        parameters: Floats,
        near: Mode | None = None,
        within: float = 1e-6,
        detail: str = "estimating the random effects",
    ) -> Mode:
        """Find the most likely random effects by Newton's method, reporting `detail` as progress.

        The search starts from the mode that is `near`, and its first step borrows that mode's
        curvature. It ends when no latent score would move by as much as `within`.
        """
        factor = np.zeros((len(self._values),) * 2)
        factor[self._lower] = parameters[self.fixed :]
        loadings = factor.T @ self._values
        means = parameters[self.thresholds : self.fixed]
        effects = near.effects if near else np.zeros(self._layout.effects)
        latent = self._to_ratings(loadings, effects)
        latent += means[self._cell] + means[self.cells :] @ self._covariates
        bounds = np.append(parameters[: self.thresholds], [1e3, -1e3])[self._bounds]
        below = np.empty_like(bounds)
        for attempt in range(100):
            progress.report(detail)
            # Inside this loop `below` holds tanh(x / 2), which is twice the logistic of x, less 1.
            # It is filled in place, as allocating large arrays takes longer than filling them.
            np.subtract(bounds, latent, out=below)
            below *= 0.5
            np.tanh(below, out=below)
            score = 0.5 * (below[0] + below[1])
            is_borrowed = near is not None and attempt == 0
            if near and is_borrowed:
                curvature = near.curvature
            else:
                weight = 0.5 - 0.25 * np.einsum("sn,sn->n", below, below)
                curvature = Curvature(self._layout, loadings, weight)
            step = curvature.solve(self._to_effects(loadings * score) - effects)
            move = self._to_ratings(loadings, step)
            longest = np.abs(move).max()
            if longest < within and not is_borrowed:
                break
            share = _LONGEST_MOVE / max(longest, _LONGEST_MOVE)
            effects = effects + share * step
            latent += share * move
        below += 1
        below *= 0.5
        bounds -= latent
        correction = None
        if self._person is not None:
            correction = Correction(below, self._person, parameters[self._person_sd])
        return Mode(parameters, effects, loadings, latent, bounds, below, curvature, correction)

    def log_likelihood(self, mode: Mode) -> float:
        """Add the ratings' log chances at the mode, the effects' log density, and Laplace's term.

        Each rating's chance is factored as `laplace.py` describes.
        """
        return float(
            np.minimum(_SIGNS * mode.margins, 0).sum()
            + np.log(np.maximum(mode.below, 1 - mode.below)).sum()
            + self._gap_counts @ np.log(-np.expm1(-self._gaps(mode.parameters)))
            - 0.5 * (mode.effects @ mode.effects + mode.curvature.log_determinant)
            + (mode.correction.value if mode.correction else 0)
        )

    def gradient(self, mode: Mode) -> Floats:
        """The exact gradient. One more solve allows for the mode moving with the parameters.

        Each `by_x` is the derivative of the log-likelihood with respect to x.
        """
        below, loadings = mode.below, mode.loadings
        density = below * (1 - below)
        covariance = mode.curvature.inverse_times(mode.loadings)
        # Each margin changes the log-determinant directly, and also by shifting the mode.
        determinant_slope = density * (0.5 - below) * (covariance * loadings).sum(axis=0)
        by_sd = np.zeros(self.size)
        if mode.correction:
            corrected, by_sd[self._person_sd] = mode.correction.gradient()
            determinant_slope -= corrected
        shift = mode.curvature.solve(
            self._to_effects(loadings * (determinant_slope[0] + determinant_slope[1]))
        )
        by_margin = density * self._to_ratings(loadings, shift) - determinant_slope - below
        by_margin[0] += 1
        by_latent = -(by_margin[0] + by_margin[1])
        by_loading = (
            by_latent * mode.effects[self._index]
            + (below[0] + below[1] - 1) * shift[self._index]
            - (density[0] + density[1]) * covariance
        )
        by_threshold = self._sum_by_threshold(by_margin)
        by_gap = self._gap_counts * self._gap_odds(mode.parameters)
        by_threshold[self._gap_tops] += by_gap
        by_threshold[self._gap_tops - 1] -= by_gap
        gradient: Floats = by_sd + np.concatenate(
            [
                by_threshold,
                sum_by(self._cell, by_latent, self.cells),
                self._covariates @ by_latent,
                (self._values @ by_loading.T)[self._lower],
            ]
        )
        return gradient

    def rough_information(self, mode: Mode, gradient: Floats) -> Floats:
        """Approximate minus the Hessian, at a small part of its cost, to start the optimiser.

        It is the information of the working linear mixed model. The variances get the "average
        information" of Gilmour, Thompson and Cullis (1995).
        """
        density = mode.below * (1 - mode.below)
        row, column = self._lower
        scores = self._to_effects(self._values * (mode.below[0] + mode.below[1] - 1))[self._index]
        working_variates = (
            self._values[row] * mode.effects[self._index[column]]
            + mode.loadings[column] * scores[row]
        )
        dense = np.vstack([self._covariates, np.sqrt(0.5) * working_variates])

        information = self._information_given_effects(mode, density, dense)
        # The random effects are not known, which takes some of that information away.
        with_effects = self._cross_products(
            self._index, mode.loadings, self._layout.effects, density, dense
        )
        information -= with_effects.T @ mode.curvature.solve(with_effects)
        information[: self.fixed, self.fixed :] = information[self.fixed :, : self.fixed] = 0

        # Near an SD of zero, that information vanishes. This is the curvature of a peak there.
        diagonal = self.on_diagonal
        sds = mode.parameters[diagonal]
        may_reach_zero = (gradient[diagonal] * sds < 0) | (np.abs(sds) < 0.2)
        curvature = np.abs(gradient[diagonal] * sds) / (sds**2 + 1e-12)
        information[diagonal, diagonal] += np.where(may_reach_zero, curvature, 0)
        # No variance should crowd out the others' steps by asking for a step of more than 1.
        random = np.arange(self.fixed, self.size)
        information[random, random] = np.maximum(
            information[random, random], np.abs(gradient[random])
        )
        return information

    def _information_given_effects(self, mode: Mode, density: Floats, dense: Floats) -> Floats:
        """The information if the random effects were known. `dense` has a row of values for each
        parameter after the cell means."""
        thresholds = slice(0, self.thresholds)
        cells = slice(self.thresholds, self.thresholds + self.cells)
        rest = slice(cells.stop, self.size)
        weight = density[0] + density[1]

        information = np.zeros((self.size, self.size))
        information[cells] = self._cross_products(
            self._cell[None], np.ones((1, len(weight))), self.cells, density, dense
        )
        for parameter, values in enumerate(dense, rest.start):
            information[parameter, thresholds] = -self._sum_by_threshold(density * values)
        information[rest, rest] = (dense * weight) @ dense.T
        information[rest, cells] = information[cells, rest].T
        information[thresholds] = information[:, thresholds].T

        odds = self._gap_odds(mode.parameters)
        identity = np.eye(self.thresholds)
        gaps = identity[self._gap_tops] - identity[self._gap_tops - 1]
        information[thresholds, thresholds] = (
            np.diag(self._sum_by_threshold(density))
            + (gaps.T * (self._gap_counts * odds * (1 + odds))) @ gaps
        )
        return information

    def _cross_products(
        self, index: Indices, values: Floats, columns: int, density: Floats, dense: Floats
    ) -> Floats:
        """Give the weighted products of a sparse matrix's columns with each parameter's column.

        Each rating has its `values` in the columns that `index` names.
        """
        products = np.empty((columns, self.size))
        bounds = self.thresholds + 2
        products[:, : self.thresholds] = -sum_by(
            (index[:, None] * bounds + self._bounds).ravel(),
            (values[:, None] * density).ravel(),
            columns * bounds,
        ).reshape(columns, bounds)[:, :-2]
        weighted = values * (density[0] + density[1])
        first_dense = self.thresholds + self.cells
        products[:, self.thresholds : first_dense] = sum_by(
            (index * self.cells + self._cell).ravel(), weighted.ravel(), columns * self.cells
        ).reshape(columns, self.cells)
        for parameter, numbers in enumerate(dense, first_dense):
            products[:, parameter] = sum_by(index.ravel(), (weighted * numbers).ravel(), columns)
        return products

    def _sum_by_threshold(self, by_margin: Floats) -> Floats:
        """Add up a value of each rating's two margins, for each finite threshold."""
        return sum_by(self._bounds.ravel(), by_margin.ravel(), self.thresholds + 2)[:-2]

    def uncertainty(self, mode: Mode) -> Floats:
        """The variance of each rating's latent score, given the ratings and the parameters."""
        return np.asarray((mode.curvature.inverse_times(mode.loadings) * mode.loadings).sum(axis=0))

    def _to_ratings(self, loadings: Floats, effects: Floats) -> Floats:
        """Multiply by the random effects' design matrix Z, giving a value for each rating."""
        return np.asarray(np.einsum("in,in->n", loadings, effects[self._index]))

    def _to_effects(self, values: Floats) -> Floats:
        """Add up the ratings' values for each random effect, as a product with Zᵀ does."""
        return sum_by(self._index.ravel(), values.ravel(), self._layout.effects)

    def _gaps(self, parameters: Floats) -> Floats:
        """The width of each category that lies between two thresholds."""
        return np.asarray(parameters[self._gap_tops] - parameters[self._gap_tops - 1])

    def _gap_odds(self, parameters: Floats) -> Floats:
        gaps = self._gaps(parameters)
        return np.asarray(np.exp(-gaps) / -np.expm1(-gaps))
