"""The restricted likelihood (REML) of a linear mixed model, and its exact gradient.

The model is y = Xβ + WΛu + noise, as in Bates, Mächler, Bolker and Walker (2015). X holds the cells
and the covariates, W holds the random terms' values by group, and Λ holds each term's Cholesky
factor, relative to the SD of the noise. β and that SD have closed forms for any Λ, so the only
parameters to search over are the entries of Λ.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.models.block_matrix import Curvature
from fairdash.stats.models.problem import MixedProblem


def cross_products(problem: MixedProblem, columns: Floats) -> Floats:
    """Give XᵀX, where X has a column for each fitted cell, and then for each row of `columns`."""
    cells = len(problem.cells)
    by_cell = np.array([sum_by(problem.cell, row, cells) for row in columns]).reshape(-1, cells)
    products = np.diag(np.append(np.bincount(problem.cell), np.zeros(len(columns))))
    products[cells:, :cells] = by_cell
    products[:cells, cells:] = by_cell.T
    products[cells:, cells:] = columns @ columns.T
    return np.asarray(products)


class RestrictedLikelihood:
    """The sums of the ratings that the likelihood needs. `at` evaluates it."""

    def __init__(self, problem: MixedProblem, answers: Floats) -> None:
        self.terms = problem.effects
        self.layout = layout = problem.layout
        count = len(answers)
        cells = len(problem.cells)
        self.residual_df = count - cells - len(problem.slopes)

        whitened = [term.whitening @ term.values for term in self.terms]
        self.values = np.vstack([np.zeros((0, count)), *whitened])
        sizes = [len(term.names) for term in self.terms]
        term_of_effect = np.repeat(np.arange(len(sizes)), sizes)
        self.lower = np.nonzero(np.tril(term_of_effect[:, None] == term_of_effect))
        # For each row of `values`, where each group's effect sits in the layout.
        self.places: list[Indices] = []
        for index, position in zip(layout.index, term_of_effect, strict=True):
            places = np.empty(self.terms[position].groups, dtype=np.intp)
            places[self.terms[position].group] = index
            self.places.append(places)

        # The answers are treated as a last column of X, so that one product serves for both.
        dense = np.vstack([problem.covariates, answers])
        self.fixed_by_fixed = cross_products(problem, dense)
        rating = np.tile(np.arange(count), len(self.values))
        random = csr_array(
            (self.values.ravel(), (layout.index.ravel(), rating)), shape=(layout.effects, count)
        )
        by_cell = sum_by(
            (layout.index * cells + problem.cell).ravel(),
            self.values.ravel(),
            layout.effects * cells,
        )
        self.random_by_fixed = np.hstack([by_cell.reshape(-1, cells), random @ dense.T])
        self.random_by_random = random @ random.T

    def starting_values(self) -> Floats:
        return np.where(np.equal(*self.lower), 0.6, 0.0)

    def at(self, parameters: Floats) -> "Solution":
        """Solve the penalised least squares for these entries of Λ."""
        factor = np.zeros((len(self.values),) * 2)
        factor[self.lower] = parameters
        loadings = factor.T @ self.values
        curvature = Curvature(self.layout, loadings, np.ones(1))
        right = self.times_factor(parameters, self.random_by_fixed, transposed=True)
        modes = curvature.solve(right)
        products = self.fixed_by_fixed - right.T @ modes
        inverse = np.asarray(np.linalg.inv(products[:-1, :-1]))
        coefficients = inverse @ products[:-1, -1]
        # Rounding can take the sum of squares below zero where the model fits perfectly.
        squares = max(float(products[-1, -1] - products[-1, :-1] @ coefficients), 1e-12)
        variance = squares / self.residual_df
        return Solution(
            self, parameters, loadings, curvature, modes, inverse, coefficients, variance
        )

    def times_factor(self, parameters: Floats, matrix: Floats, transposed: bool = False) -> Floats:
        """Multiply a matrix that has a row for each random effect by Λ, or by its transpose."""
        product = np.zeros_like(matrix)
        sources, targets = self.lower if transposed else self.lower[::-1]
        for entry, source, target in zip(parameters, sources, targets, strict=True):
            product[self.places[target]] += entry * matrix[self.places[source]]
        return product


@dataclass(frozen=True, eq=False)
class Solution:
    """The best coefficients and noise for one value of Λ."""

    likelihood: RestrictedLikelihood
    parameters: Floats
    loadings: Floats
    curvature: Curvature
    modes: Floats  # the random effects that best fit each column of X, and then the answers
    inverse: Floats  # the coefficients' covariance, over `variance`
    coefficients: Floats
    variance: float  # of the noise

    @property
    def log_likelihood(self) -> float:
        log_determinants = self.curvature.log_determinant - np.linalg.slogdet(self.inverse)[1]
        noise = self.likelihood.residual_df * (1 + np.log(2 * np.pi * self.variance))
        return float(-0.5 * (log_determinants + noise))

    @property
    def gradient(self) -> Floats:
        """The derivative of the log-likelihood by each parameter."""
        likelihood = self.likelihood
        by_curvature = likelihood.values @ self.curvature.inverse_times(self.loadings).T
        weights = np.outer(self._to_residuals, self._to_residuals) / self.variance
        weights[:-1, :-1] += self.inverse
        by_products = [np.vdot(weights, change) for change in self._product_changes]
        return np.asarray(np.array(by_products) - by_curvature[likelihood.lower])

    def covariance_gradient(self) -> Floats:
        """The derivative of the coefficients' covariance by each parameter. The noise follows."""
        derivatives = np.empty((len(self.parameters), *self.inverse.shape))
        for derivative, half in zip(derivatives, self._product_changes, strict=True):
            change = half + half.T
            of_squares = self._to_residuals @ change @ self._to_residuals
            derivative[:] = self.variance * self.inverse @ change[:-1, :-1] @ self.inverse
            derivative -= of_squares / self.likelihood.residual_df * self.inverse
        return derivatives

    @cached_property
    def _to_residuals(self) -> Floats:
        """The weights that turn the columns of X, and the answers, into y − Xβ."""
        return np.append(-self.coefficients, 1.0)

    @cached_property
    def _product_changes(self) -> list[Floats]:
        """For each parameter, a matrix that, added to its transpose, is how fast the weighted
        cross-products of X and the answers fall."""
        likelihood = self.likelihood
        effects = likelihood.times_factor(self.parameters, self.modes)
        unexplained = likelihood.random_by_fixed - likelihood.random_by_random @ effects
        places = likelihood.places
        return [
            unexplained[places[row]].T @ self.modes[places[column]]
            for row, column in zip(*likelihood.lower, strict=True)
        ]
