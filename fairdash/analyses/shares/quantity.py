"""What the numbers in the cells are, and their point in a sentence."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Conclusion, with_caveat
from fairdash.analyses.form import Form
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Measure, default_cut
from fairdash.wording.labels import brief, cell_name
from fairdash.wording.numbers import counted, fixed, percent, spanning

Cell = Mapping[Hashable, Any]  # a row of a summary
_DENIED = re.compile(r"unfair|n['’]t\b|\b(not?|non|never|least|less|hardly|nicht|unlikely)\b")
_SHOWN = object()  # a key that no factor can have


@dataclass(frozen=True)
class Quantity:
    """A measure of some ratings, or the difference in it between two levels."""

    ratings: Ratings
    measure: Measure
    cut: int
    pair: Sequence[str] | None = None

    @property
    def rated(self) -> str:
        """ "rated fair" where the scale is about fairness and is cut at its middle."""
        top = self.ratings.scale[-1].casefold()
        if self.cut == default_cut(self.ratings) and "fair" in top and not _DENIED.search(top):
            return "rated fair"
        return f"rated {self._from_cut}{self._for_measure}"

    @property
    def what(self) -> str:
        return (
            f"share {self.rated}"
            if self.measure == "share"
            else f"{self.measure} rating{self._for_measure}"
        )

    @property
    def name(self) -> str:
        lowest = 1 + self.ratings.offset
        highest = lowest + len(self.ratings.scale) - 1
        if self.measure != "share":
            name = (
                f"{self.measure.capitalize()} rating{self._for_measure}, from {lowest} to {highest}"
            )
        elif self.rated == "rated fair":
            name = f"Share rated fair ({self.cut + self.ratings.offset} or more of {highest})"
        else:
            name = f"Share {self.rated}"
        return f"{name}: {self.pair[0]} minus {self.pair[1]}" if self.pair else name

    @property
    def _for_measure(self) -> str:
        return f" for {self.ratings.measure}" * bool(self.ratings.measure)

    @property
    def _from_cut(self) -> str:
        label = self.ratings.scale[self.cut - 1]
        if not label.lstrip("-").isdigit():
            label = f"“{label}”"
        elif label != str(self.cut + self.ratings.offset):  # codes out of order: 1, 6, 2, 3, 4
            label = f"{self.cut} (code {label})"
        return label if self.cut == len(self.ratings.scale) else f"{label} or higher"

    def short(self, value: float) -> str:
        if self.measure != "share":
            return fixed(value, 1, signed=bool(self.pair))
        return fixed(100 * value, 0, signed=True) if self.pair else percent(value)

    def long(self, value: float) -> str:
        if self.measure != "share":
            return fixed(value, 2, signed=bool(self.pair))
        return f"{fixed(100 * value, 1, True)} points" if self.pair else percent(value, 1)

    def interval(self, cell: Cell) -> str:
        if pd.isna(cell["low"]):
            return "too few people for an interval"
        return f"95% interval {self.long(cell['low'])} to {self.long(cell['high'])}"

    @property
    def origin(self) -> Origin:
        cut = {"cut": self.ratings.scale[self.cut - 1]} if self.measure == "share" else {}
        return self.ratings.origin.about(measure=self.name, **cut)


def ask_cut(form: Form, menu: str = "") -> int:
    options = {str(point): label for point, label in enumerate(form.ratings.scale, 1) if point > 1}
    default = str(default_cut(form.ratings))
    return int(form.one("Count ratings from", "cut", options, default, menu=menu))


def headline(
    quantity: Quantity, table: pd.DataFrame, factors: Sequence[str], main: str, lines: str
) -> str:
    """It uses only numbers that the cells show. The levels of `main` meet in `lines`."""
    cells = sorted(table.to_dict("records"), key=lambda cell: -cell["estimate"])
    for cell in cells:
        cell[_SHOWN] = quantity.short(cell["estimate"])
    high, low = cells[0][_SHOWN], cells[-1][_SHOWN]
    what = quantity.what
    names = {factor: brief(quantity.ratings.levels(factor)) for factor in factors}
    varying = [factor for factor in factors if len(names[factor]) > 1] or factors

    def named(shown: str) -> str:
        first, *others = (cell for cell in cells if cell[_SHOWN] == shown)
        name = cell_name({factor: names[factor][first[factor]] for factor in varying})
        return f"{shown} for “{name}”" + f" and {counted(len(others), 'other')}" * bool(others)

    said, behind = (
        f"The {what} is {named(high) if len(cells) == 1 else high + ' throughout'}",
        cells,
    )
    if high != low:
        said = f"The {what} runs from {named(high)} down to {named(low)}"
        behind = [cell for cell in cells if cell[_SHOWN] in (high, low)]
        level, wins, total = _leader(cells, main, [factor for factor in factors if factor != main])
        if total > 2 and 2 * wins > total:
            behind = cells
            said = (
                f"“{cell_name({main: names[main][level]})}” has the highest {what} in {wins} of "
                f"{total} {lines}; the cells run from {low} to {high}"
            )
    return with_caveat(said, min(cell["participants"] for cell in behind))


def described(
    quantity: Quantity, table: pd.DataFrame, factors: Sequence[str], title: str
) -> Conclusion:
    """Cells as a finding. Its verdict is which are highest and lowest."""
    cells = table.to_dict("records")
    high, low = (end(cells, key=lambda cell: cell["estimate"]) for end in (max, min))
    top, bottom = (cell_name({f: cell[f] for f in factors}) for cell in (high, low))
    how_sure = (
        "This describes the answers, and tests nothing. Each number rests on "
        f"{spanning(table['participants'].tolist())} of the participants. The highest is "
        f"{quantity.long(high['estimate'])} ({quantity.interval(high)}), and the lowest "
        f"{quantity.long(low['estimate'])} ({quantity.interval(low)})."
    )
    luck = f"Of {len(table):,} numbers, the highest and lowest owe something to luck."
    verdict = f"“{top}” is highest and “{bottom}” lowest"
    return Conclusion(title, how_sure, luck * (len(table) > 4), verdict)


def _leader(cells: Sequence[Cell], factor: str, others: Sequence[str]) -> tuple[str, int, int]:
    """The level that is most often alone on top, how often, and out of how many. Highest first."""
    lines: dict[tuple[str, ...], list[Cell]] = {}
    for cell in cells:
        lines.setdefault(tuple(cell[other] for other in others), []).append(cell)
    contests = [line for line in lines.values() if len(line) > 1]
    wins = Counter(line[0][factor] for line in contests if line[0][_SHOWN] != line[1][_SHOWN])
    return (*(wins.most_common(1) or [("", 0)])[0], len(contests))
