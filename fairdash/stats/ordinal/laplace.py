"""Maximum likelihood for a cumulative logit model with an intercept for each participant.

The chance of rating k is F(t_k - eta) - F(t_(k-1) - eta), for the logistic F and
eta = cell mean + sd * u, where u is the participant's standard normal intercept. It factors into

    F(t_k - eta) * (1 - F(t_(k-1) - eta)) * (1 - exp(t_(k-1) - t_k)),

so a rating is two yes/no "trials" and a term in the thresholds alone. That makes the exact gradient
and Hessian of the Laplace approximation short enough to write out, and Newton's method needs only
a handful of steps. A parameter vector is: thresholds, cell means, sd.

`mixed.py` fits this model too, but more slowly and in more memory: see docs/performance.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fairdash import progress
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.models.problem import Maximum

MAX_STEPS = 100
_GAIN_AT_CONVERGENCE = 1e-9
_LONGEST_STEP = 4.0
# The ratings in a batch. Larger arrays are slower, as the allocator returns them to the system.
_BATCH = 6_000


@dataclass(frozen=True)
class Point:
    """The likelihood at one parameter vector."""

    parameters: Floats
    log_likelihood: float
    intercepts: Sequence[Floats]  # by batch: each participant's most likely sd * u
    below: Sequence[Floats]  # by batch: each trial's chance of falling at or below its threshold


class Likelihood:
    """The Laplace approximation for ratings, cells and people that are numbered from 0."""

    def __init__(self, level: Indices, cell: Indices, person: Indices, cells: int) -> None:
        self.counts = np.bincount(level)
        self.thresholds = len(self.counts) - 1
        self.size = self.thresholds + cells + 1
        order = np.argsort(person, kind="stable")
        starts = np.unique(np.searchsorted(person[order], person[order[::_BATCH]]))
        self._batches = [
            _Batch(level[rows], cell[rows], person[rows] - person[rows[0]], self)
            for rows in np.split(order, starts[1:])
        ]

    def starting_values(self) -> Floats:
        """Start with thresholds at the cumulative log odds, widened to allow for an SD of 1."""
        share_below = np.cumsum(self.counts)[:-1] / self.counts.sum()
        start = np.zeros(self.size)
        start[: self.thresholds] = 1.4 * np.log(share_below / (1 - share_below))
        start[-1] = 1.0
        return start

    def at(self, parameters: Floats, near: Point | None = None, detail: str = "step 1") -> Point:
        """Evaluate the likelihood, and report `detail` as progress at each batch.

        The search for the participants' intercepts starts from those of the point that is `near`.
        """
        gaps = np.diff(parameters[: self.thresholds])
        if (gaps <= 0).any():
            return Point(parameters, -np.inf, [], [])
        guesses = near.intercepts if near else [np.zeros(batch.people) for batch in self._batches]
        results = []
        for batch, guess in zip(self._batches, guesses, strict=True):
            progress.report(detail)
            results.append(batch.at(parameters, guess))
        parts, intercepts, below = zip(*results, strict=True)
        log_likelihood = sum(parts) + self.counts[1:-1] @ np.log(-np.expm1(-gaps))
        return Point(parameters, float(log_likelihood), intercepts, below)

    def derivatives(self, point: Point, detail: str = "step 1") -> tuple[Floats, Floats]:
        """The gradient and Hessian, allowing for the intercepts moving with the parameters."""
        difference = np.diff(np.eye(self.thresholds, self.size), axis=0)
        gaps = difference @ point.parameters
        odds = np.exp(-gaps) / -np.expm1(-gaps)
        gradient = (self.counts[1:-1] * odds) @ difference
        hessian = -(difference.T * (self.counts[1:-1] * odds * (1 + odds))) @ difference
        for batch, below in zip(self._batches, point.below, strict=True):
            progress.report(detail)
            batch_gradient, batch_hessian = batch.derivatives(point.parameters[-1], below)
            gradient += batch_gradient
            hessian += batch_hessian
        return gradient, hessian


class _Batch:
    """What a batch of whole participants adds to the likelihood."""

    def __init__(self, level: Indices, cell: Indices, person: Indices, whole: Likelihood) -> None:
        self.people = int(person.max()) + 1
        self.size = whole.size
        # A rating makes one trial at the threshold above it, and one at the threshold below it.
        has_ceiling = level < whole.thresholds
        has_floor = level > 0
        self._threshold = np.concatenate([level[has_ceiling], level[has_floor] - 1])
        self._cell = np.concatenate([cell[has_ceiling], cell[has_floor]]) + whole.thresholds
        self._person = np.concatenate([person[has_ceiling], person[has_floor]])
        self._outcome = np.repeat([1.0, 0.0], [has_ceiling.sum(), has_floor.sum()])
        self._person_threshold = self._person * self.size + self._threshold
        self._person_cell = self._person * self.size + self._cell
        self._threshold_cell = self._threshold * self.size + self._cell

    def at(self, parameters: Floats, intercepts: Floats) -> tuple[float, Floats, Floats]:
        """Return the log-likelihood, each person's most likely intercept, and each
        trial's chance."""
        variance = parameters[-1] ** 2
        offset = parameters[self._threshold] - parameters[self._cell]
        intercepts, below, curvature = self._modes(offset, variance, intercepts)
        margin = offset - intercepts[self._person]
        log_likelihood = (
            (self._outcome * margin - np.maximum(margin, 0)).sum()
            + np.log(np.maximum(below, 1 - below)).sum()
            - 0.5 * (intercepts @ intercepts / variance if variance > 1e-12 else 0)
            - 0.5 * np.log(curvature).sum()
        )
        return float(log_likelihood), intercepts, below

    def _modes(
        self, offset: Floats, variance: float, intercepts: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Newton's method on everyone's intercept at once."""
        longest_step = np.full(self.people, 2.0)
        step = np.zeros(self.people)
        for _ in range(200):
            below = expit(offset - intercepts[self._person])
            residual = self._sum(self._outcome - below)
            curvature = 1 + variance * self._sum(below * (1 - below))
            proposed = -(intercepts + variance * residual) / curvature
            if np.abs(proposed).max() < 1e-9:
                break
            # Newton can swing from side to side for ever where the logistic is flat.
            longest_step = np.where(proposed * step < 0, longest_step / 2, longest_step)
            step = np.minimum(np.maximum(proposed, -longest_step), longest_step)
            intercepts = intercepts + step
        return intercepts, below, curvature

    def derivatives(self, sd: float, below: Floats) -> tuple[Floats, Floats]:
        variance = sd**2
        # The logistic density and its first two derivatives.
        density = below * (1 - below)
        density_slope = density * (1 - 2 * below)
        density_curvature = density * (1 - 6 * density)

        # For each person; `d_x` holds the derivatives of x, a column a parameter.
        residual, weight, skew = (
            self._sum(x) for x in (self._outcome - below, density, density_slope)
        )
        curvature = 1 + variance * weight
        loading = self._by_parameter(density)
        d_intercept = loading * (variance / curvature)[:, None]
        d_intercept[:, -1] = -2 * sd * residual / curvature
        d_residual = weight[:, None] * d_intercept - loading
        d_weight = self._by_parameter(density_slope) - skew[:, None] * d_intercept
        d_log_curvature = d_weight * (variance / curvature)[:, None]
        d_log_curvature[:, -1] += 2 * sd * weight / curvature

        gradient = self._total(self._outcome - below) - 0.5 * d_log_curvature.sum(axis=0)
        gradient[-1] += sd * residual @ residual

        # A second-order change in an intercept reaches the log-determinant by `determinant_slope`.
        shrink = variance / curvature
        determinant_slope = 0.5 * shrink * skew / curvature
        through_the_mode = (variance * determinant_slope)[self._person] * density_slope
        through_the_curvature = 0.5 * shrink[self._person] * density_curvature
        second_order = through_the_mode - through_the_curvature
        # Half of the Hessian's off-diagonal terms; the transpose supplies the rest.
        half = (
            0.5 * (loading * shrink[:, None]).T @ loading
            + 0.25 * d_log_curvature.T @ d_log_curvature
            + (
                0.5 * self._sum(second_order)[:, None] * d_intercept
                - self._by_parameter(second_order)
            ).T
            @ d_intercept
        )
        half[-1] += d_intercept[:, -1] @ loading - sd * (d_weight.T @ (1 / curvature))
        half[-1] -= 2 * sd * determinant_slope @ d_residual
        hessian: Floats = half + half.T + self._cross_products(second_order - density)
        hessian[-1, -1] += (
            residual**2 * (1 - 4 * shrink * weight)
            - weight / curvature
            - 2 * determinant_slope * residual
        ).sum()
        return gradient, hessian

    # A trial's row of the design is +1 at its threshold and -1 at its cell. These four sum over
    # trials without building that matrix.

    def _sum(self, values: Floats) -> Floats:
        return sum_by(self._person, values, self.people)

    def _total(self, values: Floats) -> Floats:
        return sum_by(self._threshold, values, self.size) - sum_by(self._cell, values, self.size)

    def _by_parameter(self, values: Floats) -> Floats:
        length = self.people * self.size
        sums = sum_by(self._person_threshold, values, length)
        sums -= sum_by(self._person_cell, values, length)
        return sums.reshape(self.people, self.size)

    def _cross_products(self, values: Floats) -> Floats:
        pairs = sum_by(self._threshold_cell, values, self.size**2).reshape(self.size, self.size)
        pairs = pairs + pairs.T
        products: Floats = np.diag(pairs.sum(axis=0)) - pairs
        return products


def maximise(likelihood: Likelihood, basis: Floats, start: Floats | None = None) -> Maximum:
    """Maximise by Newton's method, over the span of `basis`, whose columns are orthonormal.

    It is written out for the same reasons as the optimiser in `optimizer.py`.
    """
    start = likelihood.starting_values() if start is None else start
    point = likelihood.at(basis @ (basis.T @ start))
    for count in range(1, MAX_STEPS + 1):
        detail = f"step {count}"
        gradient, hessian = likelihood.derivatives(point, detail)
        gradient = basis.T @ gradient
        information = -basis.T @ hessian @ basis
        values, vectors = np.linalg.eigh(information)
        # Taking absolute curvatures keeps the step uphill where the surface is not concave.
        step = vectors @ (vectors.T @ gradient / np.maximum(np.abs(values), 1e-10))
        gain = gradient @ step
        if gain < _GAIN_AT_CONVERGENCE:
            if values[0] > -1e-6:
                return Maximum(point.parameters, point.log_likelihood, information, converged=True)
            # This is a saddle, as sd = 0 is when people do differ, so step off it.
            step = vectors[:, 0]
        higher = _line_search(likelihood, point, basis @ step, detail)
        if higher is None:
            return Maximum(
                point.parameters,
                point.log_likelihood,
                information,
                converged=gain < 1e-5 and values[0] > -1e-6,
            )
        point = higher
    return Maximum(point.parameters, point.log_likelihood, information, converged=False)


def _line_search(likelihood: Likelihood, point: Point, step: Floats, detail: str) -> Point | None:
    """Halve the step until it leads uphill. Return None if it never does."""
    step = step * min(1.0, _LONGEST_STEP / np.abs(step).max())
    for _ in range(25):
        trial = likelihood.at(point.parameters + step, point, detail)
        if trial.log_likelihood > point.log_likelihood:
            return trial
        step = step / 2
    return None
