"""A table of tidied text under named columns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.tables.text import as_text, name_key


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    names: list[str]
    columns: list[pd.Categorical]
    rows: NDArray[np.intp]  # each row's number as a spreadsheet shows it
    notes: list[str]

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
            return int(column)
        exact = [at for at, name in enumerate(self.names) if name == as_text(column)]
        found = exact or self.named([column])
        if len(found) != 1:
            raise InputError(
                f"There is {'more than one' if found else 'no'} column {quoted([column])} for "
                f"the {role}. Choose from {quoted(self.names, 12)}, or give a position."
            )
        return found[0]

    def named(self, candidates: Iterable[str]) -> list[int]:
        """The columns that bear the first of these names to appear at all."""
        keys = [name_key(name) for name in self.names]
        for candidate in filter(None, map(name_key, candidates)):
            if found := [at for at, key in enumerate(keys) if key == candidate]:
                return found
        return []

    def values(self, position: int) -> list[str]:
        """A column's distinct values, blank aside."""
        column = self.columns[position]
        used = np.bincount(column.codes, minlength=len(column.categories)) > 0
        return [value for value in column.categories[used].tolist() if value]

    def cells(self, position: int) -> list[str]:
        return list(np.asarray(self.columns[position]))

    def preview(self, rows: int = 8) -> pd.DataFrame:
        cells = {at: np.asarray(column[:rows]) for at, column in enumerate(self.columns)}
        return pd.DataFrame(cells, index=self.rows[:rows]).set_axis(distinct(self.names), axis=1)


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
