"""Fits the linear model to whatever the ratings can support, and says what they cannot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, sum_by
from fairdash.stats.linear.optimizer import FLAT, maximise
from fairdash.stats.linear.reml import RestrictedLikelihood, cross_products
from fairdash.stats.linear.satterthwaite import LinearEstimates
from fairdash.stats.models import cell_checks, simplifying
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.outcome import MixedOutcome
from fairdash.stats.models.problem import Maximum, MixedProblem
from fairdash.stats.models.slopes import slopes_of
from fairdash.stats.models.spec import ModelSpec

_NO_NOISE = (
    "The model's factors and covariates account for every answer exactly, so there is no noise to "
    "judge a difference against."
)


class LinearProblem(MixedProblem):
    """A linear model of some ratings. Its parameters are those of `RestrictedLikelihood`.

    What is fitted is the residuals of ordinary least squares, over their SD. So neither the units
    of the answers, nor their offset, nor the size of the effects can cost any precision.
    """

    largest_sd = 3000.0  # times that of the noise

    @cached_property
    def least_squares(self) -> tuple[Floats, Floats]:
        """The cell means and slopes by ordinary least squares, and the residuals."""
        cells = len(self.cells)
        centre = self.ratings.values.mean()
        answers = self.ratings.values[self.rows] - centre
        right = np.append(sum_by(self.cell, answers, cells), self.covariates @ answers)
        coefficients = np.linalg.solve(cross_products(self, self.covariates), right)
        residuals = answers - coefficients[self.cell] - coefficients[cells:] @ self.covariates
        coefficients[:cells] += centre
        return np.asarray(coefficients), residuals

    @cached_property
    def unit(self) -> float:
        return float(self.least_squares[1].std())

    @cached_property
    def likelihood(self) -> RestrictedLikelihood:
        return RestrictedLikelihood(self, self.least_squares[1] / self.unit)

    def fit(self) -> Maximum:
        return maximise(self.likelihood)


@dataclass(frozen=True)
class LinearOutcome(MixedOutcome):
    """A fitted linear model. Its log-likelihood is the restricted one, as R gives it."""

    problem: LinearProblem | None = None
    residual_sd: float = np.nan


def estimate(ratings: Ratings, model: ModelSpec, grid: CellGrid) -> LinearOutcome:
    """Fit a separate mean to each cell that was rated. The ratings must be `usable`."""
    cell = grid.cell_of(ratings)
    rows = np.arange(len(ratings))
    nothing = LinearEstimates.none(len(grid) + len(slopes_of(model, ratings)))
    if verdict := cell_checks.nothing_to_fit(ratings, cell):
        return LinearOutcome(model, nothing, [verdict])
    warnings = cell_checks.empty_cells(ratings, grid, cell)
    warnings += cell_checks.design_warnings(ratings, grid)
    if LinearProblem(ratings, model, cell, rows).unit <= 1e-9 * ratings.values.std():
        return LinearOutcome(model, nothing, [*warnings, _NO_NOISE])

    problem, maximum, steps = simplifying.fit_and_simplify(
        model, lambda simpler: LinearProblem(ratings, simpler, cell, rows)
    )
    if not problem.trusts(maximum):
        verdict = simplifying.why_not_converged(problem, maximum)
        return LinearOutcome(model, nothing, [*warnings, verdict])

    maximum, zeros = simplifying.with_exact_zeros(problem, maximum)
    estimates, residual_sd = _on_the_grid(problem, maximum, len(grid))
    harmless = [step.verdict for step in steps if step.harmless]
    if not model.is_plain:
        harmless += zeros
    covariate_sds = [ratings.numbers(slope.covariate).std() for slope in problem.slopes]
    for_units = problem.likelihood.residual_df * np.log(problem.unit) + np.log(covariate_sds).sum()
    return LinearOutcome(
        problem.model,
        estimates,
        [*warnings, *(step.verdict for step in steps), *zeros],
        harmless,
        float(maximum.log_likelihood - for_units),
        problem,
        maximum.parameters * residual_sd,
        residual_sd,
    )


def _on_the_grid(
    problem: LinearProblem, maximum: Maximum, cells: int
) -> tuple[LinearEstimates, float]:
    """Give the estimates their units, and a place for every cell. Also return the noise's SD."""
    solution = problem.likelihood.at(maximum.parameters)
    covariance = solution.variance * solution.inverse
    # With the noise at its best for each value of the other variances, what is left of its own
    # uncertainty is independent of theirs, and has the residual degrees of freedom.
    errors = [covariance / np.sqrt(problem.likelihood.residual_df)]
    stretch = np.hypot(1, maximum.parameters)  # Flatness is judged on the optimiser's scale.
    curvatures, directions = np.linalg.eigh(maximum.information * np.outer(stretch, stretch))
    is_curved = curvatures > FLAT
    moves = stretch[:, None] * directions[:, is_curved] / np.sqrt(2 * curvatures[is_curved])
    errors += list(np.tensordot(moves.T, solution.covariance_gradient(), axes=1))

    identity = np.eye(cells + len(problem.slopes))
    absent = np.setdiff1d(np.arange(cells), problem.cells)
    embedding = np.delete(identity, absent, axis=1)
    in_units = problem.unit * embedding
    residual_sd = problem.unit * float(np.sqrt(solution.variance))
    estimates = LinearEstimates(
        used_levels=np.array([1]),
        values=embedding @ problem.least_squares[0] + in_units @ solution.coefficients,
        covariance=in_units @ covariance @ in_units.T,
        unknown=identity[:, absent],
        covariance_errors=[in_units @ error @ in_units.T for error in errors],
        # The terms' values are whitened, so each parameter's square is a part of the variance.
        total_sd=residual_sd * float(np.sqrt(1 + maximum.parameters @ maximum.parameters)),
    )
    return estimates, residual_sd
