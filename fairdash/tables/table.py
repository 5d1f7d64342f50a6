"""A table of tidied text under named columns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from fairdash.errors import InputError, quoted
from fairdash.tables.limits import require_shape
from fairdash.tables.text import BLANKS, as_text, categorical, name_key


@dataclass(frozen=True)
class Codebook:
    """What a statistics file declares about a column. Its cells hold the labels."""

    codes: Mapping[str, float] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    shared: Mapping[str, str] = field(default_factory=dict)  # "2 - Low", where 1 is "Low" too


@dataclass(frozen=True, eq=False)
class Table:
    """A file's contents as cleaned text, before any column has been given a role."""

    name: str
    names: list[str]  # The columns' names, which are all different.
    columns: list[pd.Categorical]
    rows: NDArray[np.intp]  # Each row's number, as a spreadsheet shows it.
    notes: list[str] = field(default_factory=list)
    descriptions: Mapping[int, str] = field(default_factory=dict)  # Usually the questions.
    codebooks: Mapping[int, Codebook] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)  # Counts of rows that are not data.
    files: pd.Categorical | None = None  # Each row's file, if there are several.
    sheets: Sequence[str] = ()  # The workbook's sheets, or the tables in a zip archive.
    sheet: str | None = None  # The sheet that was read.
    cautions: Sequence[str] = ()  # The notes that the author should act on.
    gathered: Mapping[str, int] = field(default_factory=dict)  # See `cleaning.one_hot`.
    legacy_encoding: str | None = None  # The encoding of a text file that was not UTF.
    joins: Sequence[str] = ()  # The notes that say how a second table matched.
    # Numbers that were split off from a column's text. See `importing.files.long_numbers`.
    numbers: Mapping[int, NDArray[np.float64]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, column: str | int, role: str) -> int:
        """Find the column that the author means by a name or a zero-based position.

        `role` says what the column is wanted for, and appears only in error messages.
        """
        if isinstance(column, int | np.integer):
            if not 0 <= column < len(self.names):
                raise InputError(
                    f"There is no column {column} for the {role}. "
                    f"Positions run from 0 to {len(self.names) - 1}."
                )
            return self.gathered.get(self.names[column], int(column))
        if (name := as_text(column)) in self.gathered:
            return self.gathered[name]
        matches = [self.names.index(name)] if name in self.names else self.named([name])
        if not matches and name.isdecimal():  # A command line gives positions as text.
            return self.position(int(name), role)
        if len(matches) != 1:
            raise InputError(
                f"There is {'more than one' if matches else 'no'} column {quoted([column])} for "
                f"the {role}. Choose from {quoted(self.names, 12)}, or give a position."
            )
        return matches[0]

    def has(self, column: str | int) -> bool:
        try:
            self.position(column, "")
        except InputError:
            return False
        return True

    def named(self, candidates: Iterable[str]) -> list[int]:
        """Try the names in turn, and give the positions of the columns that have the first to
        match.
        """
        for candidate in filter(None, map(name_key, candidates)):
            for keys in zip(*self.keys, strict=True):
                if matches := [position for position, key in enumerate(keys) if key == candidate]:
                    return matches
        return []

    @cached_property
    def keys(self) -> list[tuple[str, str]]:
        """Each column's name and description, for matching."""
        described = (self.descriptions.get(position, "") for position in range(len(self.names)))
        return list(zip(map(name_key, self.names), map(name_key, described), strict=True))

    def values(self, position: int) -> list[str]:
        """A column's distinct values, blank aside."""
        used = self.columns[position].categories[self.tally(position) > 0]
        return [value for value in used.tolist() if value]

    def filled(self, position: int) -> NDArray[np.bool_]:
        """The rows that have an answer in this column."""
        column = self.columns[position]
        filled: NDArray[np.bool_] = ~column.categories.str.casefold().isin(BLANKS)[column.codes]
        return filled

    def tally(self, position: int) -> NDArray[np.intp]:
        """How often each of a column's categories occurs."""
        if position not in self._tallies:
            column = self.columns[position]
            self._tallies[position] = np.bincount(column.codes, minlength=len(column.categories))
        return self._tallies[position]

    @cached_property
    def _tallies(self) -> dict[int, NDArray[np.intp]]:
        return {}

    def only(self, keep: NDArray[np.bool_]) -> "Table":
        """Keep only the marked rows."""
        return replace(
            self,
            columns=[column[keep] for column in self.columns],
            rows=self.rows[keep],
            files=None if self.files is None else self.files[keep],
        )

    def cells(self, position: int) -> list[str]:
        return list(np.asarray(self.columns[position]))

    def row_name(self, index: int) -> str:
        """Name a row for a message, by its number in its file."""
        return f"Row {self.rows[index]}" + (
            "" if self.files is None else f" of “{self.files[index]}”"
        )


def stacked(tables: Sequence[Table]) -> Table:
    """Stack the tables, matching their columns by name in any letter case."""
    if len(tables) == 1:
        return tables[0]
    layouts = [_positions_by_name(table) for table in tables]
    first_seen = _first_of_each_column(tables, layouts)
    sizes = [len(table) for table in tables]
    require_shape(sum(sizes), len(first_seen))
    columns = [
        _stacked_column(tables, [layout.get(key) for layout in layouts]) for key in first_seen
    ]
    sources = list(enumerate(first_seen.values()))
    stems = distinct(PurePath(table.name).stem for table in tables)
    return Table(
        f"{tables[0].name} and {len(tables) - 1} more",
        [table.names[position] for table, position in first_seen.values()],
        columns,
        np.concatenate([table.rows for table in tables]),
        [f"{table.name}: {note}" for table in tables for note in table.notes],
        {new: table.descriptions.get(position, "") for new, (table, position) in sources},
        {
            new: table.codebooks[position]
            for new, (table, position) in sources
            if position in table.codebooks
        },
        sum((Counter(table.skipped) for table in tables), Counter()),
        categorical(np.repeat(np.arange(len(tables)), sizes), stems),
        tables[0].sheets,
        tables[0].sheet,
        [f"{table.name}: {note}" for table in tables for note in table.cautions],
        legacy_encoding=next((t.legacy_encoding for t in tables if t.legacy_encoding), None),
    )


def _positions_by_name(table: Table) -> dict[str, int]:
    names = distinct(name.casefold() for name in table.names)
    return {name: position for position, name in enumerate(names)}


def _first_of_each_column(
    tables: Sequence[Table], layouts: Sequence[dict[str, int]]
) -> dict[str, tuple[Table, int]]:
    """Find the first table that has each column, and the column's position in it."""
    first_seen: dict[str, tuple[Table, int]] = {}
    for table, layout in zip(tables, layouts, strict=True):
        for key, position in layout.items():
            first_seen.setdefault(key, (table, position))
    return first_seen


def _stacked_column(tables: Sequence[Table], positions: Sequence[int | None]) -> pd.Categorical:
    """Stack one column of each table. A table that lacks the column gives blanks."""
    parts = [
        repeated("", len(table)) if position is None else table.columns[position]
        for table, position in zip(tables, positions, strict=True)
    ]
    return union_categoricals(parts)


def repeated(text: str, count: int) -> pd.Categorical:
    """Make a column that has the same text in every row."""
    return categorical(np.zeros(count, np.int8), [text])


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that came before."""
    result: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        candidate = name
        while candidate in result:
            repeats[name] += 1
            candidate = f"{name} ({repeats[name] + 1})"
        result[candidate] = None
    return list(result)
