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
from numpy.typing import NDArray
from scipy.special import expit

from fairdash import progress

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_STEPS = 100
_GAIN_AT_CONVERGENCE = 1e-9
_LONGEST_STEP = 4.0
# Ratings. The allocator gives larger arrays back to the system, and pays to fetch them again.
_BATCH = 6_000


@dataclass(frozen=True)
class Point:
    """The likelihood at one parameter vector."""

    parameters: Floats
    log_likelihood: float
    intercepts: Sequence[Floats]  # by batch: each participant's most likely sd * u
    below: Sequence[Floats]  # by batch: each trial's chance of falling at or below its threshold


@dataclass(frozen=True)
class Maximum:
    parameters: Floats
    log_likelihood: float
    information: Floats  # minus the Hessian, over the free parameters
    converged: bool


class Likelihood:
    """The Laplace approximation for ratings, cells and people that are numbered from 0."""

    def __init__(self, level: Indices, cell: Indices, person: Indices, cells: int) -> None:
        self.counts = np.bincount(level)
        self.thresholds = len(self.counts) - 1
        self.size = self.thresholds + cells + 1
        order = np.argsort(person, kind="stable")
        starts = np.unique(np.searchsorted(person[order], person[order[::_BATCH]]))
        self._batches = [
            _People(level[rows], cell[rows], person[rows] - person[rows[0]], self)
            for rows in np.split(order, starts[1:])
        ]

    def starting_values(self) -> Floats:
        share_below = np.cumsum(self.counts)[:-1] / self.counts.sum()
        start = np.zeros(self.size)
        start[: self.thresholds] = 1.4 * np.log(share_below / (1 - share_below))
        start[-1] = 1.0
        return start

    def at(self, parameters: Floats, near: Point | None = None) -> Point:
        """Evaluate, looking for the participants' intercepts from those at a point nearby."""
        gaps = np.diff(parameters[: self.thresholds])
        if (gaps <= 0).any():
            return Point(parameters, -np.inf, [], [])
        guesses = near.intercepts if near else [np.zeros(batch.people) for batch in self._batches]
        parts, intercepts, below = zip(
            *(b.at(parameters, guess) for b, guess in zip(self._batches, guesses, strict=True)),
            strict=True,
        )
        log_likelihood = sum(parts) + self.counts[1:-1] @ np.log(-np.expm1(-gaps))
        return Point(parameters, float(log_likelihood), intercepts, below)

    def derivatives(self, point: Point) -> tuple[Floats, Floats]:
        """The gradient and Hessian, allowing for the intercepts moving with the parameters."""
        difference = np.diff(np.eye(self.thresholds, self.size), axis=0)
        gaps = difference @ point.parameters
        odds = np.exp(-gaps) / -np.expm1(-gaps)
        gradient = (self.counts[1:-1] * odds) @ difference
        hessian = -(difference.T * (self.counts[1:-1] * odds * (1 + odds))) @ difference
        for batch, below in zip(self._batches, point.below, strict=True):
            own_gradient, own_hessian = batch.derivatives(point.parameters[-1], below)
            gradient += own_gradient
            hessian += own_hessian
        return gradient, hessian


