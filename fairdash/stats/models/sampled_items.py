"""Which of a design's sampled items an analysis has to allow for."""

from collections.abc import Sequence

from fairdash.importing.design.design_proposal import proposed_sample
from fairdash.ratings.structure import jointly_determine, varying_factors
from fairdash.ratings.table import Ratings


def sampled_items(
    ratings: Ratings, factors: Sequence[str], covariates: Sequence[str] = ()
) -> list[str]:
    """The design's items that an analysis of these factors does not tell apart, finest first.

    Where the author has stated nothing, the analysis is taken to name what was varied.
    """
    design = ratings.design
    is_stated = design.is_stated or design.is_sample_stated
    sampled = design.sampled if is_stated else proposed_sample(ratings, factors)
    items = [
        name
        for name in varying_factors(ratings)
        if name in sampled
        and name not in covariates
        and not jointly_determine(ratings, factors, name)
    ]
    return sorted(items, key=lambda name: -len(ratings.levels(name)))
