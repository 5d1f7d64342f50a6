"""Finds where a grid's header is, and which rows under it are data."""

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

_TOP_ROWS = 60


def find_table(name: str, grid: list[pd.Categorical], notes: list[str]) -> Table:
    """Skip title rows, empty rows and repeats of the header."""
    filled = np.zeros(len(grid[0]), dtype=np.int32)
    for column in grid:
        filled += column != ""
    rows = np.flatnonzero(filled)
    if not rows.size:
        raise InputError("The file is empty. Choose one with a header row and rows of data.")
    top = filled[rows[:_TOP_ROWS]]
    titles = int(np.argmax((top > 2) | (2 * top > top.max()) | (top == np.median(top))))
    header, rows = rows[titles], rows[titles + 1 :]
    names = [str(column[header]) for column in grid]
    if all(as_number(cell) is not None for cell in names if cell):
        raise InputError(
            f"Row {header + 1} holds numbers where the column names should be. Add a header row."
        )

    repeats = rows
    for cell, column in zip(names, grid, strict=True):
        repeats = repeats[column[repeats] == cell]
    if repeats.size:
        rows = np.setdiff1d(rows, repeats)
    if not rows.size:
        raise InputError("The file has a header but no rows under it. Export it again, with data.")
    skipped = {"Title rows above the header": titles, "Repeats of the header": repeats.size}
    notes = notes + [f"{what} were skipped: {count}." for what, count in skipped.items() if count]
    return Table(name, names, [column[rows] for column in grid], rows + 1, notes)
