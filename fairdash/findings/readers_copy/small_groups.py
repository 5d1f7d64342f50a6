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

_MOST_WITHHELD = 0.2  # Of the ratings. Past that, it is better to do without a condition.
_MOST_BANDS = 8
_MOST_SEPARATE_NUMBERS = 12
_MOST_NAMED = 3


@dataclass
class Groups:
    """`frame` has a row for each rating of every measure. Each method changes it."""

    frame: pd.DataFrame
    measure: str  # The column that says which measure a row is of.
    columns: list[str] = field(default_factory=list)  # Those that part people so far.
    changes: list[str] = field(default_factory=list)  # What was done, for the author.

    def add_conditions(self, conditions: Sequence[str]) -> None:
        """Merged conditions would mean nothing, so the ratings in a small cell are withheld."""
        conditions = list(conditions)
        while conditions:
            strays = np.logical_or.reduce([~self._is_first_value(name) for name in conditions])
            rest = self.frame[~strays]
            cells = rest.groupby([self.measure, *conditions], dropna=False)["participant"]
            kept = rest[cells.transform("nunique") >= FEW_PEOPLE]
            is_each_measure_left = kept[self.measure].nunique() == rest[self.measure].nunique()
            if len(kept) >= (1 - _MOST_WITHHELD) * len(self.frame) and is_each_measure_left:
                if withheld := len(self.frame) - len(kept):
                    self.changes.append(
                        f"Ratings that are withheld, as fewer than five people share their "
                        f"{quoted(conditions)}: {withheld:,}."
                    )
                self.frame, self.columns = kept, conditions
                return
            self._withhold(conditions.pop())

    def add_waves(self, name: str) -> None:
        self._add_levels(name, self.frame[name], is_ordered=True)

    def add_breakdown(self, name: str, is_about_people: bool) -> None:
        """Each person keeps their first answer about themselves, as a change would stand out."""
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
        """Whether this column would part any of the groups so far into fewer than five people."""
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
        self.changes += [
            f"In “{name}”, {quoted([*levels, 'no answer'][at] for at in group)} are shown together "
            f"as “{merged}”."
            for group, merged in zip(groups, names, strict=True)
            if len(group) > 1
        ]
        self._put(name, _regrouped(codes, len(levels), groups), names)

    def _add_amount(self, name: str, numbers: "pd.Series[float]") -> None:
        """It becomes bands. It stays a number too, with its band's average for each person."""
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
        """A blank is one more level, after the others. By themselves, blanks stay blank."""
        cells = self.frame.groupby([self.measure, *self.columns], dropna=False).ngroup()
        table = np.column_stack([self.frame["participant"].cat.codes, cells, codes % (count + 1)])
        rows = Rows(*pd.DataFrame(table).drop_duplicates().to_numpy(np.intp).T)
        return [group for group in merged_levels(rows, count + 1, is_ordered) if group != [count]]

    def _put(self, name: str, codes: Codes, levels: list[str]) -> None:
        self.frame = self.frame.assign(**{name: categorical(codes, levels)})
        self.columns = [*self.columns, name]

    def _withhold(self, name: str) -> None:
        self.frame = self.frame.drop(columns=name)
        self.changes.append(f"“{name}” is withheld, as it makes no groups of five or more.")

    def _is_first_value(self, name: str) -> "pd.Series[bool]":
        codes = pd.Series(pd.factorize(self.frame[name])[0], self.frame.index)
        return codes == codes.groupby(self.frame["participant"]).transform("first")


def _regrouped(codes: Codes, count: int, groups: list[list[int]]) -> Codes:
    new_code = np.full(count + 1, -1)
    for place, group in enumerate(groups):
        new_code[group] = place
    return new_code[codes]


def _as_numbers(column: pd.Series) -> "pd.Series[float] | None":
    if column.dtype.kind == "f":
        return column
    numbers = {level: as_number(level) for level in column.cat.categories}
    return None if None in numbers.values() else column.map(numbers).astype(float)


def _merged_name(group: list[int], levels: list[str], sizes: Mapping[Any, int]) -> str:
    """Even the name of a rare level can point to someone."""
    common = [levels[at] for at in group if at < len(levels) and sizes[at] >= FEW_PEOPLE]
    if not common:
        return "Other"
    shown = common[:_MOST_NAMED]
    return " or ".join(shown if len(shown) == len(group) else [*shown, "other"])


def _band_name(group: list[int], starts: list[str]) -> str:
    """The lowest and the highest band are open, as an end would be one person's own number."""
    bands = [at for at in group if at < len(starts)]
    low, high = starts[bands[0]], [*starts, ""][bands[-1] + 1]
    name = f"{low} to under {high}"
    if not low or not high:
        name = f"under {high}" if high else f"{low} or more"
    return name if bands == group else f"{name}, or not given"
