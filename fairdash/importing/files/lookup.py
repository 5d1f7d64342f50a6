"""Adds the columns of a second table, such as a key of conditions, to the rows with the same id."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables.limits import require_shape
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import categorical

_SHORTEST_TELLING_ID = 6  # Shorter values, such as 1, 2 and 3, also match by chance.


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
    """A column of each. The other table's has each id once, and a shared name or long ids."""
    found = []
    for other_at, name in enumerate(other.names):
        ids = set(_spelt_alike(pd.Index(other.values(other_at), dtype="str")))
        is_named_alike = main.named([name])
        is_telling = bool(ids) and min(map(len, ids)) >= _SHORTEST_TELLING_ID
        if len(ids) < 0.9 * len(other) or not (is_named_alike or is_telling):
            continue
        for at in range(len(main.names)) if is_telling else is_named_alike:
            matches = int(_spelt_alike(main.columns[at].categories).isin(ids).sum())
            if matches:
                found.append((matches, at in is_named_alike, -other_at, at))
    if not found:
        return None
    _, _, other_at, at = max(found)
    return at, -other_at


def with_columns_of(main: Table, other: Table, at: int, other_at: int) -> Table:
    """Rows that find no match keep their ratings, and have blanks in the added columns."""
    require_shape(len(main), len(main.names) + len(other.names))
    ids = pd.Series(_spelt_alike(other.columns[other_at].categories)[other.columns[other_at].codes])
    cells = pd.DataFrame({place: column.codes for place, column in enumerate(other.columns)})
    ids = ids[(ids != "") & ~cells.duplicated()]
    if repeated := list(ids[ids.duplicated()].unique()):
        raise InputError(
            f"“{other.name}” has several different rows for {quoted(repeated)} in "
            f"“{other.names[other_at]}”, so it cannot be joined. Keep one row for each."
        )
    place = pd.Index(ids).get_indexer(_spelt_alike(main.columns[at].categories))
    row = np.append(ids.index.to_numpy(), -1)[place][main.columns[at].codes]
    matched = int((row >= 0).sum())
    if not matched:
        raise InputError(
            f"“{other.name}” cannot be joined, as no id matches. “{main.names[at]}” in the ratings "
            f"has {quoted(main.values(at), 3)}, and its “{other.names[other_at]}” has "
            f"{quoted(other.values(other_at), 3)}."
        )
    note = (
        f"“{other.name}” was joined by “{main.names[at]}”: {matched:,} of {len(main):,} rows found "
        f"a match, in {len(np.unique(row[row >= 0])):,} of its {len(other):,} rows."
    )
    added = [place for place in range(len(other.names)) if place != other_at]
    new_place = {old: len(main.names) + step for step, old in enumerate(added)}
    return replace(
        main,
        names=distinct([*main.names, *(other.names[place] for place in added)]),
        columns=[*main.columns, *(_taken(other.columns[place], row) for place in added)],
        descriptions={
            **main.descriptions,
            # A column that had to be renamed is still known by its own name.
            **{new_place[p]: other.descriptions.get(p) or other.names[p] for p in added},
        },
        codebooks={
            **main.codebooks,
            **{new_place[p]: other.codebooks[p] for p in added if p in other.codebooks},
        },
        notes=[*main.notes, note],
        joins=[*main.joins, note],
    )


def _spelt_alike(ids: pd.Index) -> pd.Index:
    """A spreadsheet may have changed an id's letter case, or turned 007 into 7."""
    return ids.str.casefold().str.replace(r"^0+(\d+)$", r"\1", regex=True)


def _taken(column: pd.Categorical, rows: np.ndarray) -> pd.Categorical:
    """The cells of these rows, where −1 is a blank."""
    values = list(dict.fromkeys([*column.categories, ""]))
    return categorical(np.append(column.codes, values.index(""))[rows], values)
