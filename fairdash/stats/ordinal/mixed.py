"""Laplace's approximation, and its exact gradient, for any random terms and covariates.

A rating's latent score is eta = cell mean + covariates · slopes + loadings · u, where u holds every
random effect as a standard normal, and the loadings are the terms' values times their Cholesky
factors. A parameter vector is: thresholds, cell means, slopes, and the factors' lower triangles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.stats.models.block_matrix import Curvature, Layout
from fairdash.stats.models.random_effects import Effects
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.ordinal.laplace import Floats, Indices, tally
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
    """`covariates` has a row for each. With `sets`, each set of ratings has its own thresholds.

    With `quadrature`, the participants' intercepts are integrated by that, and not by Laplace.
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
        points = int(level.max()) + 1
        kinds, kind, counts = np.unique(
            level if sets is None else sets * points + level, False, True, True
        )
        home = kinds // points
        has_upper = np.append(home[1:] == home[:-1], False)
        has_lower = np.append(False, has_upper[:-1])
        self.thresholds = int(has_upper.sum())
        self.steps = kinds[has_upper] % points  # the level just under each threshold
        upper = has_upper.cumsum() - 1
        # Two more places hold the infinite thresholds at the ends.
        self._bounds = np.array(
            [
                np.where(has_upper, upper, self.thresholds),
                np.where(has_lower, upper - has_upper, self.thresholds + 1),
            ]
        )[:, kind]
        self._gap_tops, self._gap_counts = (x[has_upper & has_lower] for x in (upper, counts))
        running = counts.cumsum()
        before = (running - counts)[np.searchsorted(home, home)]
        self._share_below = ((running - before) / np.bincount(home, counts)[home])[has_upper]

        self.cells, self._cell, self._covariates = int(cell.max()) + 1, cell, covariates
        self.fixed = self.thresholds + self.cells + len(covariates)
        self._layout, self._index = layout, layout.index
        whitened = [term.whitening @ term.values for term in terms]
        self._values = np.vstack([np.zeros((0, len(cell))), *whitened])
        owner = np.repeat(np.arange(len(terms)), [len(term.names) for term in terms])
        self._lower = np.nonzero(np.tril(owner[:, None] == owner))
        self.size = self.fixed + len(self._lower[0])
        self._person: Indices | None = None
        if quadrature:
            at = [effects.term for effects in terms].index(PEOPLE)
            self._person = terms[at].group
            self._person_sd = self.fixed + sum(effects.parameters for effects in terms[:at])

    @cached_property
    def on_diagonal(self) -> Indices:
        """The parameters that are like standard deviations."""
        return self.fixed + np.flatnonzero(np.equal(*self._lower))

    def starting_values(self) -> Floats:
        start = np.zeros(self.size)
        start[: self.thresholds] = 1.4 * np.log(self._share_below / (1 - self._share_below))
        start[self.on_diagonal] = 0.8
        return start

    def allows(self, parameters: Floats) -> bool:
        return bool((self._gaps(parameters) > 0).all())

    def mode(self, parameters: Floats, near: Mode | None = None, within: float = 1e-6) -> Mode:
        """By Newton's method. The first step borrows the curvature of a mode that is near."""
        factor = np.zeros((len(self._values),) * 2)
        factor[self._lower] = parameters[self.fixed :]
        loadings = factor.T @ self._values
        means = parameters[self.thresholds : self.fixed]
        effects = near.effects if near else np.zeros(self._layout.effects)
        latent = self._reach(loadings, effects)
        latent += means[self._cell] + means[self.cells :] @ self._covariates
        bounds = np.append(parameters[: self.thresholds], [1e3, -1e3])[self._bounds]
        below = np.empty_like(bounds)
        for attempt in range(100):
            # The logistic, in place: fetching large arrays afresh takes longer than filling them.
            np.subtract(bounds, latent, out=below)
            below *= 0.5
            np.tanh(below, out=below)
            score = 0.5 * (below[0] + below[1])
            if near and not attempt:
                curvature = near.curvature
            else:
                weight = 0.5 - 0.25 * np.einsum("sn,sn->n", below, below)
                curvature = Curvature(self._layout, loadings, weight)
            step = curvature.solve(self._gather(loadings * score) - effects)
            move = self._reach(loadings, step)
            if (longest := np.abs(move).max()) < within and (attempt or not near):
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
        return float(
            np.minimum(_SIGNS * mode.margins, 0).sum()
            + np.log(np.maximum(mode.below, 1 - mode.below)).sum()
            + self._gap_counts @ np.log(-np.expm1(-self._gaps(mode.parameters)))
            - 0.5 * (mode.effects @ mode.effects + mode.curvature.log_determinant)
            + (mode.correction.value if mode.correction else 0)
        )

    def gradient(self, mode: Mode) -> Floats:
        """It allows for the mode moving with the parameters, by one more solve."""
        below, loadings = mode.below, mode.loadings
        density = below * (1 - below)
        spread = mode.curvature.spread(mode.loadings)
        # How the log-determinant feels each margin, and what that does through the effects.
        bend = density * (0.5 - below) * (spread * loadings).sum(axis=0)
        by_sd = np.zeros(self.size)
        if mode.correction:
            corrected, by_sd[self._person_sd] = mode.correction.gradient()
            bend -= corrected
        shift = mode.curvature.solve(self._gather(loadings * (bend[0] + bend[1])))
        by_margin = density * self._reach(loadings, shift) - bend - below
        by_margin[0] += 1
        by_latent = -(by_margin[0] + by_margin[1])
        by_loading = (
            by_latent * mode.effects[self._index]
            + (below[0] + below[1] - 1) * shift[self._index]
            - (density[0] + density[1]) * spread
        )
        by_threshold = tally(self._bounds.ravel(), by_margin.ravel(), self.thresholds + 2)
        by_gap = self._gap_counts * self._gap_odds(mode.parameters)
        by_threshold[self._gap_tops] += by_gap
        by_threshold[self._gap_tops - 1] -= by_gap
        gradient: Floats = by_sd + np.concatenate(
            [
                by_threshold[:-2],
                tally(self._cell, by_latent, self.cells),
                self._covariates @ by_latent,
                (self._values @ by_loading.T)[self._lower],
            ]
        )
        return gradient

    def rough_information(self, mode: Mode, gradient: Floats) -> Floats:
        """Near minus the Hessian, and far cheaper: that of the working linear mixed model, with
        the average information for the variances."""
        density = mode.below * (1 - mode.below)
        weight, index, effects = density[0] + density[1], self._index, self._layout.effects
        row, column = self._lower
        scores = self._gather(self._values * (mode.below[0] + mode.below[1] - 1))[index]
        working = (
            self._values[row] * mode.effects[index[column]] + mode.loadings[column] * scores[row]
        )
        dense = np.vstack([self._covariates, np.sqrt(0.5) * working])

        def across(rows: Indices, values: Floats, count: int) -> Floats:
            """Those rows' weighted products with the latent score's columns, less the margins'."""
            cuts, total = self.thresholds + 2, np.empty((count, self.size))
            total[:, : self.thresholds] = -tally(
                (rows[:, None] * cuts + self._bounds).ravel(),
                (values[:, None] * density).ravel(),
                count * cuts,
            ).reshape(count, cuts)[:, :-2]
            values, first = values * weight, self.thresholds + self.cells
            total[:, self.thresholds : first] = tally(
                (rows * self.cells + self._cell).ravel(), values.ravel(), count * self.cells
            ).reshape(count, self.cells)
            for at, numbers in enumerate(dense, first):
                total[:, at] = tally(rows.ravel(), (values * numbers).ravel(), count)
            return total

        first, information = self.thresholds + self.cells, np.zeros((self.size, self.size))
        information[self.thresholds : first] = across(
            self._cell[None], np.ones((1, len(weight))), self.cells
        )
        for at, numbers in enumerate(dense, first):
            information[at, : self.thresholds] = -tally(
                self._bounds.ravel(), (density * numbers).ravel(), self.thresholds + 2
            )[:-2]
        information[first:, first:] = (dense * weight) @ dense.T
        information[first:, self.thresholds : first] = information[
            self.thresholds : first, first:
        ].T
        information[: self.thresholds] = information[:, : self.thresholds].T
        odds, identity = self._gap_odds(mode.parameters), np.eye(self.thresholds)
        gaps = identity[self._gap_tops] - identity[self._gap_tops - 1]
        information[: self.thresholds, : self.thresholds] = (
            np.diag(tally(self._bounds.ravel(), density.ravel(), self.thresholds + 2)[:-2])
            + (gaps.T * (self._gap_counts * odds * (1 + odds))) @ gaps
        )
        shared = across(index, mode.loadings, effects)
        information -= shared.T @ mode.curvature.solve(shared)
        information[: self.fixed, self.fixed :] = information[self.fixed :, : self.fixed] = 0
        # Near an SD of zero, that information vanishes. This is the curvature of a peak there.
        sds, where = mode.parameters[self.on_diagonal], self.on_diagonal
        information[where, where] += (
            np.abs(gradient[where] * sds)
            / (sds**2 + 1e-12)
            * ((gradient[where] * sds < 0) | (np.abs(sds) < 0.2))
        )
        # No variance should crowd out the others' steps by asking for more than 1.
        spreads = np.arange(self.fixed, self.size)
        information[spreads, spreads] = np.maximum(
            information[spreads, spreads], np.abs(gradient[spreads])
        )
        return information

    def uncertainty(self, mode: Mode) -> Floats:
        """The variance of each rating's latent score, given the ratings and the parameters."""
        return np.asarray((mode.curvature.spread(mode.loadings) * mode.loadings).sum(axis=0))

    def _reach(self, loadings: Floats, effects: Floats) -> Floats:
        return np.asarray(np.einsum("in,in->n", loadings, effects[self._index]))

    def _gather(self, values: Floats) -> Floats:
        return tally(self._index.ravel(), values.ravel(), self._layout.effects)

    def _gaps(self, parameters: Floats) -> Floats:
        return np.asarray(parameters[self._gap_tops] - parameters[self._gap_tops - 1])

    def _gap_odds(self, parameters: Floats) -> Floats:
        gaps = self._gaps(parameters)
        return np.asarray(np.exp(-gaps) / -np.expm1(-gaps))
