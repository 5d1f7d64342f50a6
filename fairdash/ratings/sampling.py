"""Which columns hold items: things that a study drew from many possible ones, as it drew people."""

import re
from collections.abc import Sequence

from fairdash.ratings import headings
from fairdash.ratings.design import (
    MOST_BLANK,
    combinations_of,
    crossable,
    default_factors,
    design_factors,
    determines,
    leading_factors,
    varies,
    varying_factors,
)
from fairdash.ratings.table import Ratings, per_ratings

FEWEST_UNNAMED = 5  # levels; a column with fewer is more likely a factor of the design
_FEWEST_NAMED = 3


def sampled_items(
    ratings: Ratings, factors: Sequence[str], covariates: Sequence[str] = ()
) -> list[str]:
    """Among the columns that an analysis of these factors leaves out. The finest, of any nested."""
    found = [
        column
        for column in varying_factors(ratings)
        if column not in (*factors, *covariates) and _holds_items(ratings, column, factors)
    ]
    found.sort(key=lambda column: (-len(ratings.levels(column)), not _named_as_items(column)))
    return [
        column
        for at, column in enumerate(found)
        if not any(determines(ratings, finer, column) for finer in found[:at])
    ]


def _holds_items(ratings: Ratings, column: str, factors: Sequence[str]) -> bool:
    levels, named = len(ratings.levels(column)), _named_as_items(column)
    if (
        column in ratings.traits
        or not (_FEWEST_NAMED if named else FEWEST_UNNAMED) <= levels <= len(ratings) / 2
        or (ratings.codes(column) < 0).mean() > MOST_BLANK
    ):
        return False
    ratings = ratings.complete([column, *factors])
    if combinations_of(ratings, [column, *factors]) == combinations_of(ratings, factors) or (
        levels >= ratings.participants and determines(ratings, column, "participant")
    ):
        return False  # it says no more than the cells do, or than who rated
    words = headings.words(column)
    if named or headings.says("condition", words):
        return named
    if any(ratings.levels(f)[1:] and determines(ratings, column, f) for f in factors):
        return True
    # Anything else must be met once in a cell, as a list of things to rate is.
    once = combinations_of(ratings, ["participant", column, *factors]) >= 0.9 * len(ratings)
    repeated = combinations_of(ratings, ["participant", *factors]) <= 0.8 * len(ratings)
    within = varies(ratings, column) == "within"
    return once and repeated and within and not headings.says("sequence", words)


def _named_as_items(column: str) -> bool:
    """By its last word: "vignette id" is, and "vignette length" is not."""
    words = re.sub(r" (id|no|nr|number|name|index)$", "", headings.words(column)).split()
    return bool(words) and headings.says("sampled", words[-1])


@per_ratings
def factors_to_test(ratings: Ratings) -> list[str]:
    """`default_factors`, less one whose levels are samples of another's: vignettes of a version."""
    design = list(design_factors(ratings))

    def is_sampled(column: str) -> bool:
        levels = len(ratings.levels(column))
        others = [f for f in design if 2 * len(ratings.levels(f)) <= levels]
        nested = [f for f in others if determines(ratings, column, f)]
        # A grid's questions are called items too, and they are what its reader wants to compare.
        drawn = re.search("vignett|stim", headings.words(column))
        return levels >= FEWEST_UNNAMED and column in sampled_items(
            ratings, nested or (others if drawn else [column])
        )

    items = [factor for factor in design if is_sampled(factor)]
    rest = [factor for factor in design if factor not in items]
    # A number that describes each item, such as its length, is a covariate.
    numbers = [
        f
        for f in covariate_choices(ratings)
        if any(determines(ratings, i, f) for i in items if f in rest)
    ]
    rest = [factor for factor in rest if factor not in numbers] or rest
    if rest == design:
        return default_factors(ratings)
    return crossable(ratings, leading_factors(ratings, rest))


def covariate_choices(ratings: Ratings) -> list[str]:
    """Covariates, and the factors whose levels are amounts, not the numbers of things."""
    return [
        column
        for column in ratings.numeric
        if column in ratings.covariates
        or (
            len(ratings.levels(column)) >= FEWEST_UNNAMED
            and not _named_as_items(column)
            and not headings.says("condition", headings.words(column))
        )
    ]


def plural(column: str) -> str:
    """What a column's levels are called: "vignettes"."""
    name = re.sub(r"[ _.]?id$", "", column.lower()) if _named_as_items(column) else column.lower()
    if name == "stimulus":
        return "stimuli"
    regular = re.fullmatch(r"[a-z]{3,}(?<![sxyzh])", name)
    return f"{name}s" if regular else f"levels of “{column}”"
