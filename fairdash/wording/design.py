"""A study's design, said back in a sentence."""

import numpy as np

from fairdash.ratings.defaults import varied_factors
from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import combined_codes, varies, varying_factors
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import counted, listed


def design_sentence(ratings: Ratings) -> str:
    """Such as "90 people each rated 12 vignettes, under 3 conditions"."""
    people = counted(ratings.participants, "person", "people")
    varied = varied_factors(ratings)
    sampled = ratings.design.within(varying_factors(ratings)).sampled
    things = next((name for name in [*sampled, *varied] if varies(ratings, name) == "within"), None)
    if things:
        met = _per_person(ratings, combined_codes(ratings, [things]))
        total = len(ratings.levels(things))
        how_many = _span(met) if met.max() == total else f"{_span(met)} of {total:,}"
        sentence = f"{people} each rated {how_many} {plural(things)}"
    else:
        given = np.bincount(ratings.codes("participant"))
        sentence = (
            f"{people} each gave {_span(given)} {'rating' if given.max() == 1 else 'ratings'}"
        )
    others = [name for name in [*varied, *sampled] if name != things]
    if not others:
        return sentence
    return (
        f"{sentence}, under {listed([f'{len(ratings.levels(n)):,} {plural(n)}' for n in others])}"
    )


def _per_person(ratings: Ratings, codes: np.ndarray) -> np.ndarray:
    """How many different codes each participant has."""
    size = int(codes.max()) + 1
    return np.bincount(np.unique(ratings.codes("participant") * size + codes) // size)


def _span(counts: np.ndarray) -> str:
    return f"{counts.max():,}" if counts.min() == counts.max() else f"up to {counts.max():,}"
