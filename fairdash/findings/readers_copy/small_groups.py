"""The groups of people that a reader can tell apart. Each is made to hold five or more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import quoted
from fairdash.findings.readers_copy.merging import Codes, Rows, merged_levels
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.tables.table import distinct
from fairdash.tables.text import as_number, as_text, categorical

# If more than this share of the ratings would be withheld, a condition is left out instead.
_MOST_WITHHELD = 0.2
_MOST_BANDS = 8
_MOST_SEPARATE_NUMBERS = 12  # A numeric factor with more levels than this is put into bands.
_MOST_NAMED = 3  # The most levels that the name of a merged level lists.


@dataclass
class Groups:
    """Adds columns to the readers' copy one at a time, keeping every group at five or more.

    `frame` has a row for each rating of every measure. Each `add_` method changes it, by merging
    levels, withholding rows or dropping the column.
    """

    frame: pd.DataFrame
    measure: str  # The column that says which measure a row is of.
    columns: list[str] = field(default_factory=list)  # The columns that have been added.
    changes: list[str] = field(default_factory=list)  # What was done, for the author.

    def add_conditions(self, conditions: Sequence[str]) -> None:
        """Add the between-participant conditions, and withhold the ratings in any small cell.

        Merged conditions would mean nothing, so they are never merged. If too many ratings would be
        withheld, the last condition is dropped and the rest are tried again.
        """
        conditions = list(conditions)
        while conditions:
            # Somebody who changed condition would stand out, so only their first one counts.
            changed = np.logical_or.reduce([~self._is_first_value(name) for name in conditions])
            unchanged = self.frame[~changed]
            cells = unchanged.groupby([self.measure, *conditions], dropna=False)["participant"]
            remaining = unchanged[cells.transform("nunique") >= FEW_PEOPLE]
            is_each_measure_left = (
                remaining[self.measure].nunique() == unchanged[self.measure].nunique()
            )
            if len(remaining) >= (1 - _MOST_WITHHELD) * len(self.frame) and is_each_measure_left:
                withheld = len(self.frame) - len(remaining)
                if withheld:
                    self.changes.append(
                        f"Ratings that are withheld, as fewer than five people share their "
                        f"{quoted(conditions)}: {withheld:,}."
                    )
                self.frame = remaining
                self.columns = conditions
                return
            self._withhold(conditions.pop())

    def add_waves(self, name: str) -> None:
        """Add the waves. A small one is merged with the wave before or after it."""
        self._add_levels(name, self.frame[name], is_ordered=True)

    def add_breakdown(self, name: str, is_about_people: bool) -> None:
        """Add a column that the author released, such as gender or age.

        Each person keeps their first answer about themselves, because a change would stand out.
        """
        column = self.frame[name]
        if is_about_people and not self._is_first_value(name).all():
            self.changes.append(f"Those whose “{name}” changed are shown with their first.")
            column = column.groupby(self.frame["participant"]).transform("first")
        numbers = _as_numbers(column)
        if numbers is not None and (
            column.dtype.kind == "f" or numbers.nunique() > _MOST_SEPARATE_NUMBERS
        ):
            self._add_amount(name, numbers)
        else:
            self._add_levels(name, column, is_ordered=numbers is not None)

    def has_a_small_group(self, name: str) -> bool:
        """Whether this column would split any of the groups so far into fewer than five people."""
        columns = list(dict.fromkeys([self.measure, *self.columns, name]))
        people = self.frame.groupby(columns, dropna=False)["participant"].nunique()
        return bool(people.min() < FEW_PEOPLE)

    def _add_levels(self, name: str, column: pd.Series, is_ordered: bool) -> None:
        levels = list(column.cat.categories)
        codes = np.array(column.cat.codes, dtype=np.intp)
        groups = self._merged(codes, len(levels), is_ordered)
        if len(groups) < 2:
            self._withhold(name)
            return
        sizes = self.frame["participant"].groupby(codes).nunique().to_dict()
        names = distinct(_merged_name(group, levels, sizes) for group in groups)
        labels = [*levels, "no answer"]
        self.changes += [
            f"In “{name}”, {quoted(labels[code] for code in group)} are shown together "
            f"as “{merged}”."
            for group, merged in zip(groups, names, strict=True)
            if len(group) > 1
        ]
        self._put(name, _regrouped(codes, len(levels), groups), names)

    def _add_amount(self, name: str, numbers: "pd.Series[float]") -> None:
        """Add a number as bands. The number stays too, but is replaced by its band's average."""
        shares = np.arange(1, _MOST_BANDS) / _MOST_BANDS
        cuts = sorted(set(numbers.quantile(shares, interpolation="higher")) - {numbers.min()})
        codes = np.where(numbers.isna(), -1, np.searchsorted(cuts, numbers, "right"))
        groups = self._merged(codes, len(cuts) + 1, is_ordered=True)
        if len(groups) < 2:
            self._withhold(name)
            return
        names = [
            _band_name(group, ["", *(as_text(float(cut)) for cut in cuts)]) for group in groups
        ]
        bands = _regrouped(codes, len(cuts) + 1, groups)
        self.frame = self.frame.assign(**{name: numbers.groupby(bands).transform("mean")})
        self._put(distinct([*map(str, self.frame.columns), f"{name} band"])[-1], bands, names)
        self.changes.append(
            f"“{name}” is put in bands, and rounded to their averages: {quoted(names)}."
        )

    def _merged(self, codes: Codes, count: int, is_ordered: bool) -> list[list[int]]:
        """Group the levels. A blank counts as a last level, but stays blank unless it is merged."""
        cells = self.frame.groupby([self.measure, *self.columns], dropna=False).ngroup()
        levels = np.where(codes < 0, count, codes)
        table = np.column_stack([self.frame["participant"].cat.codes, cells, levels])
        rows = Rows(*pd.DataFrame(table).drop_duplicates().to_numpy(np.intp).T)
        return [group for group in merged_levels(rows, count + 1, is_ordered) if group != [count]]

    def _put(self, name: str, codes: Codes, levels: list[str]) -> None:
        self.frame = self.frame.assign(**{name: categorical(codes, levels)})
        self.columns = [*self.columns, name]

    def _withhold(self, name: str) -> None:
        self.frame = self.frame.drop(columns=name)
        self.changes.append(f"“{name}” is withheld, as it makes no groups of five or more.")

    def _is_first_value(self, name: str) -> "pd.Series[bool]":
        """For each row, whether it has the same value as its participant's first row."""
        codes = pd.Series(pd.factorize(self.frame[name])[0], self.frame.index)
        return codes == codes.groupby(self.frame["participant"]).transform("first")


