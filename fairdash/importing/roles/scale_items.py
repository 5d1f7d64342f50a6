"""Sorts the columns of a scale into its items, and finds the items that run the other way."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.scales.inference import find_scale
from fairdash.tables.table import Codebook, Table, distinct
from fairdash.tables.text import as_number, shortened, without_formatting

# Each item's readable name, with its column for each thing that was rated, in one order of things.
Items = dict[str, list[int]]
_SAMPLED_ROWS = 5000
_WEAKEST_REVERSAL = 0.25


def items_of(columns: Sequence[ColumnProfile]) -> Items:
    """Sort columns into items. In a wide file, one item has a column for each thing that was rated.

    For example, "Merit_fair_1" and "Parity_fair_1" are one item, which was asked about two models.
    """
    for labels, things in _ways_to_split(columns):
        cells = dict(zip(zip(labels, things, strict=True), columns, strict=True))
        item_labels, thing_labels = list(dict.fromkeys(labels)), list(dict.fromkeys(things))
        is_crossed = len(cells) == len(columns) == len(item_labels) * len(thing_labels)
        if is_crossed and all(labels) and min(len(item_labels), len(thing_labels)) > 1:
            positions = [[cells[i, thing].position for thing in thing_labels] for i in item_labels]
            return dict(zip(distinct(map(shortened, item_labels)), positions, strict=True))
    names = distinct(shortened(statement_of(column)) for column in columns)
    return {name: [column.position] for name, column in zip(names, columns, strict=True)}


def statement_of(column: ColumnProfile) -> str:
    """The text of a grid's row, or else the whole heading."""
    return headings.question_and_item(column.heading)[1] or column.heading


def _ways_to_split(columns: Sequence[ColumnProfile]) -> Iterator[tuple[list[str], list[str]]]:
    """Suggest each column's item and the thing that it is about, the likeliest way first."""
    questions = [headings.question_and_item(column.heading)[0] for column in columns]
    rows = [headings.question_and_item(column.heading)[1] for column in columns]
    if all(rows):
        rows_are_names = all(row.count(" ") < 2 for row in rows) and not any(
            headings.measure_in(headings.words(row)) for row in rows
        )
        yield (questions, rows) if rows_are_names else (rows, questions)
    texts = [re.sub(r" \(\d+\)$", "", column.heading) for column in columns]
    yield texts, [str(texts[:index].count(text)) for index, text in enumerate(texts)]

    words = [column.words[0].split() for column in columns]
    slots = [*range(-1, -min(map(len, words)) - 1, -1), 0] if all(words) else []

    def is_an_item(slot: int) -> bool:
        return any(name[slot].isdecimal() or headings.measure_in(name[slot]) for name in words)

    for slot in sorted(slots, key=lambda slot: not is_an_item(slot)):
        labels = [f"item {name[slot]}" if name[slot].isdecimal() else name[slot] for name in words]
        rest = [name[: slot % len(name)] + name[slot % len(name) + 1 :] for name in words]
        yield labels, [" ".join(name) for name in rest]


def item_numbers(table: Table, items: Items) -> pd.DataFrame | None:
    """Give the first rows' answers with a column for each item, or None if they are on no scale."""
    positions = [position for its_columns in items.values() for position in its_columns]
    cells = {position: table.columns[position][:_SAMPLED_ROWS] for position in positions}
    answers = {without_formatting(cell) for p in positions for cell in table.values(p)}
    try:
        book = table.codebooks.get(positions[0], Codebook())
        numbers: dict[str, float | None] = dict(find_scale(answers, codebook=book).points)
    except InputError:
        numbers = {answer: as_number(answer) for answer in answers}
    if all(number is None for number in numbers.values()):
        return None

    def read(position: int) -> np.ndarray:
        known = [numbers.get(without_formatting(cell)) for cell in cells[position].categories]
        return np.array(known, dtype=float).take(cells[position].codes)

    return pd.DataFrame(
        {name: np.concatenate([read(p) for p in columns]) for name, columns in items.items()}
    )


def reversed_items(answers: pd.DataFrame) -> list[str]:
    """Name the items that run against the others, beyond what chance would give.

    The correlations split the items into two sides. A side that says "fair" stays as it is, if only
    the other has words such as "biased" or "not". Failing that, the smaller side is reversed, then
    the one with more such words, and then the later one.
    """
    correlations = answers.corr(min_periods=10).fillna(0).to_numpy()
    signs = np.where(np.linalg.eigh(correlations)[1][:, -1] < 0, -1, 1)
    texts = [headings.words(str(name)) for name in answers]
    negative = np.array([headings.has_cue("negative", text) for text in texts])
    positive = np.array([bool(headings.measure_in(text)) for text in texts]) & ~negative
    is_told_by_words = {*signs[positive], *-signs[negative]} in ({1}, {-1})
    by_words = signs[positive].sum() if is_told_by_words and negative.any() else 0
    for balance in (by_words, signs.sum(), -signs[negative].sum(), signs[0]):
        if balance:
            signs = signs * np.sign(balance)
            break
    forward = answers.loc[:, signs > 0].mean(axis=1)
    found = []
    for name in answers.columns[signs < 0]:
        pair = pd.DataFrame({"item": answers[name], "others": forward}).dropna()
        weakest = max(_WEAKEST_REVERSAL, 3 / np.sqrt(max(len(pair), 1)))
        if pair.corr().to_numpy()[0, 1] < -weakest:
            found.append(str(name))
    return found


def standardised_alpha(answers: pd.DataFrame, reverse: Sequence[str]) -> float:
    """Alpha from the items' mean correlation. It only decides what to propose."""
    signs = np.where(answers.columns.isin(reverse), -1, 1)
    correlations = answers.corr(min_periods=10).fillna(0).to_numpy() * np.outer(signs, signs)
    size = len(signs)
    mean = max(float(correlations[np.triu_indices(size, 1)].mean()), 0)
    return size * mean / (1 + (size - 1) * mean)


def are_interchangeable(answers: pd.DataFrame) -> bool:
    """Whether the items are closely related and have much the same mean. Scenarios seldom do."""
    correlations = answers.corr(min_periods=10).fillna(0).to_numpy()
    mean_correlation = correlations[np.triu_indices(len(correlations), 1)].mean()
    return bool(mean_correlation >= 0.5 and np.ptp(answers.mean()) <= answers.std().mean() / 2)


def reversed_columns(table: Table, items: Items) -> list[int]:
    """List the columns of every item that looks reversed."""
    answers = item_numbers(table, items)
    names = [] if answers is None else reversed_items(answers)
    return [position for name in names for position in items[name]]
