"""A table's columns as factors and covariates, with the levels that the user has named."""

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
    table: Table, roles: Roles, at: int, rows: NDArray[np.intp], notes: list[str]
) -> pd.Categorical:
    name, book = table.names[at], table.codebooks.get(at, Codebook())
    cells = table.columns[at] if len(rows) == len(table) else table.columns[at][rows]
    column, merged = as_levels(
        relabel(cells, lambda c: book.shared.get(c, c)) if book.shared else cells
    )
    shown = column.categories[:MOST_LEVELS]
    spelled = [level for level in shown if level and level.casefold() in BLANKS]
    blank = {"", *book.missing, *(level for level in spelled if _means_blank(table, roles, level))}
    if gone := [level for level in blank if level in column.categories]:
        column = column.remove_categories(gone)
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
    if spelled := [level for level in spelled if level not in blank]:
        notes.append(
            f"In “{name}”, {quoted(spelled)} counts as a level. If it means that the value is "
            "missing, filter it out, or leave those cells empty in the file."
        )
    return column


def _means_blank(table: Table, roles: Roles, text: str) -> bool:
    """ "NA" may be a region, unless the file also writes it where no answer could be "NA"."""
    return any(
        text in table.columns[column.at].categories
        for column, verdict in zip(roles.columns, roles.verdicts, strict=True)
        if verdict.role in ("rating", "comment")
        or column.kind in ("codes", "slider", "numbers", "empty")
    )


def covariate_column(
    table: Table, at: int, rows: NDArray[np.intp], missing: Sequence[object], notes: list[str]
) -> NDArray[np.float64]:
    name, book, cells = (
        table.names[at],
        table.codebooks.get(at, Codebook()),
        table.columns[at][rows],
    )
    # A 9 that is off the ratings' scale may well be someone's age.
    listed = {text: as_number(text) for text in map(as_text, missing)}
    codes = [text for text, number in listed.items() if number is None or means_no_answer(number)]
    off = {text.casefold() for text in (*codes, *book.missing)} | BLANKS
    numbers = {
        cell: book.codes.get(cell, as_number(cell) if is_plain_number(cell) else None)
        for cell in cells.remove_unused_categories().categories
        if cell.casefold() not in off and not (cell[0].isalpha() and vocabulary.is_no_answer(cell))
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
    """Each cut is the lowest number of a band. `of` names the number in each level."""
    if not (edges := [as_text(float(cut)) for cut in sorted(set(cuts))]):
        raise InputError("Give at least one number to band at, such as 30.")
    inner = (f"{low} to under {high}" for low, high in pairwise(edges))
    codes = np.where(np.isnan(values), -1, np.searchsorted(sorted(set(cuts)), values, "right"))
    bands = [f"under {edges[0]}", *inner, f"{edges[-1]} or more"]
    return categorical(codes, (f"{of} {band}".strip() for band in bands))


def renamed(column: pd.Categorical, levels: Mapping[object, object]) -> pd.Categorical:
    """In the order listed, then the rest. Levels with one name merge; with none, they are blank."""
    new = {as_text(old): "" if name is None else as_text(name) for old, name in levels.items()}
    names = [new.get(level, level) for level in column.categories]
    order = {
        name: at for at, name in enumerate(dict.fromkeys(filter(None, [*new.values(), *names])))
    }
    return categorical(
        np.array([order.get(name, -1) for name in [*names, ""]])[column.codes], order
    )


def in_use(column: pd.Categorical) -> pd.Categorical:
    """Without the levels that no rating has."""
    used = np.zeros(len(column.categories) + 1, dtype=bool)
    used[column.codes[:10_000]] = True  # A blank marks the spare one at the end.
    if not used[:-1].all():  # The first rows of a large file often have every level.
        used[column.codes] = True
    return column if used[:-1].all() else column.remove_unused_categories()
