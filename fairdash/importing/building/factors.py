"""Converts a table's columns to factors and covariates, with the author's bands and level names."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.scales.codes import means_no_answer
from fairdash.ratings import vocabulary
from fairdash.ratings.structure import MOST_LEVELS
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import (
    BLANKS,
    as_levels,
    as_number,
    as_text,
    categorical,
    is_plain_number,
    look_alikes,
    natural_key,
    relabel,
)


def factor_column(
    table: Table, roles: Roles, position: int, rows: NDArray[np.intp], notes: list[str]
) -> pd.Categorical:
    """Make a factor of these rows of a column, and add to `notes` what the author should check."""
    name = table.names[position]
    book = table.codebooks.get(position, Codebook())
    cells = table.columns[position] if len(rows) == len(table) else table.columns[position][rows]
    if book.shared:
        cells = relabel(cells, lambda cell: book.shared.get(cell, cell))
    column, merged = as_levels(cells)
    shown = column.categories[:MOST_LEVELS]
    blank_words = [level for level in shown if level and level.casefold() in BLANKS]
    blank = {
        "",
        *book.missing,
        *(level for level in blank_words if _means_blank(table, roles, level)),
    }
    if present := [level for level in blank if level in column.categories]:
        column = column.remove_categories(present)
    if book.codes:
        declared = {book.shared.get(cell, cell): code for cell, code in book.codes.items()}
        order = sorted(column.categories, key=lambda v: declared.get(v, natural_key(v)[0]))
        column = column.reorder_categories(order)
    if merged:
        notes.append(f"In “{name}”, {quoted(merged)} joined another letter case.")
    if alike := look_alikes(shown):
        notes.append(
            f"In “{name}”, {quoted(alike)} look alike but count as different levels. If they are "
            "one, give them the same name."
        )
    if blank_words := [level for level in blank_words if level not in blank]:
        notes.append(
            f"In “{name}”, {quoted(blank_words)} counts as a level. If it means that the value is "
            "missing, filter it out, or leave those cells empty in the file."
        )
    return column


def _means_blank(table: Table, roles: Roles, text: str) -> bool:
    """Whether a text such as "NA" stands for a blank in this file, and not for a region, say.

    It does if the file also has it among ratings, comments or numbers.
    """
    return any(
        text in table.columns[column.position].categories
        for column, decision in zip(roles.columns, roles.decisions, strict=True)
        if decision.role in ("rating", "comment")
        or column.kind in ("codes", "slider", "numbers", "empty")
    )


def covariate_column(
    table: Table, position: int, rows: NDArray[np.intp], missing: Sequence[object], notes: list[str]
) -> NDArray[np.float64]:
    """Read these rows of a column as numbers, with NaN for no answer."""
    name = table.names[position]
    book = table.codebooks.get(position, Codebook())
    cells = table.columns[position][rows]
    # A 9 that is off the ratings' scale may well be someone's age.
    listed = {text: as_number(text) for text in map(as_text, missing)}
    codes = [text for text, number in listed.items() if number is None or means_no_answer(number)]
    no_answers = {text.casefold() for text in (*codes, *book.missing)} | BLANKS
    numbers = {
        cell: book.codes.get(cell, as_number(cell) if is_plain_number(cell) else None)
        for cell in cells.remove_unused_categories().categories
        if cell.casefold() not in no_answers
        and not (cell[0].isalpha() and vocabulary.is_no_answer(cell))
    }
    if words := [cell for cell, number in numbers.items() if number is None]:
        raise InputError(
            f"“{name}” must hold plain numbers, but it has {quoted(words, 4)}. Correct them, list "
            "them as missing, or give the column another role."
        )
    values = np.array([numbers.get(c, np.nan) for c in cells.categories], float).take(cells.codes)
    if blanks := int(np.isnan(values).sum()):
        notes.append(f"Rows with no number for “{name}”: {blanks:,}.")
    return values


def banded(values: NDArray[np.float64], cuts: Sequence[float], of: str = "") -> pd.Categorical:
    """Sort numbers into bands, each of which starts at a cut. `of` is put before each level."""
    edges = [as_text(float(cut)) for cut in sorted(set(cuts))]
    if not edges:
        raise InputError("Give at least one number to band at, such as 30.")
    inner = (f"{low} to under {high}" for low, high in pairwise(edges))
    codes = np.where(np.isnan(values), -1, np.searchsorted(sorted(set(cuts)), values, "right"))
    bands = [f"under {edges[0]}", *inner, f"{edges[-1]} or more"]
    return categorical(codes, (f"{of} {band}".strip() for band in bands))


def renamed(column: pd.Categorical, levels: Mapping[object, object]) -> pd.Categorical:
    """Rename a factor's levels, and put the listed ones first, in the order listed.

    Levels that get the same name merge. A level that gets no name becomes blank.
    """
    new = {as_text(old): "" if name is None else as_text(name) for old, name in levels.items()}
    names = [new.get(level, level) for level in column.categories]
    in_order = dict.fromkeys(name for name in [*new.values(), *names] if name)
    order = {name: code for code, name in enumerate(in_order)}
    return categorical(
        np.array([order.get(name, -1) for name in [*names, ""]])[column.codes], order
    )


def in_use(column: pd.Categorical) -> pd.Categorical:
    """Drop the levels that no rating has."""
    used = np.zeros(len(column.categories) + 1, dtype=bool)
    used[column.codes[:10_000]] = True  # A blank has the code -1, and marks the extra slot.
    if not used[:-1].all():  # The first rows of a large file often have every level.
        used[column.codes] = True
    return column if used[:-1].all() else column.remove_unused_categories()
