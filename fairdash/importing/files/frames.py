"""DataFrames and Parquet files, which come with their column names."""

import io
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.importing import platforms
from fairdash.importing.files.headers import column_names
from fairdash.tables import limits
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import as_text, relabel


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    """Convert a DataFrame. A named index becomes a column, and ordered categories keep order."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError("The table is empty. Give one with rows of data.")
    limits.require_shape(*frame.shape)
    codebooks = {
        position: Codebook({as_text(label): code for code, label in enumerate(kind.categories, 1)})
        for position, kind in enumerate(frame.dtypes)
        if isinstance(kind, pd.CategoricalDtype)
        and kind.ordered
        and kind.categories.dtype.kind == "O"
    }
    names = column_names([as_text(column) for column in frame.columns])
    return Table(name, names, text_columns(frame), np.arange(len(frame)) + 1, codebooks=codebooks)


def text_columns(frame: pd.DataFrame) -> list[pd.Categorical]:
    """Convert every column to categories of cleaned text."""
    columns = (
        relabel(_as_categorical(column).as_unordered(), as_text) for _, column in frame.items()
    )
    return [_with_blanks(column, platforms.blank_cells()) for column in columns]


def _with_blanks(column: pd.Categorical, blanks: list[str]) -> pd.Categorical:
    if not column.categories.isin(blanks).any():
        return column
    return relabel(column, lambda cell: "" if cell in blanks else cell)


def _as_categorical(column: "pd.Series[Any]") -> pd.Categorical:
    try:
        return pd.Categorical(column)
    except TypeError:  # The cells are lists, such as the boxes that someone ticked.
        return pd.Categorical(column.map(_list_as_text, na_action="ignore"))


def _list_as_text(cell: Any) -> str:
    return ", ".join(map(str, cell)) if isinstance(cell, list | np.ndarray) else str(cell)


def read_parquet(name: str, content: bytes) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        metadata = parquet.read_metadata(io.BytesIO(content))
        limits.require_shape(metadata.num_rows, metadata.num_columns)
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        limits.require_unpacked_size(sum(group.total_byte_size for group in groups))
        chunks = [
            group.column(position) for group in groups for position in range(group.num_columns)
        ]
        # As a dictionary, one long text repeated a million times stays one text. Arrow cannot read
        # delta-encoded text that way.
        plain = {c.path_in_schema for c in chunks if "DELTA" in str(c.encodings)}
        schema = metadata.schema.to_arrow_schema()
        texts = (field.name for field in schema if "string" in str(field.type).partition("<")[0])
        coded = [name for name in texts if name not in plain]
        file = parquet.ParquetFile(io.BytesIO(content), read_dictionary=coded)
        batches, size = [], 0
        for batch in file.iter_batches(2**10 if plain else limits.MAX_ROWS):
            size += batch.nbytes
            limits.require_unpacked_size(size)
            batches.append(batch)
        frame = pa.Table.from_batches(batches, file.schema_arrow).to_pandas()
    except InputError:
        raise
    except Exception as error:  # pyarrow raises many kinds of error.
        raise InputError("The Parquet file is damaged or cut off. Export it again.") from error
    return from_frame(name, frame)
