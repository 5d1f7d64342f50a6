"""Finds what the cells of some ratings cannot support, whatever the random terms are."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import quoted
from fairdash.ratings.structure import FEW_PEOPLE, implied
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Indices, is_constant_within
from fairdash.stats.models.cells import CellGrid


def nothing_to_fit(ratings: Ratings, cell: Indices) -> str:
    """Say why no model can be fitted to these ratings, or return "" if one can."""
    rating = ratings.frame["rating"].to_numpy()
    person = ratings.codes("participant")
    if rating.min() == rating.max():
        is_a_number = ratings.kind == "continuous"
        value = quoted([f"{rating[0]:,.10g}" if is_a_number else ratings.scale[rating[0] - 1]])
        return f"Every rating has one value only, {value}, so there is nothing to compare."
    if ratings.participants == 1:
        return "There is only one participant, so nothing can be said about people in general."
    if is_constant_within(cell, person):
        return (
            "Each cell was rated by only one participant, so a difference between cells cannot "
            "be told from a difference between people."
        )
    if len(rating) > ratings.participants and is_constant_within(person, rating):
        return (
            "Nobody ever changed their rating, so the model cannot converge. Keep one rating a "
            "person, or use the Wilcoxon tests."
        )
    return ""


def empty_cells(ratings: Ratings, grid: CellGrid, cell: Indices) -> list[str]:
    """Warn of nested factors, and of the cells that could have been rated but were not."""
    is_rated = np.bincount(cell, minlength=len(grid)) > 0
    if is_rated.all():
        return []
    possible, warnings = nesting(ratings, grid)
    if empty := grid.names(np.flatnonzero(possible & ~is_rated)):
        warnings.append(
            f"Nobody rated {quoted(empty, len(empty))}. An empty cell has no contrasts or letters."
        )
    return warnings


def finite_cells(
    ratings: Ratings, grid: CellGrid, rating: Indices, cell: Indices
) -> tuple[Indices, list[str]]:
    """Return the cells whose means have a finite estimate, and a warning about each of the rest.

    A cell has none if it is empty, or if all its ratings are at one end of the answers.
    """
    points = len(ratings.scale) + 1
    seen = np.bincount(cell * points + rating, minlength=len(grid) * points).reshape(-1, points) > 0
    lowest = seen.argmax(axis=1)
    highest = points - 1 - seen[:, ::-1].argmax(axis=1)
    finite = seen.any(axis=1)
    warnings = empty_cells(ratings, grid, cell)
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


def nesting(ratings: Ratings, grid: CellGrid) -> tuple[NDArray[np.bool_], list[str]]:
    """Mark the cells that can exist, and warn of each factor that is nested in another."""
    possible = np.ones(len(grid), dtype=bool)
    warnings = []
    for inner, outer in permutations(range(len(grid.factors)), 2):
        a, b = grid.factors[inner], grid.factors[outer]
        if grid.shape[outer] == 1:
            continue
        outer_level = implied(ratings, a, b)
        if outer_level is None:
            continue
        possible &= outer_level[grid.codes[inner]] == grid.codes[outer]
        if grid.shape[inner] > grid.shape[outer] or inner > outer:
            warnings.append(
                f"“{a}” is nested in “{b}”: each of its levels occurs with only one of the "
                f"other's. Only the cells that exist are compared, and an effect of “{b}” cannot "
                f"be told apart from that of “{a}”."
            )
    return possible, warnings


def design_warnings(ratings: Ratings, grid: CellGrid, unused: Sequence[str] = ()) -> list[str]:
    """Warn of a factor with one level, of answers that are `unused`, and of very few people."""
    warnings = [
        f"{quoted([factor])} has only one level here, so it has no effect to test."
        for factor, levels in zip(grid.factors, grid.levels, strict=True)
        if len(levels) == 1
    ]
    if unused:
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
