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
    """Separate a grid into title rows, header rows, data and closing rows.

    `is_answer` recognises the words of a rating scale, so that a row of them is not taken for a
    header.
    """
    filled = np.zeros(len(grid[0]), dtype=np.int32)
    for column in grid:
        filled += column != ""
    rows = np.flatnonzero(filled)
    if not rows.size:
        raise InputError("The file is empty. Choose one with a header row and rows of data.")
    top = _cells(grid, rows[:_TOP_ROWS])
    titles = _title_rows(top)
    top, rows = top[titles:], rows[titles:]
    is_header_repeated = top[0] in top[1:]
    answers_in_first_row = sum(
        first in rest and is_answer(first) for first, *rest in zip(*top, strict=True)
    )
    only_numbers = all(as_number(cell) is not None for cell in top[0] if cell)
    if only_numbers or (2 * answers_in_first_row >= len(top[0]) and not is_header_repeated):
        raise InputError(
            f"Row {rows[0] + 1} holds answers where the column names should be. Add a header row."
        )

    # Files pasted one under the other repeat their whole header.
    first_part = top[: top.index(top[0], 1)] if is_header_repeated else top
    depth = _header_depth(first_part, is_answer)
    body = rows[depth:]
    repeats = np.concatenate([_rows_like(grid, body, row) for row in top[:depth]])
    body = np.setdiff1d(body, repeats) if repeats.size else body
    footers = _footer_rows(grid, body)
    body = body[: len(body) - footers]
    if not body.size:
        raise InputError("The file has a header but no rows under it. Export it again, with data.")

    names, descriptions = _names(_rejoin_broken_rows(top[:depth]))
    skipped = {
        "Title rows": titles,
        "Header rows": depth,
        "Repeats of the header": len(repeats),
        "Empty rows": int((filled[: rows[-1]] == 0).sum()),
        "Closing rows, such as totals": footers,
    }
    # A slice copies nothing.
    data_rows = slice(body[0], body[-1] + 1) if body[-1] - body[0] < len(body) else body
    return Table(
        name,
        column_names(names),
        [column[data_rows] for column in grid],
        body + 1,
        descriptions=dict(enumerate(descriptions)),
        skipped={kind: count for kind, count in skipped.items() if count},
    )


def column_names(names: Sequence[str]) -> list[str]:
    """Give each unnamed column a name, and number any names that repeat."""
    return distinct(name or UNNAMED.format(position + 1) for position, name in enumerate(names))


def is_unnamed(table: Table, position: int) -> bool:
    return table.names[position] == UNNAMED.format(position + 1)


def _cells(grid: list[pd.Categorical], rows: Rows) -> list[list[str]]:
    columns = (column.categories.take(column.codes[rows]).tolist() for column in grid)
    return [list(row) for row in zip(*columns, strict=True)]


def _title_rows(top: list[list[str]]) -> int:
    """Count the title rows. A title is a cell or two at the left, above a clearly wider table."""
    ends = [len(_without_trailing_blanks(row)) for row in top]
    counts = [sum(map(bool, row)) for row in top]
    for position, (row, count) in enumerate(zip(top, counts, strict=True)):
        below = top[position + 1] if position + 1 < len(top) else row
        # Questions over their items have gaps too, but the items' row leaves the id's column blank.
        spans_a_second_row = count > 1 and bool(row[0]) and not below[0]
        narrow = count == 1 or (count == 2 and max(counts) >= 4 and not spans_a_second_row)
        if (
            not narrow
            or count >= np.median(counts[position:])
            or (count > 1 and ends[position] == max(ends))
        ):
            return position
    return 0


def _header_depth(top: list[list[str]], is_answer: Callable[[str], bool]) -> int:
    """Count the header rows, by a platform's own mark if there is one, and else by their cells."""
    for position, row in enumerate(top):
        if (
            sum(bool(pattern("last_header_row").match(cell)) for cell in row)
            > sum(map(bool, row)) / 2
        ):
            return position + 1
    depth = 1
    while depth < len(top) and _is_header(top[0], top[depth], top[depth + 1 :], is_answer):
        depth += 1
    return depth


