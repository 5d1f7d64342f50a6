"""How a study's factors relate to each other and to its participants."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError
from fairdash.memoizing import once_per_object
from fairdash.ratings.table import Ratings

WAVE = "wave"  # The factor that a study gains with a second wave of ratings.
MOST_LEVELS = 200
FEW_PEOPLE = 5  # A result that rests on fewer people carries a warning.


def implied(ratings: Ratings, column: str, other: str) -> NDArray[np.intp] | None:
    """Give the level of `other` that each level of `column` goes with, or None if any has several.

    Levels are given by their codes. A level of `column` that only occurs with blanks gets -1.
    """
    known = _implications(ratings)
    if (column, other) not in known:
        known[column, other] = _implied(ratings.codes(column), ratings.codes(other))
    return known[column, other]


@once_per_object
def _implications(_: Ratings) -> dict[tuple[str, str], NDArray[np.intp] | None]:
    return {}


def _implied(codes: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp] | None:
    other_of = np.full(codes.max() + 1, -1)
    filled = (codes >= 0) & (others >= 0)
    codes, others = codes[filled], others[filled]
    other_of[codes] = others
    return other_of if (other_of[codes] == others).all() else None


def determines(ratings: Ratings, column: str, other: str) -> bool:
    """Whether each level of `column` goes with only one level of `other`, ignoring blanks."""
    return implied(ratings, column, other) is not None


def renumbered(codes: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """List the codes that are in use, and renumber every code from 0. No code may be negative."""
    if codes.max() > 20 * len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.bincount(codes) > 0  # Counting is far quicker than sorting.
    return np.flatnonzero(used), used.cumsum()[codes] - 1


def combined_codes(ratings: Ratings, columns: Sequence[str]) -> NDArray[np.intp]:
    """Each rating's combination of these columns, numbered from 0. Blanks are one level more."""
    combined = np.zeros(len(ratings), dtype=np.intp)
    for column in columns:
        codes = ratings.codes(column) + 1
        combined = renumbered(combined * (codes.max() + 1) + codes)[1]
    return combined


def combinations_of(ratings: Ratings, columns: Sequence[str]) -> int:
    """Count the combinations of these columns' levels that occur."""
    return int(combined_codes(ratings, columns).max()) + 1


def jointly_determine(ratings: Ratings, columns: Sequence[str], other: str) -> bool:
    """Whether the levels of these columns, taken together, leave only one level of the other."""
    return combinations_of(ratings, [*columns, other]) == combinations_of(ratings, columns)


def varies(ratings: Ratings, factor: str) -> Literal["within", "between"]:
    """Whether one person meets several levels of the factor, or just one."""
    return "between" if determines(ratings, "participant", factor) else "within"


def differs_within_group(
    values: NDArray[np.integer], groups: NDArray[np.integer]
) -> NDArray[np.bool_]:
    """Mark each row whose value is not that of its group's last row. Groups are numbered from 0.

    No row is marked if the value is constant within every group.
    """
    last = np.zeros(int(groups.max()) + 1, dtype=values.dtype)
    last[groups] = values
    differs: NDArray[np.bool_] = last[groups] != values
    return differs


def is_about_people(ratings: Ratings, column: str) -> bool:
    """Whether at least four in five people have one value of a column in all their ratings."""
    people = ratings.codes("participant")
    differs = differs_within_group(pd.factorize(ratings.frame[column])[0], people)
    changing_people = np.count_nonzero(np.bincount(people[differs]))
    return bool(changing_people <= 0.2 * ratings.participants)


def people_by_cell(ratings: Ratings, cell: NDArray[np.intp]) -> NDArray[np.intp]:
    """Count the participants in each cell, given each rating's cell. The cell -1 is ignored."""
    pairs = np.unique((cell * ratings.participants + ratings.codes("participant"))[cell >= 0])
    return np.bincount(pairs // ratings.participants)


def varying_factors(ratings: Ratings) -> list[str]:
    return [factor for factor in ratings.factors if len(ratings.levels(factor)) > 1]


def too_many_levels(ratings: Ratings) -> list[str]:
    """Write a note for each factor that has too many levels to be shown."""
    return [
        f"“{factor}” has {count:,} levels, and at most {MOST_LEVELS} can be shown, so it is not "
        "offered. To use it, add a column to the file that puts its levels in groups."
        for factor in ratings.factors
        if (count := len(ratings.levels(factor))) > MOST_LEVELS
    ]


def usable_factors(ratings: Ratings) -> list[str]:
    """List the factors that a view can offer: those with several levels, but not too many."""
    factors = [f for f in varying_factors(ratings) if len(ratings.levels(f)) <= MOST_LEVELS]
    if not factors:
        raise InputError(
            " ".join(too_many_levels(ratings))
            or "These ratings have no factor with two or more levels, so there is nothing to "
            "compare. Add a column such as the scenario, and load the file on the Data page."
        )
    return factors


def is_even(ratings: Ratings, factor: str) -> bool:
    """Whether the factor puts everyone in groups of similar size, as random assignment does."""
    people = people_by_cell(ratings, ratings.codes(factor))
    fewest = max(FEW_PEOPLE, people.max() / 3)
    return bool(people.min() >= fewest and people.sum() == ratings.participants)


def described_levels(ratings: Ratings, factor: str, known: str | None = None) -> dict[str, str]:
    """Each level with what it stands for, such as "7 (6 v 2, dissimilar)" for condition 7.

    Anything that follows from the factor `known` is left out.
    """
    # Only factors with fewer levels describe this one. If its levels are bare numbers, a factor
    # with as many levels does too.
    size = len(ratings.levels(factor))
    if all(map(str.isdigit, ratings.levels(factor))):
        size += 1
    meanings = [
        np.take(ratings.levels(other), codes).tolist()
        for other in varying_factors(ratings)
        if other != factor
        and len(ratings.levels(other)) < size
        and (codes := implied(ratings, factor, other)) is not None
        and codes.min() >= 0
        and not (known and determines(ratings, known, other))
    ]
    return {
        level: f"{level} ({', '.join(meaning)})" if meaning else level
        for level, *meaning in zip(ratings.levels(factor), *meanings[:3], strict=True)
    }
