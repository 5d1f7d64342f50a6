"""One measure's columns, placed on its scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.cleaning.preparing import rows_with
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.scales.inference import Scale, find_scale
from fairdash.importing.settings.import_settings import Measure
from fairdash.tables.export import LABEL_COLUMN
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import as_number, relabel, without_formatting

MAX_RATINGS = 2_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    scale: Scale
    labels: list[str]  # to show: the scale's own, or those beside it in a downloaded table
    points: NDArray[np.int8]  # a row for each row read, a column for each item; 0 is no rating
    off_the_scale: list[str]
    notes: list[str]


def require_few_enough(count: int, about: str = "") -> None:
    if count > MAX_RATINGS:
        raise InputError(
            f"There are {about}{count:,} ratings, and the limit is {MAX_RATINGS:,}. Use fewer."
        )


def place_answers(
    table: Table,
    columns: Sequence[Column],
    ats: Sequence[int],
    rows: NDArray[np.intp],
    measure: Measure,
    reverse: Sequence[int],
) -> Answers:
    cells = [relabel(table.columns[at][rows], without_formatting) for at in ats]
    given: Counter[str] = Counter()
    for column in cells:
        counts = np.bincount(column.codes, minlength=len(column.categories))
        given.update(
            dict(zip(column.categories[counts > 0], counts[counts > 0].tolist(), strict=True))
        )
    book = _codebook(table, ats)
    book = replace(book, missing=book.missing | _negative_codes(columns, ats, given))
    scale = find_scale(set(given) - {""}, measure.scale, measure.missing, book)
    total = sum(given[answer] for answer in scale.points)
    if not total:
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    require_few_enough(total)
    points = np.column_stack(
        [np.array([scale.points.get(a, 0) for a in c.categories], np.int8)[c.codes] for c in cells]
    )
    notes = list(scale.notes)
    if turned := [index for index, at in enumerate(ats) if at in reverse]:
        points[:, turned] = np.where(
            points[:, turned], len(scale.labels) + 1 - points[:, turned], 0
        )
        notes.append(
            f"Reversed, so that “{scale.labels[0]}” counts as “{scale.labels[-1]}”: "
            f"{quoted((table.names[ats[index]] for index in turned), 50)}."
        )
    for by, wanted in (measure.reverse_where or {}).items():
        at = table.position(by, "reversal")
        own = rows_with(table, at, wanted)[rows]
        points[own] = np.where(points[own], len(scale.labels) + 1 - points[own], 0)
        notes.append(
            f"Ratings that were reversed because “{table.names[at]}” is {quoted(wanted)}: "
            f"{np.count_nonzero(points[own]):,}."
        )
    off = sorted(answer for answer in given if answer not in scale.points)
    notes += [
        f"Answers of {quoted([answer])} are off the scale and were left out: {given[answer]:,}."
        if answer
        else f"Blank cells, with no rating as it was skipped or never asked: {given[answer]:,}."
        for answer in off
    ]
    return Answers(scale, _own_labels(scale, table, ats), points, [a for a in off if a], notes)


def _codebook(table: Table, ats: Sequence[int]) -> Codebook:
    books = [table.codebooks[at] for at in ats if at in table.codebooks]
    declared = [(without_formatting(label), code) for b in books for label, code in b.codes.items()]
    codes = dict(declared)
    if any(codes[label] != code for label, code in declared) or len({*codes.values()}) < len(codes):
        if any(as_number(value) is not None for at in ats for value in table.values(at)):
            raise InputError(
                "These columns label their codes differently, so they are not on one scale. "
                "Read them one set at a time."
            )
        codes = {}  # every answer has its label, so the words can tell
    shared = {cell: label for book in books for cell, label in book.shared.items()}
    return Codebook(codes, frozenset().union(*(book.missing for book in books)), shared)


def _negative_codes(columns: Sequence[Column], ats: Sequence[int], given: Counter[str]) -> set[str]:
    """Where other questions have -1 beside 1, 2 and 3, this survey uses it for no answer."""
    others = (column.codes for column in columns if column.at not in ats)
    if (
        "0" in given
        or sum({c for c in codes if c < 1} == {-1} and 3 in codes for codes in others) < 2
    ):
        return set()
    return {answer for answer in given if (as_number(answer) or 0) < 0}


def _own_labels(scale: Scale, table: Table, ats: Sequence[int]) -> list[str]:
    """A tidy table that was downloaded from here has its labels beside its numbers."""
    labels = list(scale.labels)
    if LABEL_COLUMN in table.names and table.names[ats[0]] == "rating":
        both = (table.columns[at] for at in (ats[0], table.names.index(LABEL_COLUMN)))
        for answer, label in pd.DataFrame(dict(enumerate(both))).drop_duplicates().to_numpy():
            if label and answer in scale.points:
                labels[scale.points[answer] - 1] = label
    return labels
