"""Fits the ordinal model to whatever the ratings can support, and says what they cannot."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats
from fairdash.stats.models import simplifying
from fairdash.stats.models.cell_checks import design_warnings, finite_cells, nothing_to_fit
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.models.outcome import MixedOutcome
from fairdash.stats.models.problem import Maximum
from fairdash.stats.models.slopes import slopes_of
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.ordinal.small_sample import item_strata

# With less curvature than this, the likelihood has no peak, only a ridge that runs to infinity.
_FLAT = 1e-5


@dataclass(frozen=True)
class Outcome(MixedOutcome):
    """A fitted ordinal model. Its `parameters` are those of its problem."""

    problem: Problem | None = None


def estimate(ratings: Ratings, model: ModelSpec, grid: CellGrid) -> Outcome:
    """Fit a separate mean to each cell that has a finite one. The ratings must be `usable`."""
    rating = ratings.frame["rating"].to_numpy(dtype=np.intp)
    cell = grid.cell_of(ratings)
    nothing = Estimates.none(len(grid) + len(slopes_of(model, ratings)))
    if verdict := nothing_to_fit(ratings, cell):
        return Outcome(model, nothing, [verdict])

    finite, warnings = finite_cells(ratings, grid, rating, cell)
    if not finite.size:
        return Outcome(model, nothing, [*warnings, "No cell is left to compare."])
    counts = np.bincount(rating, minlength=len(ratings.scale) + 1)[1:]
    unused = [label for label, count in zip(ratings.scale, counts, strict=True) if not count]
    warnings += design_warnings(ratings, grid, unused)

    # A cell at one end is fitted perfectly by an infinite mean, so it adds nothing to the
    # likelihood, and leaving it out gives the others their exact limiting estimates.
    rows = np.flatnonzero(np.isin(cell, finite))
    problem, maximum, steps = simplifying.fit_and_simplify(
        model, lambda simpler: Problem(ratings, simpler, cell, rows)
    )
    if not problem.trusts(maximum):
        return Outcome(model, nothing, [*warnings, simplifying.why_not_converged(problem, maximum)])

    maximum, zeros = simplifying.with_exact_zeros(problem, maximum)
    estimates, has_ridge = _on_the_grid(problem, maximum, len(grid))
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


def _ridge_warning(model: ModelSpec) -> str:
    apart = "some cells, or at some values of a covariate," if model.covariates else "some cells"
    return (
        f"The ratings of {apart} do not overlap those of the others, so the model cannot "
        "say how far apart they are. Contrasts across that gap and the letters are withheld; "
        "the Wilcoxon tests still apply."
    )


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


def _on_the_grid(problem: Problem, maximum: Maximum, cells: int) -> tuple[Estimates, bool]:
    """Give the estimates a place for every cell of the grid, including those that were not fitted.

    Also return whether the likelihood has a ridge, along which some estimate runs to infinity.
    """
    thresholds = len(problem.used_levels) - 1
    identity = np.eye(len(maximum.parameters) + cells - len(problem.cells))
    basis = np.delete(np.eye(len(maximum.parameters)), thresholds, axis=1)  # See `Problem.fit`.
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
