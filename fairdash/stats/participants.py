"""Describes who took part, from the factors that are about the person, such as age."""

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
    """Count the people who gave each answer to each question about themselves.

    An amount with many values, such as age, gets one row with its median and range.
    """
    if ratings.totals is not None and not factors and not ratings.kept:
        return ratings.totals
    return _counted(ratings, factors, is_for_readers=False)


def totals_for_readers(ratings: Ratings) -> pd.DataFrame:
    """Like `who_took_part`, but safe to share: it has no range, and no answer that fewer than five
    people gave."""
    return _counted(ratings, None, is_for_readers=True)


def _counted(ratings: Ratings, factors: Sequence[str] | None, is_for_readers: bool) -> pd.DataFrame:
    _, first_rows = np.unique(ratings.codes("participant"), return_index=True)
    rows: list[tuple[str, str, int]] = []
    for trait in factors or [factor for factor in ratings.factors if factor in ratings.traits]:
        levels = ratings.levels(trait)
        codes = ratings.codes(trait)[first_rows]
        counts = np.bincount(codes[codes >= 0], minlength=len(levels))
        answers = dict(zip(levels, counts.tolist(), strict=True))
        # Other numbers, such as a country's code, have no meaningful median.
        if headings.trait_in(headings.words(trait)) in _AMOUNTS:
            answers = _with_median(answers, show_range=not is_for_readers)
        blank = int((codes < 0).sum())
        if is_for_readers:
            counted = _without_rare(answers, blank)
        else:
            counted = [*_with_rare_pooled(answers).items(), ("No answer", blank)]
        rows += [(trait, answer, count) for answer, count in counted if count]
    table = pd.DataFrame(rows, columns=["about", "answer", "people"])
    return table.assign(share=table["people"] / ratings.participants)


def _with_median(answers: dict[str, int], show_range: bool) -> dict[str, int]:
    """Replace the numeric answers with one that gives their median, if there are many."""
    numbers = {answer: number for answer in answers if (number := as_number(answer)) is not None}
    if len(numbers) <= _MOST_ANSWERS:
        return answers
    values = np.repeat(list(numbers.values()), [answers[answer] for answer in numbers])
    label = f"Median {np.median(values):g}"
    if show_range:
        label += f", from {values.min():g} to {values.max():g}"
    others = {answer: count for answer, count in answers.items() if answer not in numbers}
    return {label: len(values), **others}


def _with_rare_pooled(answers: dict[str, int]) -> dict[str, int]:
    """Keep the commonest answers, and count the rest in one row."""
    rare = _commonest(answers)[_MOST_ANSWERS + 1 :]
    pooled = dict(answers)
    if rare:
        pooled[f"{len(rare)} other answers"] = sum(pooled.pop(answer) for answer in rare)
    return pooled


def _commonest(answers: Mapping[str, int]) -> list[str]:
    return sorted(answers, key=lambda answer: -answers[answer])


def _without_rare(answers: Mapping[str, int], blank: int) -> list[tuple[str, int]]:
    """Rare answers join the blanks, and are left out if even together they are few."""
    common = _commonest(answers)[:_MOST_ANSWERS]
    shown = [(answer, n) for answer, n in answers.items() if answer in common and n >= FEW_PEOPLE]
    rest = sum(answers.values()) - sum(n for _, n in shown) + blank
    if rest < FEW_PEOPLE:
        return shown
    if rest == blank:
        return [*shown, ("No answer", rest)]
    return [*shown, ("Other, or no answer" if blank else "Other answers", rest)]
