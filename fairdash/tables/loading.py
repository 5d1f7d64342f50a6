"""From a path, an upload or a DataFrame to a Table."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables.decoding import to_utf8
from fairdash.tables.delimited import read_delimited
from fairdash.tables.headers import find_table
from fairdash.tables.limits import MAX_MEGABYTES, require_file_size, require_shape
from fairdash.tables.table import Table
from fairdash.tables.text import as_text, relabel

Source = str | os.PathLike[str] | pd.DataFrame


def load_table(source: Source) -> Table:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.")
    path = Path(source)
    return parse_table(path.name, read_file(path))


def read_file(path: Path) -> bytes:
    try:
        require_file_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_MEGABYTES * 2**20 + 1)  # a pipe has no size to check
    except OSError as error:
        raise InputError(f"Cannot open “{path}”: {error.strerror}. Check the path.") from error


def parse_table(name: str, content: bytes) -> Table:
    require_file_size(len(content))
    text, notes = to_utf8(content)
    return find_table(name, _text_columns(read_delimited(text)), notes)


def _from_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError("The DataFrame is empty. Give one with rows of data.")
    require_shape(*frame.shape)
    names = [as_text(name) for name in frame.columns]
    return Table("DataFrame", names, _text_columns(frame), np.arange(len(frame)) + 1, [])


def _text_columns(frame: pd.DataFrame) -> list[pd.Categorical]:
    columns = []
    for name, column in frame.items():
        try:
            columns.append(relabel(pd.Categorical(column), as_text))
        except TypeError as error:
            raise InputError(
                f"The column {quoted([name])} holds lists or the like. Keep one value in a cell."
            ) from error
    return columns