def _is_header(
    names: list[str], row: list[str], below: list[list[str]], is_answer: Callable[[str], bool]
) -> bool:
    """Whether a row under the first is part of the header. Each of its cells has a vote."""
    fills_gaps = any(cell and not name for name, cell in zip(names, row, strict=True))
    if names[0] and not row[0] and (fills_gaps or any(map(pattern("no_item").fullmatch, row))):
        return True
    for_data = for_header = 0.0
    for position, cell in enumerate(row):
        cells_below = [other[position] for other in below[:60] if other[position]]
        vote = _header_vote(cell, names[position], cells_below, is_answer)
        if vote > 0:
            for_header += vote
        else:
            for_data -= vote
    return for_header >= 1 and for_header > 4 * for_data


def _header_vote(cell: str, name: str, below: list[str], is_answer: Callable[[str], bool]) -> float:
    """Score a cell from -1, if it is like the data below it, to 1, if it is like a heading."""
    if cell.casefold() in BLANKS:
        return 0
    if _is_number_or_date(cell) or cell in below:
        return -1
    if name_key(cell) == name_key(name):
        return 1
    if is_answer(cell):
        return -1
    if not below:
        return 0
    if sum(map(_is_number_or_date, below)) >= 0.8 * len(below):
        return 1
    if _shape(cell) in map(_shape, below):
        return -1
    holds_choices = len(set(below)) <= len(below) / 2 or any(map(is_answer, below[:3]))
    return 0.6 if holds_choices else 0


def _is_number_or_date(cell: str) -> bool:
    return as_number(cell) is not None or bool(_DATE.match(cell))


def _shape(cell: str) -> str:
    """What ids of one kind have in common: "p7" and "p12" are both "p9"."""
    return "R_" if cell.startswith("R_") else re.sub(r"\d+", "9", cell)


def _without_trailing_blanks(row: list[str]) -> list[str]:
    return row[: max((position + 1 for position, cell in enumerate(row) if cell), default=0)]


def _rejoin_broken_rows(header: list[list[str]]) -> list[list[str]]:
    """Rejoin header records that unquoted line breaks have cut into several rows."""
    ends_with_mark = any(map(pattern("last_header_row").match, header[-1]))
    text_rows = header[:-1] if ends_with_mark else header
    if len(text_rows) <= 2:
        return text_rows or header
    width = len(_without_trailing_blanks(header[-1] if ends_with_mark else header[0]))
    records: list[list[str]] = []
    for piece in map(_without_trailing_blanks, text_rows):
        if records and len(records[-1]) < width:
            records[-1][-1] = f"{records[-1][-1]} {piece[0]}".strip()
            records[-1] += piece[1:]
        else:
            records.append(piece)
    return [(record + [""] * len(header[0]))[: len(header[0])] for record in records]


def _names(header: list[list[str]]) -> tuple[list[str], list[str]]:
    """Read each column's name and description from the first two header rows."""
    first = header[0]
    second = header[1] if len(header) > 1 else [""] * len(first)
    has_gaps = any(item and not question for question, item in zip(first, second, strict=True))
    if not has_gaps and not any(map(pattern("no_item").fullmatch, second)):
        return first, second
    # A question spans the columns of its items, which the second row names.
    questions = list(first)
    for position in range(1, len(first)):
        questions[position] = first[position] or questions[position - 1]
    names = []
    for heading, question, item in zip(first, questions, second, strict=True):
        if not item or pattern("no_item").fullmatch(item):
            names.append(heading)
        elif second.count(item) > 1:
            names.append(f"{question} [{item}]")
        else:
            names.append(item)
    return names, questions


def _rows_like(grid: list[pd.Categorical], rows: Rows, cells: list[str]) -> Rows:
    for cell, column in zip(cells, grid, strict=True):
        if rows.size:
            rows = rows[column[rows] == cell]
    return rows


def _footer_rows(grid: list[pd.Categorical], body: Rows) -> int:
    """Count the closing rows, which have a label such as "Total" and then only numbers."""
    last = [[cell for cell in row if cell] for row in _cells(grid, body[-12:])]
    count = 0
    for label, *rest in reversed(last):
        closes = _FOOTER.fullmatch(name_key(label)) or pattern("closing_row").fullmatch(label)
        if not closes or None in map(as_number, rest):
            break
        count += 1
    return count if count < len(last) else 0
