"""Finds where a grid's header is, how deep it goes, and which rows under it are data."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError
from fairdash.importing.platforms import pattern
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import BLANKS, as_number, name_key

Rows = NDArray[np.intp]
UNNAMED = "(column {})"
_TOP_ROWS = 200
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d")
_FOOTER = re.compile(
    r"(grand)?(totals?|sum|mean|average|avg|median|mode|min|max|minimum|maximum|count|sd|stdev|std|"
    r"standarddeviation|summe|gesamt|mittelwert|durchschnitt|promedio|media|mediana|suma)"
    r"(score|rating|value)?"
)


def find_table(name: str, grid: list[pd.Categorical], is_answer: Callable[[str], bool]) -> Table:
    """`is_answer` vouches for a word, so that its row is not taken for a header."""
    filled = np.zeros(len(grid[0]), dtype=np.int32)
    for column in grid:
        filled += column != ""
    rows = np.flatnonzero(filled)
    if not rows.size:
        raise InputError("The file is empty. Choose one with a header row and rows of data.")
    top = _cells(grid, rows[:_TOP_ROWS])
    titles = _title_rows(top)
    top, rows = top[titles:], rows[titles:]
    repeated = top[0] in top[1:]
    answers = sum(first in rest and is_answer(first) for first, *rest in zip(*top, strict=True))
    only_numbers = all(as_number(cell) is not None for cell in top[0] if cell)
    if only_numbers or (2 * answers >= len(top[0]) and not repeated):
        raise InputError(
            f"Row {rows[0] + 1} holds answers where the column names should be. Add a header row."
        )

    # Files pasted one under the other repeat their whole header.
    first_part = top[: top.index(top[0], 1)] if repeated else top
    depth = _header_depth(first_part, is_answer)
    body = rows[depth:]
    repeats = np.concatenate([_rows_like(grid, body, row) for row in top[:depth]])
    body = np.setdiff1d(body, repeats) if repeats.size else body
    footers = _footer_rows(grid, body)
    body = body[: len(body) - footers]
    if not body.size:
        raise InputError("The file has a header but no rows under it. Export it again, with data.")

    names, descriptions = _names(_mended(top[:depth]))
    skipped = {
        "Title rows": titles,
        "Header rows": depth,
        "Repeats of the header": len(repeats),
        "Empty rows": int((filled[: rows[-1]] == 0).sum()),
        "Closing rows, such as totals": footers,
    }
    # A slice copies nothing.
    kept = slice(body[0], body[-1] + 1) if body[-1] - body[0] < len(body) else body
    return Table(
        name,
        column_names(names),
        [column[kept] for column in grid],
        body + 1,
        descriptions=dict(enumerate(descriptions)),
        skipped={kind: count for kind, count in skipped.items() if count},
    )


def column_names(names: Sequence[str]) -> list[str]:
    return distinct(name or UNNAMED.format(at + 1) for at, name in enumerate(names))


def is_unnamed(table: Table, position: int) -> bool:
    return table.names[position] == UNNAMED.format(position + 1)


def _cells(grid: list[pd.Categorical], rows: Rows) -> list[list[str]]:
    columns = (column.categories.take(column.codes[rows]).tolist() for column in grid)
    return [list(row) for row in zip(*columns, strict=True)]


def _title_rows(top: list[list[str]]) -> int:
    """A title is a cell or two at the left, above a table that is clearly wider."""
    ends = [len(_trimmed(row)) for row in top]
    counts = [sum(map(bool, row)) for row in top]
    for at, (row, count) in enumerate(zip(top, counts, strict=True)):
        below = top[at + 1] if at + 1 < len(top) else row
        # Questions over their items have gaps too, but the items' row leaves the id's column blank.
        spans_a_second_row = count > 1 and bool(row[0]) and not below[0]
        narrow = count == 1 or (count == 2 and max(counts) >= 4 and not spans_a_second_row)
        if not narrow or count >= np.median(counts[at:]) or (count > 1 and ends[at] == max(ends)):
            return at
    return 0


def _header_depth(top: list[list[str]], is_answer: Callable[[str], bool]) -> int:
    for at, row in enumerate(top):
        if (
            sum(bool(pattern("last_header_row").match(cell)) for cell in row)
            > sum(map(bool, row)) / 2
        ):
            return at + 1
    depth = 1
    while depth < len(top) and _is_header(top[0], top[depth], top[depth + 1 :], is_answer):
        depth += 1
    return depth


def _is_header(
    names: list[str], row: list[str], below: list[list[str]], is_answer: Callable[[str], bool]
) -> bool:
    """Each cell votes: it is like what its column holds further down, or unlike it."""
    fills_gaps = any(cell and not name for name, cell in zip(names, row, strict=True))
    if names[0] and not row[0] and (fills_gaps or any(map(pattern("no_item").fullmatch, row))):
        return True
    like = unlike = 0.0
    for at, cell in enumerate(row):
        if cell.casefold() in BLANKS:
            continue
        others = [other[at] for other in below[:60] if other[at]]
        if _is_figure(cell) or cell in others:
            like += 1
        elif name_key(cell) == name_key(names[at]):
            unlike += 1
        elif is_answer(cell):
            like += 1
        elif others and sum(map(_is_figure, others)) >= 0.8 * len(others):
            unlike += 1
        elif _shape(cell) in map(_shape, others):
            like += 1
        elif len(set(others)) <= len(others) / 2 or any(map(is_answer, others[:3])):
            unlike += 0.6 * bool(others)
    return unlike >= 1 and unlike > 4 * like


def _is_figure(cell: str) -> bool:
    return as_number(cell) is not None or bool(_DATE.match(cell))


def _shape(cell: str) -> str:
    """What ids of one kind have in common: "p7" and "p12" are both "p9"."""
    return "R_" if cell.startswith("R_") else re.sub(r"\d+", "9", cell)


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)]


def _mended(header: list[list[str]]) -> list[list[str]]:
    """Rejoin header records that unquoted line breaks have cut into several rows."""
    marked = any(map(pattern("last_header_row").match, header[-1]))
    if len(header) - marked <= 2:
        return header[: len(header) - marked] or header
    width = len(_trimmed(header[-1] if marked else header[0]))
    records: list[list[str]] = []
    for piece in map(_trimmed, header[: len(header) - marked]):
        if records and len(records[-1]) < width:
            records[-1][-1:] = [f"{records[-1][-1]} {piece[0]}".strip(), *piece[1:]]
        else:
            records.append(piece)
    return [(record + [""] * len(header[0]))[: len(header[0])] for record in records]


def _names(header: list[list[str]]) -> tuple[list[str], list[str]]:
    first, second = header[0], header[1] if len(header) > 1 else [""] * len(header[0])
    has_gaps = any(item and not question for question, item in zip(first, second, strict=True))
    if not has_gaps and not any(map(pattern("no_item").fullmatch, second)):
        return first, second
    # A question spans the columns of its items, which the second row names.
    questions = list(first)
    for at in range(1, len(first)):
        questions[at] = first[at] or questions[at - 1]
    names = [
        own
        if not item or pattern("no_item").fullmatch(item)
        else f"{question} [{item}]"
        if second.count(item) > 1
        else item
        for own, question, item in zip(first, questions, second, strict=True)
    ]
    return names, questions


def _rows_like(grid: list[pd.Categorical], rows: Rows, cells: list[str]) -> Rows:
    for cell, column in zip(cells, grid, strict=True):
        if rows.size:
            rows = rows[column[rows] == cell]
    return rows


def _footer_rows(grid: list[pd.Categorical], body: Rows) -> int:
    last = [[cell for cell in row if cell] for row in _cells(grid, body[-12:])]
    count = 0
    for label, *rest in reversed(last):
        closes = _FOOTER.fullmatch(name_key(label)) or pattern("closing_row").fullmatch(label)
        if not closes or None in map(as_number, rest):
            break
        count += 1
    return count if count < len(last) else 0
