"""What the numbers in a chart's cells measure, and sentences that sum those cells up."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Conclusion, with_caveat
from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.measures.measure import Measure
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Statistic, default_cut
from fairdash.wording.labels import brief, cell_name
from fairdash.wording.numbers import counted, fixed, percent, spanning

Cell = Mapping[Hashable, Any]  # One row of a table from `summarise`.
# The key under which a cell holds its printed value. No factor's name can clash with it.
_AS_PRINTED = object()


@dataclass(frozen=True)
class Quantity:
    """A statistic of some ratings, or the difference in it between two levels."""

    ratings: Ratings
    statistic: Statistic
    cut: int  # The lowest point of the scale, counted from 1, that is included in a share.
    pair: Sequence[str] | None = None  # The names of the two levels, if this is a difference.

    @cached_property
    def measure(self) -> Measure:
        return measure_of(self.ratings)

    @property
    def rated(self) -> str:
        """Words for the ratings in a share, such as "rated 5 or higher"."""
        return self.measure.rated(self.cut)

    @property
    def what(self) -> str:
        """The quantity within a sentence, such as "share rated fair" or "mean rating"."""
        return self.measure.what(self.statistic, self.cut)

    @property
    def name(self) -> str:
        """The quantity as a title, such as "Share rated fair (4 or more of 6)"."""
        name = self.measure.name(self.statistic, self.cut)
        return f"{name}: {self.pair[0]} minus {self.pair[1]}" if self.pair else name

    def short(self, value: float) -> str:
        """A value as a cell prints it, such as "44%"."""
        if self.statistic != "share":
            return self.measure.number(value, is_brief=True, signed=bool(self.pair))
        return fixed(100 * value, 0, signed=True) if self.pair else percent(value)

    def long(self, value: float) -> str:
        """A value for hover text and sentences, which have room for another decimal."""
        if self.statistic != "share":
            return self.measure.number(value, signed=bool(self.pair))
        return f"{fixed(100 * value, 1, signed=True)} points" if self.pair else percent(value, 1)

    def interval(self, cell: Cell) -> str:
        """A cell's interval in words."""
        if pd.isna(cell["low"]):
            return "too few people for an interval"
        return f"95% interval {self.long(cell['low'])} to {self.long(cell['high'])}"

    @property
    def origin(self) -> Origin:
        origin = self.ratings.origin.about(measure=self.name)
        if self.statistic == "share" and self.measure.has_cut:
            return origin.about(cut=self.ratings.scale[self.cut - 1])
        return origin


def ask_cut(form: Form, menu: str = "") -> int:
    """Ask for the lowest point of the scale that counts towards a share."""
    options = {str(point): label for point, label in enumerate(form.ratings.scale, 1) if point > 1}
    default = str(default_cut(form.ratings))
    return int(form.one("Count ratings from", "cut", options, default, menu=menu))


def headline(quantity: Quantity, table: pd.DataFrame, factors: Sequence[str]) -> str:
    """Sum the cells up in one sentence, using only numbers that the chart prints."""
    cells = sorted(table.to_dict("records"), key=lambda cell: -cell["estimate"])
    for cell in cells:
        cell[_AS_PRINTED] = quantity.short(cell["estimate"])
    high = cells[0][_AS_PRINTED]
    low = cells[-1][_AS_PRINTED]
    what = quantity.what
    names = {factor: brief(quantity.ratings.levels(factor)) for factor in factors}
    varying = [factor for factor in factors if len(names[factor]) > 1] or factors

    def named(shown: str) -> str:
        first, *others = (cell for cell in cells if cell[_AS_PRINTED] == shown)
        name = cell_name({factor: names[factor][first[factor]] for factor in varying})
        ties = f" and {counted(len(others), 'other')}" if others else ""
        return f"{shown} for “{name}”{ties}"

    cells_used = cells
    if len(cells) == 1:
        text = f"The {what} is {named(high)}"
    elif high == low:
        text = f"The {what} is {high} throughout"
    else:
        text = f"The {what} runs from {named(high)} down to {named(low)}"
        cells_used = [cell for cell in cells if cell[_AS_PRINTED] in (high, low)]
    return with_caveat(text, min(cell["participants"] for cell in cells_used))


def conclusion_of_cells(
    quantity: Quantity, table: pd.DataFrame, factors: Sequence[str], title: str
) -> Conclusion:
    """The cells as a finding. Its verdict is which cell is highest and which is lowest."""
    cells = table.to_dict("records")
    high = max(cells, key=lambda cell: cell["estimate"])
    low = min(cells, key=lambda cell: cell["estimate"])
    top = cell_name({factor: high[factor] for factor in factors})
    bottom = cell_name({factor: low[factor] for factor in factors})
    how_sure = (
        "This describes the answers, and tests nothing. Each number rests on "
        f"{spanning(table['participants'].tolist())} of the participants. The highest is "
        f"{quantity.long(high['estimate'])} ({quantity.interval(high)}), and the lowest "
        f"{quantity.long(low['estimate'])} ({quantity.interval(low)})."
    )
    luck = f"Of {len(table):,} numbers, the highest and lowest owe something to luck."
    verdict = f"“{top}” is highest and “{bottom}” lowest"
    return Conclusion(title, how_sure, luck if len(table) > 4 else "", verdict)
