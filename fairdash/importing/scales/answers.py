"""Converts the cells of one measure's columns to points on its scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.cleaning.preparing import rows_with
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.scales.inference import Scale, find_scale
from fairdash.importing.settings.import_settings import Measure
from fairdash.tables.export import LABEL_COLUMN
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import as_number, relabel, without_formatting

MAX_RATINGS = 2_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    """One measure's scale, and its ratings as points from 1 to K."""

    scale: Scale
    labels: list[
        str
    ]  # The scale's labels, or those that a downloaded table has beside its numbers.
    points: NDArray[np.int8]  # A row for each row and a column for each item. 0 is no rating.
    off_the_scale: list[str]
    notes: list[str]


def require_few_enough(count: int, about: str = "") -> None:
    if count > MAX_RATINGS:
        raise InputError(
            f"There are {about}{count:,} ratings, and the limit is {MAX_RATINGS:,}. Use fewer."
        )


def place_answers(
    table: Table,
    columns: Sequence[ColumnProfile],
    positions: Sequence[int],
    rows: NDArray[np.intp],
    measure: Measure,
    reverse: Sequence[int],
) -> Answers:
    """Find the scale of these columns, place each cell on it, and apply any reversals."""
    cells = [relabel(table.columns[position][rows], without_formatting) for position in positions]
    answer_counts: Counter[str] = Counter()
    for column in cells:
        counts = np.bincount(column.codes, minlength=len(column.categories))
        answer_counts.update(
            dict(zip(column.categories[counts > 0], counts[counts > 0].tolist(), strict=True))
        )
    book = _codebook(table, positions)
    book = replace(book, missing=book.missing | _negative_codes(columns, positions, answer_counts))
    scale = find_scale(set(answer_counts) - {""}, measure.scale, measure.missing, book)
    total = sum(answer_counts[answer] for answer in scale.points)
    if not total:
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    require_few_enough(total)
    points = np.column_stack(
        [np.array([scale.points.get(a, 0) for a in c.categories], np.int8)[c.codes] for c in cells]
    )
    notes = list(scale.notes)
    if reversed_items := [index for index, position in enumerate(positions) if position in reverse]:
        points[:, reversed_items] = np.where(
            points[:, reversed_items], len(scale.labels) + 1 - points[:, reversed_items], 0
        )
        notes.append(
            f"Reversed, so that “{scale.labels[0]}” counts as “{scale.labels[-1]}”: "
            f"{quoted((table.names[positions[index]] for index in reversed_items), 50)}."
        )
    for by, wanted in (measure.reverse_where or {}).items():
        position = table.position(by, "reversal")
        in_rows = rows_with(table, position, wanted)[rows]
        points[in_rows] = np.where(points[in_rows], len(scale.labels) + 1 - points[in_rows], 0)
        notes.append(
            f"Ratings that were reversed because “{table.names[position]}” is {quoted(wanted)}: "
            f"{np.count_nonzero(points[in_rows]):,}."
        )
    off_scale = sorted(answer for answer in answer_counts if answer not in scale.points)
    notes += [_off_scale_note(answer, answer_counts[answer]) for answer in off_scale]
    return Answers(
        scale, _labels_to_show(scale, table, positions), points, [a for a in off_scale if a], notes
    )


def _off_scale_note(answer: str, count: int) -> str:
    if answer:
        return f"Answers of {quoted([answer])} are off the scale and were left out: {count:,}."
    return f"Blank cells, with no rating as it was skipped or never asked: {count:,}."


def _codebook(table: Table, positions: Sequence[int]) -> Codebook:
    """Merge the codebooks of a measure's columns, and refuse columns whose codes conflict."""
    books = [table.codebooks[position] for position in positions if position in table.codebooks]
    declared = [(without_formatting(label), code) for b in books for label, code in b.codes.items()]
    codes = dict(declared)
    if any(codes[label] != code for label, code in declared) or len({*codes.values()}) < len(codes):
        if any(
            as_number(value) is not None
            for position in positions
            for value in table.values(position)
        ):
            raise InputError(
                "These columns label their codes differently, so they are not on one scale. "
                "Read them one set at a time."
            )
        codes = {}  # Every answer has a label, so the words alone can give the order.
    shared = {cell: label for book in books for cell, label in book.shared.items()}
    return Codebook(codes, frozenset().union(*(book.missing for book in books)), shared)


def _negative_codes(
    columns: Sequence[ColumnProfile], positions: Sequence[int], given: Counter[str]
) -> set[str]:
    """Find the negative answers that mean no answer, judging by the survey's other questions.

    If at least two of those have -1 beside 1, 2 and 3, that is how this survey codes no answer.
    """
    others = [column.codes for column in columns if column.position not in positions]
    examples = sum({code for code in codes if code < 1} == {-1} and 3 in codes for codes in others)
    if "0" in given or examples < 2:
        return set()
    return {answer for answer in given if (as_number(answer) or 0) < 0}


def _labels_to_show(scale: Scale, table: Table, positions: Sequence[int]) -> list[str]:
    """Give the labels to show. A table downloaded from fairdash has them beside its numbers."""
    labels = list(scale.labels)
    if LABEL_COLUMN in table.names and table.names[positions[0]] == "rating":
        both = (
            table.columns[position] for position in (positions[0], table.names.index(LABEL_COLUMN))
        )
        for answer, label in pd.DataFrame(dict(enumerate(both))).drop_duplicates().to_numpy():
            if label and answer in scale.points:
                labels[scale.points[answer] - 1] = label
    return labels
