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
FEW_PEOPLE = 5  # a result that rests on fewer says so


def implied(ratings: Ratings, column: str, other: str) -> NDArray[np.intp] | None:
    """For each value of `column`, the one value of `other` that it goes with, if there is one."""
    known = _implications(ratings)
    if (column, other) not in known:
        known[column, other] = _implied(ratings.codes(column), ratings.codes(other))
    return known[column, other]


@once_per_object
def _implications(_: Ratings) -> dict[tuple[str, str], NDArray[np.intp] | None]:
    return {}


def _implied(codes: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp] | None:
    found = np.full(codes.max() + 1, -1)
    filled = (codes >= 0) & (others >= 0)
    codes, others = codes[filled], others[filled]
    found[codes] = others
    return found if (found[codes] == others).all() else None


def determines(ratings: Ratings, column: str, other: str) -> bool:
    return implied(ratings, column, other) is not None


def renumbered(codes: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The codes in use, and each one's place among them. None may be negative."""
    if codes.max() > 20 * len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.bincount(codes) > 0  # counting is far quicker than sorting
    return np.flatnonzero(used), used.cumsum()[codes] - 1


def combined_codes(ratings: Ratings, columns: Sequence[str]) -> NDArray[np.intp]:
    """Each rating's combination of these columns, numbered from 0. Blanks are one level more."""
    combined = np.zeros(len(ratings), dtype=np.intp)
    for column in columns:
        codes = ratings.codes(column) + 1
        combined = renumbered(combined * (codes.max() + 1) + codes)[1]
    return combined


def combinations_of(ratings: Ratings, columns: Sequence[str]) -> int:
    """How many occur."""
    return int(combined_codes(ratings, columns).max()) + 1


def fixes(ratings: Ratings, columns: Sequence[str], other: str) -> bool:
    """Whether the levels of these columns, taken together, leave only one level of the other."""
    return combinations_of(ratings, [*columns, other]) == combinations_of(ratings, columns)


def varies(ratings: Ratings, factor: str) -> Literal["within", "between"]:
    """Whether one person meets several levels of the factor, or just one."""
    return "between" if determines(ratings, "participant", factor) else "within"


def is_about_people(ratings: Ratings, column: str) -> bool:
    """Whether most people have one value of a factor or a covariate in all their ratings."""
    people, values = ratings.codes("participant"), pd.factorize(ratings.frame[column])[0]
    last = np.zeros(ratings.participants, dtype=values.dtype)
    last[people] = values
    changing = np.count_nonzero(np.bincount(people[last[people] != values]))
    return bool(changing <= 0.2 * ratings.participants)


def people_by_cell(ratings: Ratings, cell: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many participants are in each cell, from each rating's cell; −1 is none."""
    pairs = np.unique((cell * ratings.participants + ratings.codes("participant"))[cell >= 0])
    return np.bincount(pairs // ratings.participants)


def varying_factors(ratings: Ratings) -> list[str]:
    return [factor for factor in ratings.factors if len(ratings.levels(factor)) > 1]


def too_many_levels(ratings: Ratings) -> list[str]:
    return [
        f"“{factor}” has {count:,} levels, and at most {MOST_LEVELS} can be shown, so it is not "
        "offered. To use it, add a column to the file that puts its levels in groups."
        for factor in ratings.factors
        if (count := len(ratings.levels(factor))) > MOST_LEVELS
    ]


def usable_factors(ratings: Ratings) -> list[str]:
    """Leaves out constants, and those that `too_many_levels` names."""
    factors = [f for f in varying_factors(ratings) if len(ratings.levels(f)) <= MOST_LEVELS]
    if not factors:
        raise InputError(
            " ".join(too_many_levels(ratings))
            or "These ratings have no factor with two or more levels, so there is nothing to "
            "compare. Add a column such as the scenario, and load the file on the Data page."
        )
    return factors


def is_even(ratings: Ratings, factor: str) -> bool:
    """Assignment makes groups of about one size and leaves nobody out; a trait seldom does."""
    people = people_by_cell(ratings, ratings.codes(factor))
    fewest = max(FEW_PEOPLE, people.max() / 3)
    return bool(people.min() >= fewest and people.sum() == ratings.participants)


def described_levels(ratings: Ratings, factor: str, known: str | None = None) -> dict[str, str]:
    """Each level with what it stands for, such as "7 (6 v 2, dissimilar)" for condition 7.

    What the factor `known` already tells the reader is left out.
    """
    # A bare number says less than a factor of its own size does.
    size = len(ratings.levels(factor)) + all(map(str.isdigit, ratings.levels(factor)))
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
