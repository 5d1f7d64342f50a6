"""Keeps a long column of scores as numbers. As text, a million of them take 100 MB and seconds."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

_AS_TEXT = 1_000  # This many rows stay as text, so that the header can be found among them.
_MANY_VALUES = 10_000


def split_off(grid: pa.Table) -> tuple[pa.Table, dict[int, NDArray[np.float64]]]:
    """Take the numbers out of each column that has very many, and give them by position.

    Each leaves a 0 in the grid. The arrays have an entry for every row of the grid, which is NaN
    where the grid's own cell still holds.
    """
    numbers = {}
    for position, column in enumerate(grid.columns):
        if len(column.chunk(0).dictionary) < _MANY_VALUES:
            continue
        texts = column[_AS_TEXT:].cast(pa.string())
        try:
            values = (
                compute.if_else(compute.equal(texts, ""), None, texts).cast(pa.float64()).to_numpy()
            )
        except pa.ArrowInvalid:  # The column has words too, so it stays as text.
            continue
        numbers[position] = np.append(np.full(_AS_TEXT, np.nan), values)
        top = column[:_AS_TEXT].cast(pa.string()).combine_chunks().dictionary_encode()
        rest = pa.DictionaryArray.from_arrays(np.isnan(values).astype(np.int32), ["0", ""])
        grid = grid.set_column(position, str(position), pa.chunked_array([top, rest]))
    pa.default_memory_pool().release_unused()
    return grid, numbers
