"""Which columns hold items: things that a study drew from many possible ones, as it drew people."""

import re
from collections.abc import Sequence

from fairdash.ratings import headings
from fairdash.ratings.design import (
    MOST_LEVELS,
    combinations_of,
    crossable,
    default_factors,
    design_factors,
    determines,
    leading_factors,
)
from fairdash.ratings.table import Ratings, per_ratings

FEWEST_UNNAMED = 5  # levels; a column with fewer is more likely a factor of the design
_FEWEST_NAMED = 3


def sampled_items(
    ratings: Ratings, factors: Sequence[str], covariates: Sequence[str] = ()
) -> list[str]:
    """Among the columns that an analysis of these factors leaves out; the finest first."""
    left_out = [column for column in _left_out(ratings, factors) if column not in covariates]
    found = [column for column in left_out if _holds_items(ratings, column, factors)]
    found.sort(key=lambda column: (-len(ratings.levels(column)), not _named_as_items(column)))
    items: list[str] = []
    for column in found:
        finer = [item for item in items if _fixes(ratings, [item], column)]
        same = any(_fixes(ratings, [column], item) for item in finer)
        # A number that describes each item, such as its length, is no sample itself.
        describes = finer and column in covariate_choices(ratings)
        if not same and (not describes or _is_nested(ratings, column, factors)):
            items.append(column)
    return items


def unsampled(ratings: Ratings, used: Sequence[str], items: Sequence[str]) -> list[str]:
    """The design's other columns that have levels enough to be a sample after all."""
    return [
        column
        for column in _left_out(ratings, [*used, *items])
        if column in design_factors(ratings)
        and not headings.says("sequence", headings.words(column))
        and not any(_fixes(ratings, [item], column) for item in items)
    ]


def _left_out(ratings: Ratings, used: Sequence[str]) -> list[str]:
    """Those that say more than the cells do, and than who rated."""
    factors = [name for name in used if name in ratings.factors]
    return [
        column
        for column in ratings.factors
        if column not in (*used, *ratings.traits)
        and _FEWEST_NAMED <= len(ratings.levels(column)) <= len(ratings) / 2
        and not _fixes(ratings, factors, column)
        and not _fixes(ratings, [column], "participant")
    ]


def _holds_items(ratings: Ratings, column: str, factors: Sequence[str]) -> bool:
    words, levels = headings.words(column), len(ratings.levels(column))
    if _named_as_items(column) or levels < FEWEST_UNNAMED:
        return _named_as_items(column)
    if _is_nested(ratings, column, factors):
        # Unless it only numbers the combinations of a few small factors, as conditions do.
        small = [f for f in ratings.factors if len(ratings.levels(f)) < FEWEST_UNNAMED]
        parts = [f for f in small if _fixes(ratings, [column], f)]
        return not (headings.says("condition", words) and _fixes(ratings, parts, column))
    if headings.says("condition", words) or headings.says("sequence", words):
        return False
    if levels <= MOST_LEVELS and column not in design_factors(ratings):
        return False
    if column not in ratings.numeric or re.search(r"\b\w?id$", words):
        return True
    # Numbers may be another answer, unless each is met once in a cell, as things to rate are.
    once = combinations_of(ratings, ["participant", column, *factors]) >= 0.9 * len(ratings)
    repeated = combinations_of(ratings, ["participant", *factors]) <= 0.8 * len(ratings)
    # An amount, such as a distance, takes many values that any one person never meets.
    listed = 2 * combinations_of(ratings, ["participant", column]) >= levels * ratings.participants
    return once and repeated and listed


def _is_nested(ratings: Ratings, column: str, factors: Sequence[str]) -> bool:
    return any(ratings.levels(f)[1:] and determines(ratings, column, f) for f in factors)


def _fixes(ratings: Ratings, columns: Sequence[str], other: str) -> bool:
    return combinations_of(ratings, [*columns, other]) == combinations_of(ratings, columns)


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
