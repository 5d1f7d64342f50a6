"""Climbs a `MixedLikelihood` by BFGS, and measures the peak by differences of the gradient."""

from dataclasses import dataclass

import numpy as np

from fairdash import progress
from fairdash.stats.ordinal.laplace import Floats, Maximum
from fairdash.stats.ordinal.mixed import MixedLikelihood, Mode

MAX_STEPS = 200
_GAIN_AT_CONVERGENCE = 1e-7
_FAR = 2.0  # a gain above which the surface changes faster than BFGS can learn it
_ROUGH_STEPS = 6
_LONGEST_STEP = 3.0
_RUNAWAY_SD = 30.0
_NUDGE = 1e-5
_NOISE = 1e-6  # in a height, as modes are not exact; so close to the peak, the gradient leads
_SADDLE = -1e-2


@dataclass(frozen=True, eq=False)
class _Place:
    mode: Mode
    height: float
    gradient: Floats  # over all the parameters


def ascend(likelihood: MixedLikelihood, basis: Floats, start: Floats, measure: bool) -> Maximum:
    """Over the span of `basis`, whose columns are orthonormal. `measure` asks for the Hessian."""
    place = _at(likelihood, likelihood.mode(basis @ (basis.T @ start)))
    for _ in range(3):
        place, converged = _climb(likelihood, basis, place)
        if not (measure and converged):
            return Maximum(place.mode.parameters, place.height, np.zeros((0, 0)), converged)
        information = _information(likelihood, basis, place.mode)
        values, vectors = np.linalg.eigh(information)
        gradient = basis.T @ place.gradient
        step = vectors @ (vectors.T @ gradient / np.maximum(values, -_SADDLE))
        if values[0] > _SADDLE and gradient @ step < 1e-4:
            # One Newton step settles whether an SD is zero, or only small.
            return Maximum(place.mode.parameters + basis @ step, place.height, information, True)
        step = basis @ (step if values[0] > _SADDLE else vectors[:, 0])
        place = _uphill(likelihood, place, step) or _uphill(likelihood, place, -step) or place
    return Maximum(place.mode.parameters, place.height, information, converged=False)


def _at(likelihood: MixedLikelihood, mode: Mode) -> _Place:
    return _Place(mode, likelihood.log_likelihood(mode), likelihood.gradient(mode))


def _climb(likelihood: MixedLikelihood, basis: Floats, place: _Place) -> tuple[_Place, bool]:
    afresh, stuck = True, False
    for count in range(1, MAX_STEPS + 1):
        progress.report(f"step {count}")
        if afresh:
            rough = likelihood.rough_information(place.mode, place.gradient)
            values, vectors = np.linalg.eigh(basis.T @ rough @ basis)
            directions = basis @ vectors
            inverse = (directions / np.maximum(np.abs(values), 1e-9)) @ directions.T
        step = inverse @ place.gradient
        if (gain := place.gradient @ step) < _GAIN_AT_CONVERGENCE:
            return place, True
        if (higher := _uphill(likelihood, place, step)) is None:
            if stuck:
                return place, bool(gain < 1e-4)
            # A rough mode may have made this place look higher than it is.
            place = _at(likelihood, likelihood.mode(place.mode.parameters, place.mode, 1e-10))
            afresh = stuck = True
            continue
        moved = higher.mode.parameters - place.mode.parameters
        turned, place, stuck = place.gradient - higher.gradient, higher, False
        if np.abs(place.mode.parameters[likelihood.fixed :]).max(initial=0) > _RUNAWAY_SD:
            break
        if not (
            afresh := bool((gain > _FAR and count < _ROUGH_STEPS) or (bend := moved @ turned) <= 0)
        ):
            keep = np.eye(len(moved)) - np.outer(moved, turned) / bend
            inverse = keep @ inverse @ keep.T + np.outer(moved, moved) / bend
    return place, False


def _uphill(likelihood: MixedLikelihood, place: _Place, step: Floats) -> _Place | None:
    spreads = np.abs(step[likelihood.fixed :]).max(initial=0)
    step = step / max(1.0, np.abs(step).max() / _LONGEST_STEP, spreads)
    for _ in range(12):
        if likelihood.allows(parameters := place.mode.parameters + step):
            mode = likelihood.mode(
                parameters, place.mode, min(max(float(step @ step) / 100, 1e-8), 1e-3)
            )
            if (height := likelihood.log_likelihood(mode)) > place.height - _NOISE:
                return _Place(mode, height, likelihood.gradient(mode))
        step = step / 2.5
    return None


def _information(likelihood: MixedLikelihood, basis: Floats, mode: Mode) -> Floats:
    mode = likelihood.mode(mode.parameters, mode, 1e-10)
    gradient, rows = likelihood.gradient(mode), []
    for count, direction in enumerate(basis.T, 1):
        progress.report(f"standard error {count} of {basis.shape[1]}")
        nudged = likelihood.mode(mode.parameters + _NUDGE * direction, mode)
        rows.append(gradient - likelihood.gradient(nudged))
    information = np.array(rows) @ basis / _NUDGE
    return np.asarray(information + information.T) / 2
