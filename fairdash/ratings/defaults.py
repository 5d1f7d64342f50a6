"""Chooses the factors that an analysis uses by default, according to the ratings' design."""

from collections.abc import Sequence
from math import prod

from fairdash.errors import quoted
from fairdash.memoizing import once_per_object
from fairdash.ratings.structure import (
    FEW_PEOPLE,
    jointly_determine,
    usable_factors,
    varying_factors,
)
from fairdash.ratings.table import Ratings

_MOST_CROSSED = 3
_MOST_CELLS = 60
_FEWEST_AMOUNTS = 5


def varied_factors(ratings: Ratings) -> list[str]:
    """The design's factors that still have several levels, which a filter may change."""
    return ratings.design.within(varying_factors(ratings)).varied


def default_factors(ratings: Ratings, among: Sequence[str] | None = None) -> list[str]:
    """List the factors that were varied.

    A view needs a factor. If nothing was varied it gets the sampled items, or else the factor with
    the fewest levels, preferring one about the person.
    """
    among = usable_factors(ratings) if among is None else among
    design = ratings.design.within(among)
    if ratings.options in among:
        return list(dict.fromkeys([ratings.options, *design.varied]))
    if design.varied or design.sampled:
        return design.varied or design.sampled[:1]
    return [min(among, key=lambda name: (name not in ratings.traits, len(ratings.levels(name))))]


@once_per_object
def factors_to_test(ratings: Ratings) -> list[str]:
    """Pick the default factors, adding each only if its cells still have enough people.

    A choice, and a study that varied more than three factors, are compared one factor at a time.
    So they get all their factors.
    """
    first, *rest = default_factors(ratings)
    if ratings.kind == "choice" or len(rest) >= _MOST_CROSSED:
        return [first, *rest]
    chosen = [first]
    for factor in rest:
        cells = prod(len(ratings.levels(name)) for name in [*chosen, factor])
        if cells > _MOST_CELLS or jointly_determine(ratings, chosen, factor):
            continue
        people = ratings.frame.groupby([*chosen, factor])["participant"].nunique()
        if people.median() >= min(FEW_PEOPLE, ratings.participants):
            chosen.append(factor)
    return chosen


def pooled_over(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """List the varied factors that a view of these factors averages over."""
    return [
        name for name in varied_factors(ratings) if not jointly_determine(ratings, factors, name)
    ]


def pooling_note(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """A sentence, if a view of these factors leaves out something that was varied."""
    pooled = pooled_over(ratings, factors)
    if not pooled:
        return []
    return [f"The study also varied {quoted(pooled)}, which this view does not tell apart."]


def covariate_choices(ratings: Ratings) -> list[str]:
    """List what a model can adjust for: covariates, and factors whose levels are amounts."""
    return ratings.covariates + [
        name
        for name in ratings.factors
        if name in ratings.numeric
        and len(ratings.levels(name)) >= _FEWEST_AMOUNTS
        and name not in ratings.design.sampled
    ]
