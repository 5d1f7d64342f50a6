"""DataFrames and Parquet files, which come with their column names."""

import io

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables import limits
from fairdash.tables.headers import column_names
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import as_text, relabel


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError("The table is empty. Give one with rows of data.")
    limits.require_shape(*frame.shape)
    codebooks = {
        at: Codebook({as_text(label): code for code, label in enumerate(kind.categories, 1)})
        for at, kind in enumerate(frame.dtypes)
        if isinstance(kind, pd.CategoricalDtype)
        and kind.ordered
        and kind.categories.dtype.kind == "O"
    }
    names = column_names([as_text(column) for column in frame.columns])
    return Table(name, names, text_columns(frame), np.arange(len(frame)) + 1, codebooks=codebooks)


def text_columns(frame: pd.DataFrame) -> list[pd.Categorical]:
    columns = []
    for name, column in frame.items():
        try:
            columns.append(relabel(pd.Categorical(column).as_unordered(), as_text))
        except TypeError as error:
            raise InputError(
                f"The column {quoted([name])} holds lists or the like. Keep one value in a cell."
            ) from error
    return columns


def read_parquet(name: str, content: bytes) -> Table:
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        limits.require_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.require_unpacked_size(sum(group.total_byte_size for group in groups))
        # As a dictionary, one long text repeated a million times stays one text.
        file = parquet.ParquetFile(io.BytesIO(content), read_dictionary=about.schema.names)
        frame = file.read().to_pandas()
    except InputError:
        raise
    except Exception as error:  # pyarrow raises many kinds
        raise InputError("The Parquet file is damaged or cut off. Export it again.") from error
    return from_frame(name, frame)
