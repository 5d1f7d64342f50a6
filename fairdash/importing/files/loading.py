"""From a path, an upload or a DataFrame to a Table. The content decides the format."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.files import archives, long_numbers, workbooks
from fairdash.importing.files.decoding import decode
from fairdash.importing.files.delimited import read_delimited
from fairdash.importing.files.frames import from_frame, read_parquet, text_columns
from fairdash.importing.files.headers import find_table
from fairdash.importing.files.sheets import best_sheet, sheet_named
from fairdash.importing.files.spss_and_stata import labelled_kind, read_labelled
from fairdash.tables.limits import MAX_MEGABYTES, require_file_size
from fairdash.tables.table import Table

Source = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class Hints:
    """What the caller knows that helps to load a file. `reading.hints` builds one."""

    sheet: str | int | None = None
    encoding: str | None = None
    is_answer: Callable[[str], bool] = lambda cell: False
    # Estimates how many ratings a sheet holds, given a table and its share of the sheet's rows.
    count_ratings: Callable[[Table, float], int] = lambda table, share: 0
    require_few_enough: Callable[[int], None] = lambda estimate: None
    has_scores: bool = False  # Whether the caller reads `Table.numbers`.


NO_HINTS = Hints()
WITH_SCORES = Hints(has_scores=True)


def load_table(source: Source, hints: Hints = NO_HINTS) -> Table:
    """Load a table from a path or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return from_frame("DataFrame", source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.")
    path = Path(source)
    return parse_table(path.name, read_file(path), hints)


def read_file(path: Path) -> bytes:
    try:
        require_file_size(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(size or MAX_MEGABYTES * 2**20 + 1)  # A pipe has no size to check.
    except OSError as error:
        raise InputError(f"Cannot open “{path}”: {error.strerror}. Check the path.") from error


def parse_table(name: str, content: bytes, hints: Hints = NO_HINTS) -> Table:
    """Parse a file's content. Of a zip archive or a workbook, one table is chosen."""
    require_file_size(len(content))
    names = archives.wrapped_tables(content) if content.startswith(archives.START) else []
    if not names:
        return _single_table(name, content, hints)

    @cache
    def member(inner: str) -> Table:
        # In an archive of one workbook, a sheet is that workbook's.
        within = hints if len(names) == 1 else replace(hints, sheet=None)
        return _single_table(name, archives.unwrapped(content, inner), within)

    if len(names) == 1:
        return member(names[0])
    return _read_chosen_sheet(
        names, names, member, lambda inner: hints.count_ratings(member(inner), 1), hints
    )


def _single_table(name: str, content: bytes, hints: Hints) -> Table:
    if labelled_kind(content):
        return read_labelled(name, content)
    if content.startswith(b"PAR1") and b"\0" in content:
        return read_parquet(name, content)
    if content.startswith(workbooks.STARTS):
        return _from_workbook(name, workbooks.Workbook(content), hints)
    text = decode(content, hints.encoding)
    grid = read_delimited(text.utf8)
    numbers: dict[int, NDArray[np.float64]] = {}
    if hints.has_scores:
        grid, numbers = long_numbers.split_off(grid)
    cells = grid.to_pandas()
    del grid  # Arrow's copy would double the memory that the next steps take.
    table = find_table(name, text_columns(cells), hints.is_answer)
    return replace(
        table,
        notes=text.notes,
        legacy_encoding=text.legacy_encoding,
        numbers={position: values[table.rows - 1] for position, values in numbers.items()},
    )


def _from_workbook(name: str, book: workbooks.Workbook, hints: Hints) -> Table:
    def as_table(sheet: workbooks.Sheet) -> Table:
        if sheet.grid.empty:
            raise InputError("The sheet is empty. Choose one with a header row and rows of data.")
        return _fill_merged_cells(
            find_table(name, text_columns(sheet.grid), hints.is_answer), sheet
        )

    @cache
    def top(title: str) -> tuple[Table, float]:
        sheet = book.peek(title)
        return as_table(sheet), sheet.share

    def whole(title: str) -> Table:
        table, share = top(title)
        if share == 1:
            return table
        hints.require_few_enough(_count_or_none(lambda: hints.count_ratings(table, share)) or 0)
        return as_table(book.read(title))

    return _read_chosen_sheet(
        book.names, book.visible, whole, lambda title: hints.count_ratings(*top(title)), hints
    )


def _read_chosen_sheet(
    names: list[str],
    visible: list[str],
    read: Callable[[str], Table],
    count_ratings: Callable[[str], int],
    hints: Hints,
) -> Table:
    """Read the sheet that the author named, or else the best one, and note which it was."""
    if hints.sheet is None:
        name, others = best_sheet(
            visible, lambda name: _count_or_none(partial(count_ratings, name))
        )
    else:
        name, others = sheet_named(names, hints.sheet), []
    table = read(name)
    notes, cautions = [], []
    if len(names) > 1:
        notes.append(f"Of the sheets {quoted(names)}, {quoted([name])} was read.")
    if others:
        cautions.append(f"There seem to be ratings in {quoted(others)} too. They were not read.")
    return replace(
        table, notes=table.notes + notes + cautions, cautions=cautions, sheets=names, sheet=name
    )


def _count_or_none(count: Callable[[], int]) -> int | None:
    try:
        return count()
    except InputError:  # The sheet holds no table, only a note, a chart or a few cells.
        return None


def _fill_merged_cells(table: Table, sheet: workbooks.Sheet) -> Table:
    """Copy each merged cell's value, which is stored only in its top row, to its other rows."""
    columns = [column.copy() for column in table.columns] if sheet.merges else table.columns
    for position, first, last in sheet.merges:
        start, end = table.rows.searchsorted([first + 1, last + 2])
        if position < len(columns) and start < end and table.rows[start] == first + 1:
            columns[position][start:end] = columns[position][start]
    return replace(table, columns=columns)
