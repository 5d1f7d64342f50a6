"""Maximises a `RestrictedLikelihood`, and finds its Hessian by differences of the exact gradient.

The search is over the inverse hyperbolic sine of each parameter. That is the parameter itself near
zero, so a variance can reach zero, and its logarithm far out, so a large variance is soon reached.
"""

from itertools import count

import numpy as np

from fairdash import progress
from fairdash.stats.arrays import Floats
from fairdash.stats.linear.reml import RestrictedLikelihood
from fairdash.stats.models.problem import Maximum

FLAT = 1e-4  # With less curvature than this, the ratings say nothing about a direction.
MAX_NEWTON_STEPS = 25
_FARTHEST = 10.0  # an SD that is 11,000 times that of the noise
_FALL = 100.0
_GAIN_AT_CONVERGENCE = 1e-6
_NUDGE = 1e-4


def maximise(likelihood: RestrictedLikelihood) -> Maximum:
    """Come close by scipy's L-BFGS, and finish by Newton's method, which also leaves a saddle."""
    from scipy.optimize import minimize

    start = likelihood.starting_values()
    if not start.size:
        return Maximum(start, likelihood.at(start).log_likelihood, np.zeros((0, 0)), True)
    steps = count(1)

    def to_minimise(point: Floats) -> tuple[float, Floats]:
        progress.report(f"step {next(steps)}")
        height, gradient = _evaluate(likelihood, point)
        return -height, -gradient

    options = {"ftol": 1e-14, "gtol": 2e-4, "maxcor": 30, "maxfun": 500}
    near = minimize(to_minimise, start, jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload]
    point, height, gradient = near.x, -near.fun, -near.jac
    converged = False
    for _ in range(MAX_NEWTON_STEPS):
        information = _information(likelihood, point, gradient)
        curvatures, directions = np.linalg.eigh(information)
        step = directions @ (directions.T @ gradient / np.maximum(np.abs(curvatures), FLAT))
        if curvatures[0] < -100 * FLAT:
            # The gradient of an SD is zero at zero, wherever the peak is.
            step += np.copysign(0.5, gradient @ directions[:, 0]) * directions[:, 0]
        elif gradient @ step < _GAIN_AT_CONVERGENCE:
            point, converged = point + step, True
            break
        higher = _line_search(likelihood, point, height, step)
        if higher is None:  # Rounding hides any further gain.
            converged = bool(gradient @ step < 1e-3)
            break
        point, height, gradient = higher
    stretch = np.cosh(point)
    return Maximum(np.sinh(point), height, information / np.outer(stretch, stretch), converged)


def _evaluate(likelihood: RestrictedLikelihood, point: Floats) -> tuple[float, Floats]:
    """Give the log-likelihood and its gradient.

    Beyond the farthest point it falls steeply, so that a step that overshoots is led back.
    """
    inside = np.clip(point, -_FARTHEST, _FARTHEST)
    solution = likelihood.at(np.sinh(inside))
    gradient = solution.gradient * np.cosh(inside)
    excess = point - inside
    height = solution.log_likelihood - _FALL * float(np.abs(excess).sum())
    return height, np.where(excess == 0, gradient, -_FALL * np.sign(excess))


def _information(likelihood: RestrictedLikelihood, point: Floats, gradient: Floats) -> Floats:
    rows = []
    for number, nudge in enumerate(_NUDGE * np.eye(len(point)), 1):
        progress.report(f"standard error {number} of {len(point)}")
        rows.append((gradient - _evaluate(likelihood, point + nudge)[1]) / _NUDGE)
    information = np.array(rows)
    return np.asarray(information + information.T) / 2


def _line_search(
    likelihood: RestrictedLikelihood, point: Floats, height: float, step: Floats
) -> tuple[Floats, float, Floats] | None:
    """Shorten the step until it leads uphill. Return None if it never does."""
    step = step / max(1.0, np.abs(step).max())
    for _ in range(12):
        progress.report("refining the variances")
        new_height, gradient = _evaluate(likelihood, point + step)
        if new_height > height:
            return point + step, new_height, gradient
        step = step / 2.5
    return None
