"""Fits the ordinal model to whatever the ratings can support, and says what they cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import quoted
from fairdash.ratings.design import FEW_PEOPLE, implied
from fairdash.ratings.table import Ratings
from fairdash.stats.cells import CellGrid
from fairdash.stats.laplace import Floats, Indices, Likelihood, free_parameters, maximise

# Beyond this, people hardly ever change their answer, and Laplace's standard errors are too small.
LARGEST_SD = 10.0
_ZERO_SD = 1e-3
_FLAT = 1e-5  # curvature below which the likelihood has no peak, only a ridge running to infinity


@dataclass(frozen=True)
class Estimates:
    """Thresholds, then a mean for every cell of the grid, known up to a common shift."""

    used_levels: Indices  # the rating codes that the thresholds lie between
    values: Floats
    covariance: Floats
    unknown: Floats  # columns: the directions in which the ratings say nothing

    @classmethod
    def none(cls, cells: int) -> "Estimates":
        return cls(np.array([1]), np.zeros(cells), np.zeros((cells, cells)), np.eye(cells))

    @property
    def thresholds(self) -> int:
        return len(self.used_levels) - 1

    def combine(self, weights: Floats) -> tuple[Floats, Floats]:
        """The estimate and standard error of each row of weights; NaN where not estimable."""
        estimable = np.abs(weights @ self.unknown).sum(axis=1) < 1e-4
        variance = np.maximum(((weights @ self.covariance) * weights).sum(axis=1), 0)
        return (
            np.where(estimable, weights @ self.values, np.nan),
            np.where(estimable, np.sqrt(variance), np.nan),
        )


@dataclass(frozen=True)
class Outcome:
    estimates: Estimates
    warnings: list[str] = field(default_factory=list)
    log_likelihood: float = np.nan
    participant_sd: float = np.nan  # NaN where the model has no participant intercepts
    fitted: Sequence[int] = ()  # the cells that have a finite mean


def estimate(ratings: Ratings, grid: CellGrid) -> Outcome:
    """Fit a separate mean to each cell that has a finite one."""
    rating, cell = ratings.frame["rating"].to_numpy(dtype=np.intp), grid.cell_of(ratings)
    person = ratings.codes("participant")
    nothing = Estimates.none(len(grid))
    if verdict := _nothing_to_fit(ratings, rating, cell, person):
        return Outcome(nothing, [verdict])

    finite, warnings = _finite_cells(ratings, grid, rating, cell)
    if not finite.size:
        return Outcome(nothing, [*warnings, "No cell is left to compare."])
    warnings += _design_warnings(ratings, grid, rating)

    # A cell at one end is fitted perfectly by an infinite mean, so it adds nothing to the
    # likelihood, and leaving it out gives the others their exact limiting estimates.
    rows = np.isin(cell, finite)
    used_levels, level = np.unique(rating[rows], return_inverse=True)
    likelihood = Likelihood(level, np.searchsorted(finite, cell[rows]), person[rows], len(finite))
    with_sd = bool(np.bincount(person[rows]).max() > 1)
    basis = free_parameters(likelihood.thresholds, np.eye(len(finite))[:, 1:], with_sd)
    maximum = maximise(likelihood, basis)
    sd = abs(float(maximum.point.parameters[-1]))
    if sd > LARGEST_SD or not maximum.converged:
        cause = (
            "each person's answers are almost perfectly predictable"
            if sd > LARGEST_SD
            else "the ratings do not settle on one best answer"
        )
        verdict = f"The model did not converge: {cause}. Use fewer factors, or the Wilcoxon tests."
        return Outcome(nothing, [*warnings, verdict])

    curvatures, directions = np.linalg.eigh(maximum.information)
    # Drop the sd's row, and give every cell of the grid a place.
    places = np.concatenate([np.arange(likelihood.thresholds), likelihood.thresholds + finite])
    identity = np.eye(likelihood.thresholds + len(grid))
    directions = identity[:, places] @ (basis @ directions)[:-1]
    flat = curvatures < _FLAT
    estimates = Estimates(
        used_levels,
        values=identity[:, places] @ maximum.point.parameters[:-1],
        covariance=(directions[:, ~flat] / curvatures[~flat]) @ directions[:, ~flat].T,
        unknown=np.hstack([np.delete(identity, places, axis=1), directions[:, flat]]),
    )
    if np.abs(directions[:, flat]).sum() > 1e-2:
        warnings.append(
            "The ratings of some cells do not overlap those of the others, so the model cannot "
            "say how far apart they are. Those contrasts and the letters are withheld; the "
            "Wilcoxon tests still apply."
        )
    if not with_sd:
        sd = np.nan
        warnings.append(
            "Each person has one rating here, so differences between people cannot be told from "
            "noise. The model was fitted without participant intercepts."
        )
    elif sd < _ZERO_SD:
        sd = 0.0
        warnings.append(
            "The participant variance is zero: people differ no more than chance would make "
            "them. The results are those of a model without participant intercepts."
        )
    return Outcome(estimates, warnings, maximum.point.log_likelihood, sd, finite.tolist())


def _nothing_to_fit(ratings: Ratings, rating: Indices, cell: Indices, person: Indices) -> str:
    def fixed_by(key: Indices, values: Indices) -> bool:
        return len(np.unique(key * (values.max() + 1) + values)) == len(np.unique(key))

    if rating.min() == rating.max():
        value = quoted([ratings.scale[rating[0] - 1]])
        return f"Every rating has one value only, {value}, so there is nothing to compare."
    if ratings.participants == 1:
        return "There is only one participant, so nothing can be said about people in general."
    if fixed_by(cell, person):
        return (
            "Each cell was rated by only one participant, so a difference between cells cannot "
            "be told from a difference between people."
        )
    if len(rating) > ratings.participants and fixed_by(person, rating):
        return (
            "Nobody ever changed their rating, so the model cannot converge. Keep one rating a "
            "person, or use the Wilcoxon tests."
        )
    return ""


def _finite_cells(
    ratings: Ratings, grid: CellGrid, rating: Indices, cell: Indices
) -> tuple[Indices, list[str]]:
    """The cells that are neither empty nor all at one end, and a warning for each of the rest."""
    points = len(ratings.scale) + 1
    seen = np.bincount(cell * points + rating, minlength=len(grid) * points).reshape(-1, points) > 0
    lowest, highest = seen.argmax(axis=1), points - 1 - seen[:, ::-1].argmax(axis=1)
    finite = seen.any(axis=1)
    possible, warnings = (finite, []) if finite.all() else _nesting(ratings, grid)
    if empty := grid.names(np.flatnonzero(possible & ~finite)):
        warnings.append(
            f"Nobody rated {quoted(empty, len(empty))}. An empty cell has no contrasts or letters."
        )
    # Setting one cell aside can leave another at the new end of the answers.
    while finite.any():
        at_end = finite & ((highest == lowest[finite].min()) | (lowest == highest[finite].max()))
        if not at_end.any():
            break
        for name, value in zip(grid.names(np.flatnonzero(at_end)), lowest[at_end], strict=True):
            warnings.append(
                f"Every rating of “{name}” is {quoted([ratings.scale[value - 1]])}, at one end of "
                "the answers. The model cannot say how far out that is, so its contrasts and "
                "letters are withheld."
            )
        finite &= ~at_end
    return np.flatnonzero(finite), warnings


def _nesting(ratings: Ratings, grid: CellGrid) -> tuple[NDArray[np.bool_], list[str]]:
    """The cells that can exist, given the factors that are nested in others."""
    possible, warnings = np.ones(len(grid), dtype=bool), []
    for inner, outer in permutations(range(len(grid.factors)), 2):
        a, b = grid.factors[inner], grid.factors[outer]
        if grid.shape[outer] == 1 or (home := implied(ratings, a, b)) is None:
            continue
        possible &= home[grid.codes[inner]] == grid.codes[outer]
        if grid.shape[inner] > grid.shape[outer] or inner > outer:
            warnings.append(
                f"“{a}” is nested in “{b}”: each of its levels occurs with only one of the "
                f"other's. Only the cells that exist are compared, and an effect of “{b}” cannot "
                f"be told apart from that of “{a}”."
            )
    return possible, warnings


def _design_warnings(ratings: Ratings, grid: CellGrid, rating: Indices) -> list[str]:
    warnings = [
        f"{quoted([factor])} has only one level here, so it has no effect to test."
        for factor, levels in zip(grid.factors, grid.levels, strict=True)
        if len(levels) == 1
    ]
    counts = np.bincount(rating, minlength=len(ratings.scale) + 1)[1:]
    if unused := [label for label, count in zip(ratings.scale, counts, strict=True) if not count]:
        warnings.append(
            f"Nobody chose {quoted(unused)}. An unused level gets no threshold, as in R, and "
            "does not change the comparisons."
        )
    if ratings.participants < FEW_PEOPLE:
        warnings.append(
            f"With only {ratings.participants} participants, the p-values and intervals are "
            "likely to be too confident."
        )
    return warnings
