"""Turns the answers to a scale's items into its score, and into a measure for each item."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import scale_items
from fairdash.importing.scales.answers import Answers
from fairdash.ratings.composite import Composite
from fairdash.tables.table import Table
from fairdash.tables.text import as_text


def scored(
    table: Table, name: str, answers: Answers, items: scale_items.Items, reverse: Collection[int]
) -> tuple[Answers, dict[str, Answers]]:
    """Give the scale's scores, and each item's answers as given, by its measure's name."""
    turned = _reversed(table, name, items, reverse)
    ends = answers.bounds
    if turned and not ends:
        raise InputError(f"To reverse an item of “{name}”, set the two ends of its scale.")
    numbers, singles = {}, {}
    for item, positions in items.items():
        indices = [answers.positions.index(position) for position in positions]
        single = replace(
            answers, points=answers.points[:, indices], positions=positions, item_of=name
        )
        numbers[item] = single.numbers.ravel()
        if item in turned and ends:
            numbers[item] = sum(ends) - numbers[item]
        singles[f"{item} (reversed in {name})" if item in turned else item] = single

    composite = Composite(pd.DataFrame(numbers), frozenset(turned))
    scores = composite.scores().to_numpy()
    has_score = ~np.isnan(scores)
    if not has_score.any():
        raise InputError(
            f"Nobody answered more than half of the items of “{name}”, so it has no scores. "
            "Check which columns are its items."
        )
    too_few = int((composite.answers.notna().any(axis=1) & ~has_score).sum())
    cautions = _against_the_rest(name, composite)
    score = replace(
        answers,
        scale=replace(answers.scale, cautions=[*answers.scale.cautions, *cautions]),
        labels=[as_text(end) for end in ends or ()],
        points=scores.reshape(len(answers.points), -1),
        positions=next(iter(items.values())),
        notes=[*answers.notes, *_notes(name, composite, too_few), *cautions],
        kind="continuous",
        ends=ends,
        composite=replace(composite, answers=composite.answers[has_score].reset_index(drop=True)),
    )
    return score, singles


def _reversed(
    table: Table, name: str, items: scale_items.Items, reverse: Collection[int]
) -> list[str]:
    """Name the reversed items. An item must be reversed in all of its columns or in none."""
    turned = [item for item, positions in items.items() if set(positions) & set(reverse)]
    for item in turned:
        if rest := [table.names[position] for position in items[item] if position not in reverse]:
            raise InputError(
                f"The item {quoted([item])} of “{name}” is reversed in only some of its columns. "
                f"Reverse {quoted(rest)} too, or recode the column that runs the other way."
            )
    return turned


def _notes(name: str, composite: Composite, too_few: int) -> list[str]:
    sentence = (
        f"“{name}” is the mean of {len(composite.items)} items: {quoted(composite.items, 30)}."
    )
    notes = [sentence]
    if turned := [item for item in composite.items if item in composite.reversed]:
        notes.append(f"Reversed before the mean was taken: {quoted(turned, 30)}.")
    rule = f"A score needs answers to at least {composite.fewest_answers} of the items."
    notes.append(f"{rule} Left out with fewer: {too_few:,}." if too_few else rule)
    return notes


def _against_the_rest(name: str, composite: Composite) -> list[str]:
    against = scale_items.reversed_items(composite.answers)
    if not against:
        return []
    return [
        f"In “{name}”, the answers to {quoted(against)} run against the other items. Check which "
        "items are reversed."
    ]