class _People:
    """What a batch of whole participants adds to the likelihood."""

    def __init__(self, level: Indices, cell: Indices, person: Indices, whole: Likelihood) -> None:
        self.people, self.size = int(person.max()) + 1, whole.size
        has_ceiling, has_floor = level < whole.thresholds, level > 0
        self._threshold = np.concatenate([level[has_ceiling], level[has_floor] - 1])
        self._cell = np.concatenate([cell[has_ceiling], cell[has_floor]]) + whole.thresholds
        self._person = np.concatenate([person[has_ceiling], person[has_floor]])
        self._outcome = np.repeat([1.0, 0.0], [has_ceiling.sum(), has_floor.sum()])
        self._person_threshold = self._person * self.size + self._threshold
        self._person_cell = self._person * self.size + self._cell
        self._threshold_cell = self._threshold * self.size + self._cell

    def at(self, parameters: Floats, intercepts: Floats) -> tuple[float, Floats, Floats]:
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
        reach = np.full(self.people, 2.0)
        step = np.zeros(self.people)
        for _ in range(200):
            below = expit(offset - intercepts[self._person])
            residual = self._sum(self._outcome - below)
            curvature = 1 + variance * self._sum(below * (1 - below))
            proposed = -(intercepts + variance * residual) / curvature
            if np.abs(proposed).max() < 1e-9:
                break
            # Newton can swing from side to side for ever where the logistic is flat.
            reach = np.where(proposed * step < 0, reach / 2, reach)
            step = np.minimum(np.maximum(proposed, -reach), reach)
            intercepts = intercepts + step
        return intercepts, below, curvature

    def derivatives(self, sd: float, below: Floats) -> tuple[Floats, Floats]:
        variance = sd**2
        # The logistic density and its first two derivatives.
        density = below * (1 - below)
        slope = density * (1 - 2 * below)
        bend = density * (1 - 6 * density)

        # For each person; `d_x` holds the derivatives of x, a column a parameter.
        residual, weight, skew = (self._sum(x) for x in (self._outcome - below, density, slope))
        curvature = 1 + variance * weight
        loading = self._by_parameter(density)
        d_intercept = loading * (variance / curvature)[:, None]
        d_intercept[:, -1] = -2 * sd * residual / curvature
        d_residual = weight[:, None] * d_intercept - loading
        d_weight = self._by_parameter(slope) - skew[:, None] * d_intercept
        d_log_curvature = d_weight * (variance / curvature)[:, None]
        d_log_curvature[:, -1] += 2 * sd * weight / curvature

        gradient = self._total(self._outcome - below) - 0.5 * d_log_curvature.sum(axis=0)
        gradient[-1] += sd * residual @ residual

        # `pull` is how a second-order change in an intercept reaches the log-determinant.
        shrink = variance / curvature
        pull = 0.5 * shrink * skew / curvature
        second_order = (variance * pull)[self._person] * slope - 0.5 * shrink[self._person] * bend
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
        half[-1] -= 2 * sd * pull @ d_residual
        hessian: Floats = half + half.T + self._cross_products(second_order - density)
        hessian[-1, -1] += (
            residual**2 * (1 - 4 * shrink * weight) - weight / curvature - 2 * pull * residual
        ).sum()
        return gradient, hessian

    # A trial's row of the design is +1 at its threshold and -1 at its cell. These four sum over
    # trials without building that matrix.

    def _sum(self, values: Floats) -> Floats:
        return tally(self._person, values, self.people)

    def _total(self, values: Floats) -> Floats:
        return tally(self._threshold, values, self.size) - tally(self._cell, values, self.size)

    def _by_parameter(self, values: Floats) -> Floats:
        length = self.people * self.size
        sums = tally(self._person_threshold, values, length)
        sums -= tally(self._person_cell, values, length)
        return sums.reshape(self.people, self.size)

    def _cross_products(self, values: Floats) -> Floats:
        pairs = tally(self._threshold_cell, values, self.size**2).reshape(self.size, self.size)
        pairs = pairs + pairs.T
        products: Floats = np.diag(pairs.sum(axis=0)) - pairs
        return products


def tally(index: Indices, values: Floats, length: int) -> Floats:
    return np.asarray(np.bincount(index, values, length), dtype=np.float64)


def maximise(likelihood: Likelihood, basis: Floats, start: Floats | None = None) -> Maximum:
    """Newton's method over the span of `basis`, whose columns are orthonormal."""
    start = likelihood.starting_values() if start is None else start
    point = likelihood.at(basis @ (basis.T @ start))
    for count in range(1, MAX_STEPS + 1):
        progress.report(f"step {count}")
        gradient, hessian = likelihood.derivatives(point)
        gradient, information = basis.T @ gradient, -basis.T @ hessian @ basis
        values, vectors = np.linalg.eigh(information)
        # Taking absolute curvatures keeps the step uphill where the surface is not concave.
        step = vectors @ (vectors.T @ gradient / np.maximum(np.abs(values), 1e-10))
        gain = gradient @ step
        if gain < _GAIN_AT_CONVERGENCE:
            if values[0] > -1e-6:
                return Maximum(point.parameters, point.log_likelihood, information, converged=True)
            step = vectors[:, 0]  # a saddle, as sd = 0 is when people do differ
        higher = _uphill(likelihood, point, basis @ step)
        if higher is None:
            return Maximum(
                point.parameters,
                point.log_likelihood,
                information,
                converged=gain < 1e-5 and values[0] > -1e-6,
            )
        point = higher
    return Maximum(point.parameters, point.log_likelihood, information, converged=False)


def _uphill(likelihood: Likelihood, point: Point, step: Floats) -> Point | None:
    step = step * min(1.0, _LONGEST_STEP / np.abs(step).max())
    for _ in range(25):
        trial = likelihood.at(point.parameters + step, point)
        if trial.log_likelihood > point.log_likelihood:
            return trial
        step = step / 2
    return None
