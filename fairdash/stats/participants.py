"""Who took part, from the factors that are about the person."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fairdash.importing.roles import headings
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.ratings.table import Ratings
from fairdash.tables.text import as_number

_MOST_ANSWERS = 12
_AMOUNTS = ("age", "year of birth", "income", "experience")


def who_took_part(ratings: Ratings, factors: Sequence[str] | None = None) -> pd.DataFrame:
    """A row for each answer, counting each person once. Many numbers are told by their median."""
    if ratings.totals is not None and not factors and not ratings.kept:
        return ratings.totals
    return _counted(ratings, factors, is_for_readers=False)


def totals_for_readers(ratings: Ratings) -> pd.DataFrame:
    """Without any answer that fewer than five people gave, and without the ends of a range."""
    return _counted(ratings, None, is_for_readers=True)


def _counted(ratings: Ratings, factors: Sequence[str] | None, is_for_readers: bool) -> pd.DataFrame:
    _, first = np.unique(ratings.codes("participant"), return_index=True)
    rows: list[tuple[str, str, int]] = []
    for trait in factors or [factor for factor in ratings.factors if factor in ratings.traits]:
        levels, codes = ratings.levels(trait), ratings.codes(trait)[first]
        counts = np.bincount(codes[codes >= 0], minlength=len(levels))
        answers = dict(zip(levels, counts.tolist(), strict=True))
        numbers = {level: n for level in levels if (n := as_number(level)) is not None}
        is_amount = headings.trait_in(headings.words(trait)) in _AMOUNTS  # and no country's code
        if len(numbers) > _MOST_ANSWERS and is_amount:
            each = np.repeat(list(numbers.values()), [answers.pop(level) for level in numbers])
            span = "" if is_for_readers else f", from {each.min():g} to {each.max():g}"
            answers = {f"Median {np.median(each):g}{span}": len(each), **answers}
        blank = int((codes < 0).sum())
        if is_for_readers:
            counted = _without_rare(answers, blank)
        else:
            if rare := _commonest(answers)[_MOST_ANSWERS + 1 :]:
                answers[f"{len(rare)} other answers"] = sum(answers.pop(answer) for answer in rare)
            counted = [*answers.items(), ("No answer", blank)]
        rows += [(trait, answer, count) for answer, count in counted if count]
    table = pd.DataFrame(rows, columns=["about", "answer", "people"])
    return table.assign(share=table["people"] / ratings.participants)


def _commonest(answers: Mapping[str, int]) -> list[str]:
    return sorted(answers, key=lambda answer: -answers[answer])


def _without_rare(answers: Mapping[str, int], blank: int) -> list[tuple[str, int]]:
    """Rare answers join the blanks, and are left out if even together they are few."""
    common = _commonest(answers)[:_MOST_ANSWERS]
    shown = [(answer, n) for answer, n in answers.items() if answer in common and n >= FEW_PEOPLE]
    rest = sum(answers.values()) - sum(n for _, n in shown) + blank
    label = "No answer" if rest == blank else "Other, or no answer" if blank else "Other answers"
    return shown + [(label, rest)] * (rest >= FEW_PEOPLE)
