"""Maximises a `MixedLikelihood` by BFGS, and finds its Hessian by differences of the gradient.

scipy's `minimize` sees only a function of the parameters. This optimiser also starts each search
for the random effects from the last accepted one, asks for only as much accuracy as a step needs,
keeps the thresholds in order, and restarts from `rough_information` while far from the peak.
"""

from dataclasses import dataclass

import numpy as np

from fairdash import progress
from fairdash.stats.arrays import Floats
from fairdash.stats.models.problem import Maximum
from fairdash.stats.ordinal.mixed import MixedLikelihood, Mode

MAX_STEPS = 200
_GAIN_AT_CONVERGENCE = 1e-7
_FAR = 2.0  # a gain above which the surface changes faster than BFGS can learn it
_ROUGH_STEPS = 6
_LONGEST_STEP = 3.0
_RUNAWAY_SD = 30.0
_NUDGE = 1e-5
_NOISE = 1e-6  # A log-likelihood may be out by this much, because modes are not exact.
_SADDLE = -1e-2  # A curvature below this means a saddle, not a peak.


@dataclass(frozen=True, eq=False)
class _Point:
    mode: Mode
    log_likelihood: float
    gradient: Floats  # over all the parameters


def ascend(likelihood: MixedLikelihood, basis: Floats, start: Floats, measure: bool) -> Maximum:
    """Maximise over the span of `basis`, whose columns are orthonormal.

    `measure` asks for the Hessian too. If that shows a saddle, the search steps off it and goes on.
    """
    point = _evaluate(likelihood, likelihood.mode(basis @ (basis.T @ start), detail="step 1"))
    for _ in range(3):
        point, converged = _climb(likelihood, basis, point)
        if not (measure and converged):
            return Maximum(point.mode.parameters, point.log_likelihood, np.zeros((0, 0)), converged)
        information = _information(likelihood, basis, point.mode)
        values, vectors = np.linalg.eigh(information)
        is_peak = values[0] > _SADDLE
        gradient = basis.T @ point.gradient
        step = vectors @ (vectors.T @ gradient / np.maximum(values, -_SADDLE))
        if is_peak and gradient @ step < 1e-4:
            # One Newton step settles whether an SD is zero, or only small.
            parameters = point.mode.parameters + basis @ step
            return Maximum(parameters, point.log_likelihood, information, converged=True)
        step = basis @ (step if is_peak else vectors[:, 0])
        point = (
            _line_search(likelihood, point, step, "starting again")
            or _line_search(likelihood, point, -step, "starting again")
            or point
        )
    return Maximum(point.mode.parameters, point.log_likelihood, information, converged=False)


def _evaluate(likelihood: MixedLikelihood, mode: Mode) -> _Point:
    return _Point(mode, likelihood.log_likelihood(mode), likelihood.gradient(mode))


def _climb(likelihood: MixedLikelihood, basis: Floats, point: _Point) -> tuple[_Point, bool]:
    """Take BFGS steps (Nocedal and Wright 2006, chapter 6), and say whether they converged."""
    should_restart = True
    was_stuck = False
    for count in range(1, MAX_STEPS + 1):
        detail = f"step {count}"
        progress.report(detail)
        if should_restart:
            inverse = _rough_inverse(likelihood, basis, point)
        step = inverse @ point.gradient
        gain = point.gradient @ step
        if gain < _GAIN_AT_CONVERGENCE:
            return point, True

        higher = _line_search(likelihood, point, step, detail)
        if higher is None:
            if was_stuck:
                return point, bool(gain < 1e-4)
            # A rough mode may have made this point look higher than it is.
            exact_mode = likelihood.mode(point.mode.parameters, point.mode, 1e-10, detail)
            point = _evaluate(likelihood, exact_mode)
            should_restart = was_stuck = True
            continue
        was_stuck = False

        move = higher.mode.parameters - point.mode.parameters
        gradient_change = point.gradient - higher.gradient
        point = higher
        if np.abs(point.mode.parameters[likelihood.fixed :]).max(initial=0) > _RUNAWAY_SD:
            break
        curvature = move @ gradient_change
        is_far_from_peak = gain > _FAR and count < _ROUGH_STEPS
        should_restart = bool(is_far_from_peak or curvature <= 0)
        if not should_restart:
            projection = np.eye(len(move)) - np.outer(move, gradient_change) / curvature
            inverse = projection @ inverse @ projection.T + np.outer(move, move) / curvature
    return point, False


def _rough_inverse(likelihood: MixedLikelihood, basis: Floats, point: _Point) -> Floats:
    """Invert the rough information within `basis`, with every curvature made positive."""
    information = likelihood.rough_information(point.mode, point.gradient)
    values, vectors = np.linalg.eigh(basis.T @ information @ basis)
    directions = basis @ vectors
    return np.asarray((directions / np.maximum(np.abs(values), 1e-9)) @ directions.T)


def _line_search(
    likelihood: MixedLikelihood, point: _Point, step: Floats, detail: str
) -> _Point | None:
    """Shorten the step until it does not lead downhill. Return None if it always does."""
    longest_for_an_sd = np.abs(step[likelihood.fixed :]).max(initial=0)
    step = step / max(1.0, np.abs(step).max() / _LONGEST_STEP, longest_for_an_sd)
    for _ in range(12):
        parameters = point.mode.parameters + step
        if likelihood.allows(parameters):
            tolerance = min(max(float(step @ step) / 100, 1e-8), 1e-3)
            mode = likelihood.mode(parameters, point.mode, tolerance, detail)
            log_likelihood = likelihood.log_likelihood(mode)
            if log_likelihood > point.log_likelihood - _NOISE:
                return _Point(mode, log_likelihood, likelihood.gradient(mode))
        step = step / 2.5
    return None


def _information(likelihood: MixedLikelihood, basis: Floats, mode: Mode) -> Floats:
    """Find minus the Hessian within `basis`, by forward differences of the exact gradient."""
    size = basis.shape[1]
    mode = likelihood.mode(mode.parameters, mode, 1e-10, f"standard error 1 of {size}")
    gradient = likelihood.gradient(mode)
    rows = []
    for count, direction in enumerate(basis.T, 1):
        detail = f"standard error {count} of {size}"
        nudged = likelihood.mode(mode.parameters + _NUDGE * direction, mode, detail=detail)
        rows.append(gradient - likelihood.gradient(nudged))
    information = np.array(rows) @ basis / _NUDGE
    return np.asarray(information + information.T) / 2
