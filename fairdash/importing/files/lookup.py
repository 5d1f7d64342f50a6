"""Adds the columns of a second table, such as a key of conditions, to the rows with the same id."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables.limits import require_shape
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import categorical

_SHORTEST_LONG_ID = 6  # Shorter values, such as 1, 2 and 3, also match by chance.


class UnclearKey(InputError):
    """It cannot be told which columns hold the ids that two tables share."""

    def __init__(self, main: Table, other: Table) -> None:
        self.cause = f"“{other.name}” has no ratings, and no ids that “{main.name}” seems to share."
        super().__init__(
            f"{self.cause} To join it, name the column in each, as in --join id=Participant, or "
            "join= in Python."
        )
        self.main_columns, self.other_columns = main.names, other.names


def likely_key(main: Table, other: Table) -> tuple[int, int] | None:
    """Guess the column of ids in each table, and give their positions.

    The other table's column must have nearly every id once. It must also share its name with the
    main table's column, or hold ids that are too long to match by chance.
    """
    candidates = []
    for other_position, name in enumerate(other.names):
        ids = set(_normalised_ids(pd.Index(other.values(other_position), dtype="str")))
        same_named = main.named([name])
        has_long_ids = bool(ids) and min(map(len, ids)) >= _SHORTEST_LONG_ID
        if len(ids) < 0.9 * len(other) or not (same_named or has_long_ids):
            continue
        for position in range(len(main.names)) if has_long_ids else same_named:
            matches = int(_normalised_ids(main.columns[position].categories).isin(ids).sum())
            if matches:
                candidates.append((matches, position in same_named, -other_position, position))
    if not candidates:
        return None
    _, _, other_position, position = max(candidates)
    return position, -other_position


def with_columns_of(main: Table, other: Table, position: int, other_position: int) -> Table:
    """Join the other table to the main one by the ids in these two columns.

    Rows that find no match keep their ratings, and have blanks in the added columns.
    """
    require_shape(len(main), len(main.names) + len(other.names))
    ids = pd.Series(
        _normalised_ids(other.columns[other_position].categories)[
            other.columns[other_position].codes
        ]
    )
    cells = pd.DataFrame({index: column.codes for index, column in enumerate(other.columns)})
    ids = ids[(ids != "") & ~cells.duplicated()]
    if repeated := list(ids[ids.duplicated()].unique()):
        raise InputError(
            f"“{other.name}” has several different rows for {quoted(repeated)} in "
            f"“{other.names[other_position]}”, so it cannot be joined. Keep one row for each."
        )
    index = pd.Index(ids).get_indexer(_normalised_ids(main.columns[position].categories))
    row = np.append(ids.index.to_numpy(), -1)[index][main.columns[position].codes]
    matched = int((row >= 0).sum())
    if not matched:
        raise InputError(
            f"“{other.name}” cannot be joined, as no id matches. "
            f"“{main.names[position]}” in the ratings "
            f"has {quoted(main.values(position), 3)}, and its “{other.names[other_position]}” has "
            f"{quoted(other.values(other_position), 3)}."
        )
    note = (
        f"“{other.name}” was joined by “{main.names[position]}”: {matched:,} of "
        f"{len(main):,} rows found "
        f"a match, in {len(np.unique(row[row >= 0])):,} of its {len(other):,} rows."
    )
    added = [index for index in range(len(other.names)) if index != other_position]
    new_position = {old: len(main.names) + step for step, old in enumerate(added)}
    return replace(
        main,
        names=distinct([*main.names, *(other.names[index] for index in added)]),
        columns=[*main.columns, *(_take_rows(other.columns[index], row) for index in added)],
        descriptions={
            **main.descriptions,
            # A column that had to be renamed is still known by its own name.
            **{new_position[p]: other.descriptions.get(p) or other.names[p] for p in added},
        },
        codebooks={
            **main.codebooks,
            **{new_position[p]: other.codebooks[p] for p in added if p in other.codebooks},
        },
        notes=[*main.notes, note],
        joins=[*main.joins, note],
    )


def _normalised_ids(ids: pd.Index) -> pd.Index:
    """Ignore what a spreadsheet may have changed in an id: its letter case and leading zeros."""
    return ids.str.casefold().str.replace(r"^0+(\d+)$", r"\1", regex=True)


def _take_rows(column: pd.Categorical, rows: np.ndarray) -> pd.Categorical:
    """The cells of these rows, where −1 is a blank."""
    values = list(dict.fromkeys([*column.categories, ""]))
    return categorical(np.append(column.codes, values.index(""))[rows], values)