def _regrouped(codes: Codes, count: int, groups: list[list[int]]) -> Codes:
    """Turn level codes into the codes of their groups. A blank in no group stays -1."""
    new_code = np.full(count + 1, -1)
    for place, group in enumerate(groups):
        new_code[group] = place
    return new_code[codes]


def _as_numbers(column: pd.Series) -> "pd.Series[float] | None":
    """The column as numbers, or None if any of its levels is not a number."""
    if column.dtype.kind == "f":
        return column
    numbers = {level: as_number(level) for level in column.cat.categories}
    return None if None in numbers.values() else column.map(numbers).astype(float)


def _merged_name(group: list[int], levels: list[str], sizes: Mapping[Any, int]) -> str:
    """A name such as "nurse or other". Rare levels are not named, as they point to someone."""
    common = [levels[code] for code in group if code < len(levels) and sizes[code] >= FEW_PEOPLE]
    if not common:
        return "Other"
    shown = common[:_MOST_NAMED]
    return " or ".join(shown if len(shown) == len(group) else [*shown, "other"])


def _band_name(group: list[int], starts: list[str]) -> str:
    """A name such as "30 to under 45".

    The lowest and highest bands are open-ended, because their ends would be one person's number.
    """
    bands = [code for code in group if code < len(starts)]
    low, high = starts[bands[0]], [*starts, ""][bands[-1] + 1]
    name = f"{low} to under {high}"
    if not low or not high:
        name = f"under {high}" if high else f"{low} or more"
    return name if bands == group else f"{name}, or not given"
