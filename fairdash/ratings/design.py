"""How a study's factors relate to each other and to its participants."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings

MOST_LEVELS = 200


def determines(ratings: Ratings, column: str, other: str) -> bool:
    """Whether each value of `column` goes with a single value of `other`."""
    codes, others = ratings.codes(column), ratings.codes(other)
    last_seen = np.zeros(codes.max() + 1, dtype=np.intp)
    last_seen[codes] = others
    return bool((last_seen[codes] == others).all())


def varies(ratings: Ratings, factor: str) -> Literal["within", "between"]:
    """Whether one person meets several levels of the factor, or just one."""
    return "between" if determines(ratings, "participant", factor) else "within"


def varying_factors(ratings: Ratings) -> list[str]:
    return [factor for factor in ratings.factors if len(ratings.levels(factor)) > 1]


def usable_factors(ratings: Ratings) -> list[str]:
    """Leaves out constants, and columns such as comments that differ on almost every row."""
    factors = [f for f in varying_factors(ratings) if len(ratings.levels(f)) <= MOST_LEVELS]
    if not factors:
        raise InputError(
            f"These ratings have no factor with 2 to {MOST_LEVELS} levels, so there is nothing "
            "to compare. Add a column such as the scenario, and load the file on the Data page."
        )
    return factors


def factors_by_size(ratings: Ratings, kind: str, most_levels: int) -> list[str]:
    """The within or between factors that are small enough to show, those with more levels first."""
    sizes = {factor: len(ratings.levels(factor)) for factor in varying_factors(ratings)}
    fitting = [f for f, size in sizes.items() if size <= most_levels and varies(ratings, f) == kind]
    return sorted(fitting, key=lambda factor: -sizes[factor])


def default_layout(ratings: Ratings, factors: Sequence[str]) -> tuple[str, str | None, str | None]:
    """Columns, rows and panels: what each person rated, by who rated it, by what is left."""
    within, between = (
        [factor for factor in factors_by_size(ratings, kind, 30) if factor in factors]
        for kind in ("within", "between")
    )
    chosen: list[str] = []
    for factor in within[:1] + between[:1] + within[1:] + between[1:]:
        if not any(determines(ratings, earlier, factor) for earlier in chosen):
            chosen.append(factor)
    panels = next((factor for factor in chosen[2:] if len(ratings.levels(factor)) <= 4), None)
    if not chosen:
        return min(factors, key=lambda factor: len(ratings.levels(factor))), None, None
    return chosen[0], chosen[1] if len(chosen) > 1 else None, panels


def default_model(ratings: Ratings) -> tuple[list[str], str | None]:
    """Factors, and one to take in turn: what each person rated, a condition at a time."""
    within, between = (factors_by_size(ratings, kind, 30) for kind in ("within", "between"))
    if len(within) >= 2:
        return within[:2], between[0] if between else None
    return [f for f in default_layout(ratings, usable_factors(ratings))[:2] if f], None


def described_levels(ratings: Ratings, factor: str, known: str | None = None) -> dict[str, str]:
    """Each level with what it stands for, such as "7 (6 v 2, dissimilar)" for condition 7.

    What the factor `known` already tells the reader is left out.
    """
    implied = [
        other
        for other in varying_factors(ratings)
        if other != factor
        and len(ratings.levels(other)) < len(ratings.levels(factor))
        and determines(ratings, factor, other)
        and not (known and determines(ratings, known, other))
    ]
    first = np.unique(ratings.codes(factor), return_index=True)[1]
    meanings = [np.take(ratings.levels(f), ratings.codes(f)[first]).tolist() for f in implied[:3]]
    return {
        level: f"{level} ({', '.join(meaning)})" if meaning else level
        for level, *meaning in zip(ratings.levels(factor), *meanings, strict=True)
    }
