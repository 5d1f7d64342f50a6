"""Fits the ordinal model to whatever the ratings can support, and says what they cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.cell_checks import design_warnings, finite_cells, nothing_to_fit
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal import simplifying
from fairdash.stats.ordinal.laplace import Maximum
from fairdash.stats.ordinal.likelihood import LARGEST_SD, Problem
from fairdash.stats.ordinal.small_sample import item_strata

# With less curvature than this, the likelihood has no peak, only a ridge that runs to infinity.
_FLAT = 1e-5


@dataclass(frozen=True)
class Outcome:
    """What came of fitting a model. If nothing could be fitted, `problem` is None and `warnings`
    says why."""

    model: ModelSpec  # after any simplifying; a term whose variance is zero is still in it
    estimates: Estimates
    warnings: list[str]
    simplified: list[str] = field(default_factory=list)  # the warnings that put no result in doubt
    log_likelihood: float = np.nan
    problem: Problem | None = None
    parameters: Floats = field(default_factory=lambda: np.zeros(0))  # the problem's

    @property
    def fitted(self) -> Sequence[int]:
        """The cells that have a finite mean."""
        return self.problem.cells.tolist() if self.problem else ()

    @property
    def random_terms(self) -> list[tuple[Effects, Floats]]:
        """Each random term, with its parameters."""
        effects = self.problem.effects if self.problem else []
        return list(zip(effects, split_parameters(effects, self.parameters), strict=True))


def estimate(ratings: Ratings, model: ModelSpec, grid: CellGrid) -> Outcome:
    """Fit a separate mean to each cell that has a finite one. The ratings must be `usable`."""
    rating = ratings.frame["rating"].to_numpy(dtype=np.intp)
    cell = grid.cell_of(ratings)
    nothing = Estimates.none(len(grid) + len(model.covariates))
    if verdict := nothing_to_fit(ratings, rating, cell, ratings.codes("participant")):
        return Outcome(model, nothing, [verdict])

    finite, warnings = finite_cells(ratings, grid, rating, cell)
    if not finite.size:
        return Outcome(model, nothing, [*warnings, "No cell is left to compare."])
    warnings += design_warnings(ratings, grid, rating)

    # A cell at one end is fitted perfectly by an infinite mean, so it adds nothing to the
    # likelihood, and leaving it out gives the others their exact limiting estimates.
    rows = np.flatnonzero(np.isin(cell, finite))
    problem, maximum, basis, steps = _fit_and_simplify(ratings, model, cell, rows)
    if not problem.trusts(maximum):
        return Outcome(model, nothing, [*warnings, _why_not_converged(problem, maximum)])

    maximum, zeros = _with_exact_zeros(problem, maximum)
    estimates, has_ridge = _on_the_grid(problem, maximum, basis, len(grid))
    if problem.model.small_sample and problem.model.groups:
        estimates = _for_few_items(estimates, problem, maximum.parameters, len(grid))
    if has_ridge:
        warnings.append(_ridge_warning(model))
    harmless = [step.verdict for step in steps if step.harmless]
    if not model.is_plain:
        harmless += zeros
    return Outcome(
        problem.model,
        estimates,
        [*warnings, *(step.verdict for step in steps), *zeros],
        harmless,
        maximum.log_likelihood,
        problem,
        maximum.parameters,
    )


def _fit_and_simplify(
    ratings: Ratings, model: ModelSpec, cell: Indices, rows: Indices
) -> tuple[Problem, Maximum, Floats, list[simplifying.Step]]:
    """Fit the model, and make it simpler until the fit stands or nothing simpler is left.

    Return the last problem, its maximum, the basis of its information, and the steps taken.
    """
    steps: list[simplifying.Step] = []
    while True:
        problem = Problem(ratings, model, cell, rows)
        step = simplifying.before_fitting(problem)
        if step is None:
            # The first cell's mean is held at zero, as the thresholds can take up any shift.
            maximum, basis = problem.maximise(np.eye(len(problem.cells))[:, 1:], measure=True)
            steps = [earlier.judged(maximum.log_likelihood) for earlier in steps]
            step = simplifying.after_fitting(problem, maximum)
            if step is None:
                return problem, maximum, basis, steps
        steps.append(step)
        model = step.model


def _why_not_converged(problem: Problem, maximum: Maximum) -> str:
    if max(problem.largest_sds(maximum.parameters), default=0) > LARGEST_SD:
        cause = "each person's answers are almost perfectly predictable"
    else:
        cause = "the ratings do not settle on one best answer"
    return f"The model did not converge: {cause}. Use fewer factors, or the Wilcoxon tests."


def _ridge_warning(model: ModelSpec) -> str:
    apart = "some cells, or at some values of a covariate," if model.covariates else "some cells"
    return (
        f"The ratings of {apart} do not overlap those of the others, so the model cannot "
        "say how far apart they are. Contrasts across that gap and the letters are withheld; "
        "the Wilcoxon tests still apply."
    )


def _with_exact_zeros(problem: Problem, maximum: Maximum) -> tuple[Maximum, list[str]]:
    """Set each variance that is all but zero to zero, and give a warning for each."""
    parameters = maximum.parameters.copy()
    verdicts = []
    for effects, of_term in zip(
        problem.effects, split_parameters(problem.effects, parameters), strict=True
    ):
        if np.abs(of_term).max() < simplifying.ZERO_SD:
            of_term[:] = 0
            verdicts.append(simplifying.zero_verdict(effects.term, len(problem.effects) == 1))
    return replace(maximum, parameters=parameters), verdicts


def _for_few_items(
    estimates: Estimates, problem: Problem, parameters: Floats, cells: int
) -> Estimates:
    """Add the correction of `small_sample.py` to the covariance, with its strata."""
    added, strata = item_strata(problem, parameters)
    places = np.append(problem.cells, cells + np.arange(len(problem.covariates)))
    embedding = np.eye(len(estimates.values))[:, estimates.thresholds + places]
    return replace(
        estimates,
        covariance=estimates.covariance + embedding @ added @ embedding.T,
        strata=[stratum.placed(embedding) for stratum in strata],
    )


def _on_the_grid(
    problem: Problem, maximum: Maximum, basis: Floats, cells: int
) -> tuple[Estimates, bool]:
    """Give the estimates a place for every cell of the grid, including those that were not fitted.

    Also return whether the likelihood has a ridge, along which some estimate runs to infinity.
    """
    thresholds = len(problem.used_levels) - 1
    identity = np.eye(len(basis) + cells - len(problem.cells))
    absent = thresholds + np.setdiff1d(np.arange(cells), problem.cells)
    embedding = np.delete(identity, absent, axis=1)
    curvatures, directions = np.linalg.eigh(maximum.information)
    directions = embedding @ basis @ directions
    flat = curvatures < _FLAT
    # A variance that the ratings leave open does not make any mean unknown.
    fixed = thresholds + cells + len(problem.covariates)
    ridges = directions[:, flat & (np.abs(directions[:fixed]).sum(axis=0) > 0.1)]
    estimates = Estimates(
        problem.used_levels,
        values=embedding @ maximum.parameters,
        covariance=(directions[:, ~flat] / curvatures[~flat]) @ directions[:, ~flat].T,
        unknown=np.hstack([identity[:, absent], ridges]),
    )
    return estimates, bool(ridges.size)
