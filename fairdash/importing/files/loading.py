"""From a path, an upload or a DataFrame to a Table. The content decides the format."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.importing.files import archives, workbooks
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
    sheet: str | int | None = None
    encoding: str | None = None
    is_answer: Callable[[str], bool] = lambda cell: False
    # How many ratings a sheet holds, from a table of this share of its rows.
    worth: Callable[[Table, float], int] = lambda table, share: 0
    require_few_enough: Callable[[int], None] = lambda estimate: None


NO_HINTS = Hints()


def load_table(source: Source, hints: Hints = NO_HINTS) -> Table:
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
            return file.read(size or MAX_MEGABYTES * 2**20 + 1)  # a pipe has no size to check
    except OSError as error:
        raise InputError(f"Cannot open “{path}”: {error.strerror}. Check the path.") from error


def parse_table(name: str, content: bytes, hints: Hints = NO_HINTS) -> Table:
    require_file_size(len(content))
    if not (content.startswith(archives.START) and (names := archives.wrapped_tables(content))):
        return _single_table(name, content, hints)

    @cache
    def member(inner: str) -> Table:
        # In an archive of one workbook, a sheet is that workbook's.
        within = hints if len(names) == 1 else replace(hints, sheet=None)
        return _single_table(name, archives.unwrapped(content, inner), within)

    if len(names) == 1:
        return member(names[0])
    return _chosen(names, names, member, lambda inner: hints.worth(member(inner), 1), hints)


def _single_table(name: str, content: bytes, hints: Hints) -> Table:
    if labelled_kind(content):
        return read_labelled(name, content)
    if content.startswith(b"PAR1") and b"\0" in content:
        return read_parquet(name, content)
    if content.startswith(workbooks.STARTS):
        return _from_workbook(name, workbooks.Workbook(content), hints)
    text = decode(content, hints.encoding)
    table = find_table(name, text_columns(read_delimited(text.utf8)), hints.is_answer)
    return replace(table, notes=text.notes, legacy_encoding=text.legacy_encoding)


def _from_workbook(name: str, book: workbooks.Workbook, hints: Hints) -> Table:
    def as_table(sheet: workbooks.Sheet) -> Table:
        if sheet.grid.empty:
            raise InputError("The sheet is empty. Choose one with a header row and rows of data.")
        return _carried_down(find_table(name, text_columns(sheet.grid), hints.is_answer), sheet)

    @cache
    def top(title: str) -> tuple[Table, float]:
        sheet = book.peek(title)
        return as_table(sheet), sheet.share

    def whole(title: str) -> Table:
        table, share = top(title)
        if share == 1:
            return table
        hints.require_few_enough(_unless_refused(lambda: hints.worth(table, share)) or 0)
        return as_table(book.read(title))

    return _chosen(book.names, book.visible, whole, lambda title: hints.worth(*top(title)), hints)


def _chosen(
    names: list[str],
    visible: list[str],
    read: Callable[[str], Table],
    worth: Callable[[str], int],
    hints: Hints,
) -> Table:
    if hints.sheet is None:
        name, others = best_sheet(visible, lambda name: _unless_refused(partial(worth, name)))
    else:
        name, others = sheet_named(names, hints.sheet), []
    table = read(name)
    notes = [f"Of the sheets {quoted(names)}, {quoted([name])} was read."] * (len(names) > 1)
    cautions = [f"There seem to be ratings in {quoted(others)} too. They were not read."] * bool(
        others
    )
    return replace(
        table, notes=table.notes + notes + cautions, cautions=cautions, sheets=names, sheet=name
    )


def _unless_refused(count: Callable[[], int]) -> int | None:
    try:
        return count()
    except InputError:  # a note, a chart or a stray cell on a sheet that is not wanted
        return None


def _carried_down(table: Table, sheet: workbooks.Sheet) -> Table:
    """A merged cell's value is stored only in its top row."""
    columns = [column.copy() for column in table.columns] if sheet.merges else table.columns
    for at, first, last in sheet.merges:
        start, end = table.rows.searchsorted([first + 1, last + 2])
        if at < len(columns) and start < end and table.rows[start] == first + 1:
            columns[at][start:end] = columns[at][start]
    return replace(table, columns=columns)
