"""From a path, an upload or a DataFrame to a Table. The content decides the format."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables import workbooks
from fairdash.tables.decoding import to_utf8
from fairdash.tables.delimited import read_delimited
from fairdash.tables.frames import from_frame, read_parquet, text_columns
from fairdash.tables.headers import find_table
from fairdash.tables.labelled import labelled_kind, read_labelled
from fairdash.tables.limits import MAX_MEGABYTES, require_file_size
from fairdash.tables.table import Table

Source = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class Hints:
    sheet: str | int | None = None
    encoding: str | None = None
    is_answer: Callable[[str], bool] = lambda cell: False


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
    if labelled_kind(content):
        return read_labelled(name, content)
    if content.startswith(b"PAR1") and b"\0" in content:
        return read_parquet(name, content)
    sheets: list[str] = []
    if content.startswith(workbooks.STARTS):
        grid, sheets, chosen = workbooks.read_workbook(content, hints.sheet)
        note = f"Of the sheets {quoted(sheets)}, {quoted([chosen])} was read."
        notes = [note] if len(sheets) > 1 else []
    else:
        text, notes = to_utf8(content, hints.encoding)
        grid = read_delimited(text)
    if grid.empty:
        raise InputError("The sheet is empty. Choose one with a header row and rows of data.")
    return replace(
        find_table(name, text_columns(grid), hints.is_answer), notes=notes, sheets=sheets
    )
