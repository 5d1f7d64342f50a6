"""Describes a study's design in one sentence, so that its author can check it."""

import numpy as np

from fairdash.ratings.defaults import varied_factors
from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import combined_codes, varies, varying_factors
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import counted, listed
from fairdash.wording.sizes import rows_an_answer


def design_sentence(ratings: Ratings) -> str:
    """A sentence such as "90 people each rated 12 vignettes, under 3 conditions"."""
    people = counted(ratings.participants, "person", "people")
    varied = varied_factors(ratings)
    if ratings.kind == "choice":
        return _choice_sentence(ratings, people, varied)
    sampled = ratings.design.within(varying_factors(ratings)).sampled
    rated_factor = next(
        (name for name in [*sampled, *varied] if varies(ratings, name) == "within"), None
    )
    if rated_factor:
        levels_rated = _per_person(ratings, combined_codes(ratings, [rated_factor]))
        total = len(ratings.levels(rated_factor))
        how_many = (
            _span(levels_rated)
            if levels_rated.max() == total
            else f"{_span(levels_rated)} of {total:,}"
        )
        sentence = f"{people} each rated {how_many} {plural(rated_factor)}"
    else:
        ratings_given = np.bincount(ratings.codes("participant"))
        noun = "rating" if ratings_given.max() == 1 else "ratings"
        sentence = f"{people} each gave {_span(ratings_given)} {noun}"
    others = [name for name in [*varied, *sampled] if name != rated_factor]
    if not others:
        return sentence
    sizes = [f"{len(ratings.levels(name)):,} {plural(name)}" for name in others]
    return f"{sentence}, under {listed(sizes)}"


def _choice_sentence(ratings: Ratings, people: str, varied: list[str]) -> str:
    answers = np.bincount(ratings.codes("participant")) // rows_an_answer(ratings)
    if not ratings.options:
        attributes = counted(len(varied), "attribute")
        return f"{people} each chose among {_span(answers)} profiles, which had {attributes}"
    times = "once" if answers.max() == 1 else f"{_span(answers)} times"
    sentence = f"{people} each chose {times} among {counted(rows_an_answer(ratings), 'option')}"
    sizes = [
        f"{len(ratings.levels(name)):,} {plural(name)}"
        for name in varied
        if name != ratings.options
    ]
    return f"{sentence}, under {listed(sizes)}" if sizes else sentence


def _per_person(ratings: Ratings, codes: np.ndarray) -> np.ndarray:
    """How many different codes each participant has."""
    size = int(codes.max()) + 1
    return np.bincount(np.unique(ratings.codes("participant") * size + codes) // size)


def _span(counts: np.ndarray) -> str:
    return f"{counts.max():,}" if counts.min() == counts.max() else f"up to {counts.max():,}"
