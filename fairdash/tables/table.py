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
    name: str
    names: list[str]  # all different
    columns: list[pd.Categorical]
    rows: NDArray[np.intp]  # each row's number as a spreadsheet shows it
    notes: list[str] = field(default_factory=list)
    descriptions: Mapping[int, str] = field(default_factory=dict)  # such as the question asked
    codebooks: Mapping[int, Codebook] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)  # rows that are not data, by kind
    files: pd.Categorical | None = None  # each row's file, where there are several
    sheets: Sequence[str] = ()  # or the tables in a zip archive
    sheet: str | None = None  # the one that was read
    cautions: Sequence[str] = ()  # those of the notes that the reader should act on
    gathered: Mapping[str, int] = field(default_factory=dict)  # where a column's answers now are
    legacy_encoding: str | None = None  # such as "cp1252", for a text file that was not UTF
    joins: Sequence[str] = ()  # those of the notes that say how a second table matched

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, column: str | int, role: str) -> int:
        """The column that the user means by a name or a zero-based position."""
        if isinstance(column, int | np.integer):
            if not 0 <= column < len(self.names):
                raise InputError(
                    f"There is no column {column} for the {role}. "
                    f"Positions run from 0 to {len(self.names) - 1}."
                )
            return self.gathered.get(self.names[column], int(column))
        if (name := as_text(column)) in self.gathered:
            return self.gathered[name]
        found = [self.names.index(name)] if name in self.names else self.named([name])
        if not found and name.isdecimal():  # as typed on a command line
            return self.position(int(name), role)
        if len(found) != 1:
            raise InputError(
                f"There is {'more than one' if found else 'no'} column {quoted([column])} for "
                f"the {role}. Choose from {quoted(self.names, 12)}, or give a position."
            )
        return found[0]

    def has(self, column: str | int) -> bool:
        try:
            self.position(column, "")
        except InputError:
            return False
        return True

    def named(self, candidates: Iterable[str]) -> list[int]:
        """The columns that bear the first of these names to appear at all."""
        for candidate in filter(None, map(name_key, candidates)):
            for keys in zip(*self.keys, strict=True):
                if found := [at for at, key in enumerate(keys) if key == candidate]:
                    return found
        return []

    @cached_property
    def keys(self) -> list[tuple[str, str]]:
        """Each column's name and description, for matching."""
        described = (self.descriptions.get(at, "") for at in range(len(self.names)))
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
        return replace(
            self,
            columns=[column[keep] for column in self.columns],
            rows=self.rows[keep],
            files=None if self.files is None else self.files[keep],
        )

    def cells(self, position: int) -> list[str]:
        return list(np.asarray(self.columns[position]))

    def row_name(self, index: int) -> str:
        return f"Row {self.rows[index]}" + (
            "" if self.files is None else f" of “{self.files[index]}”"
        )


def joined(tables: Sequence[Table]) -> Table:
    """One under the other, matching columns by name."""
    if len(tables) == 1:
        return tables[0]
    places = [
        dict(zip(distinct(n.casefold() for n in t.names), range(len(t.names)), strict=True))
        for t in tables
    ]
    first_seen: dict[str, tuple[Table, int]] = {}
    for table, place in zip(tables, places, strict=True):
        for key, at in place.items():
            first_seen.setdefault(key, (table, at))
    sizes = [len(table) for table in tables]
    require_shape(sum(sizes), len(first_seen))
    columns = [
        union_categoricals(
            [
                table.columns[place[key]] if key in place else repeated("", len(table))
                for table, place in zip(tables, places, strict=True)
            ]
        )
        for key in first_seen
    ]
    sources = list(enumerate(first_seen.values()))
    stems = distinct(PurePath(table.name).stem for table in tables)
    return Table(
        f"{tables[0].name} and {len(tables) - 1} more",
        [table.names[at] for table, at in first_seen.values()],
        columns,
        np.concatenate([table.rows for table in tables]),
        [f"{table.name}: {note}" for table in tables for note in table.notes],
        {new: table.descriptions.get(at, "") for new, (table, at) in sources},
        {new: table.codebooks[at] for new, (table, at) in sources if at in table.codebooks},
        sum((Counter(table.skipped) for table in tables), Counter()),
        categorical(np.repeat(np.arange(len(tables)), sizes), stems),
        tables[0].sheets,
        tables[0].sheet,
        [f"{table.name}: {note}" for table in tables for note in table.cautions],
        legacy_encoding=next((t.legacy_encoding for t in tables if t.legacy_encoding), None),
    )


def repeated(text: str, count: int) -> pd.Categorical:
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
