"""Adaptive Gauss-Hermite quadrature over each participant's intercept.

Laplace's approximation takes a person's log-likelihood to be a parabola around their most likely
intercept. With yes/no answers, or only two or three ratings, it is far from one, and the variance
and every effect come out too small. Quadrature integrates what the parabola leaves out, so it is
written here as a correction to Laplace's log-likelihood.

With no other random term, the sum is the likelihood of R's `clmm(nAGQ = 25)`. Any other random
effects are held at their modes, and keep Laplace's approximation.
"""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from fairdash.stats.arrays import Floats, Indices, sum_by

NODES = 25
_POINTS, _WEIGHTS = hermegauss(NODES)


class Correction:
    """The quadrature's log-likelihood less Laplace's, at one mode.

    `below` has a column for each rating: its chances of falling at or below the threshold above
    it, and the one below it. `sd` is that of the participants' intercepts.
    """

    def __init__(self, below: Floats, person: Indices, sd: float) -> None:
        self._below = below
        self._above = 1 - below
        self._person = person
        self._people = int(person.max()) + 1
        self._density = below * self._above
        self._curvature = 1 + sd**2 * self._by_person(self._density)
        # The SD of each person's intercept, given their ratings, sets the spacing of the nodes.
        self._spread = sd / np.sqrt(self._curvature)
        self._shifts = _POINTS[:, None] * self._spread  # a row a node, and a column a person
        remainders = (
            self._by_person(self._density) * self._shifts**2 / 2
            - self._by_person(below) * self._shifts
            - np.array([self._by_person(np.log(self._moved(shift)[1])) for shift in self._shifts])
        )
        log_weights = remainders + np.log(_WEIGHTS / _WEIGHTS.sum())[:, None]
        highest = log_weights.max(axis=0)
        weights = np.exp(log_weights - highest)
        self._posterior = weights / weights.sum(axis=0)
        self.value = float((highest + np.log(weights.sum(axis=0))).sum())

    def gradient(self) -> tuple[Floats, float]:
        """Give the derivatives of `value` by the log odds behind each of `below`, and by the SD."""
        below, density, person = self._below, self._density, self._person
        by_margin = below.copy()
        by_spread = np.zeros(self._people)
        total_below, total_density = self._by_person(below), self._by_person(density)
        for point, shift, weight in zip(_POINTS, self._shifts, self._posterior, strict=True):
            moved = np.divide(*self._moved(shift))
            by_margin -= weight[person] * moved
            by_shift = self._by_person(moved) - total_below + total_density * shift
            by_spread += weight * point * by_shift
        mean, square = ((self._posterior * self._shifts**power).sum(axis=0) for power in (1, 2))
        by_density = (square - by_spread * self._spread**3) / 2
        by_margin += density * ((1 - 2 * below) * by_density[person] - mean[person])
        return by_margin, float(by_spread @ self._curvature**-1.5)

    def _moved(self, shift: Floats) -> tuple[Floats, Floats]:
        """The numerator and denominator of `below`, once each person's intercept has moved."""
        numerator = self._below * np.exp(-shift)[self._person]
        return numerator, numerator + self._above

    def _by_person(self, values: Floats) -> Floats:
        return sum_by(self._person, values[0] + values[1], self._people)
