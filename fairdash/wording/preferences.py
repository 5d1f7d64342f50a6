"""What a heatmap's numbers are, and its point in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Measure, default_cut
from fairdash.wording.numbers import counted, fixed, percent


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
        if self.cut == default_cut(self.ratings) and "fair" in top and "unfair" not in top:
            return "rated fair"
        return f"rated {self._from_cut}"

    @property
    def name(self) -> str:
        lowest = 1 + self.ratings.offset
        highest = lowest + len(self.ratings.scale) - 1
        if self.measure != "share":
            name = f"{self.measure.capitalize()} rating, from {lowest} to {highest}"
        elif self.rated == "rated fair":
            name = f"Share rated fair ({self.cut + self.ratings.offset} or more of {highest})"
        else:
            name = f"Share {self.rated}"
        return f"{name}: {self.pair[0]} minus {self.pair[1]}" if self.pair else name

    @property
    def _from_cut(self) -> str:
        label = self.ratings.scale[self.cut - 1]
        label = label if label.lstrip("-").isdigit() else f"“{label}”"
        return label if self.cut == len(self.ratings.scale) else f"{label} or higher"

    def short(self, value: float) -> str:
        if self.measure != "share":
            return fixed(value, 1, signed=bool(self.pair))
        return fixed(100 * value, 0, signed=True) if self.pair else percent(value)

    def long(self, value: float) -> str:
        if self.measure != "share":
            return fixed(value, 2, signed=bool(self.pair))
        return f"{fixed(100 * value, 1, True)} points" if self.pair else percent(value, 1)

    def with_interval(self, value: float, low: float, high: float) -> str:
        if pd.isna(low):
            return f"{self.long(value)} (too few people for an interval)"
        return f"{self.long(value)} (95% interval {self.long(low)} to {self.long(high)})"


def extremes(quantity: Quantity, by_level: pd.DataFrame, factor: str) -> str:
    """The highest and lowest level of a factor, from its summary."""
    values = by_level["estimate"]
    top, bottom = by_level.iloc[int(values.argmax())], by_level.iloc[int(values.argmin())]
    high, low = quantity.short(top["estimate"]), quantity.short(bottom["estimate"])
    what = (
        f"share {quantity.rated}" if quantity.measure == "share" else f"{quantity.measure} rating"
    )
    if high == low:
        return f"The {what} is {high} throughout"
    tied = int((values == values.max()).sum()) - 1
    leader = f"“{_brief(top[factor])}”" + (f" and {counted(tied, 'other')}" if tied else "")
    last = f"“{_brief(bottom[factor])}”"
    return f"On average, the {what} runs from {high} for {leader} down to {low} for {last}"


def balance(cells: pd.DataFrame, pair: Sequence[str]) -> str:
    higher, lower = int((cells["estimate"] > 0).sum()), int((cells["estimate"] < 0).sum())
    return (
        f"Ratings are higher under “{pair[0]}” than under “{pair[1]}” in {higher} of "
        f"{counted(len(cells), 'cell')}, and lower in {lower}"
    )


def sample_size(ratings: int, participants: int) -> str:
    return f"{counted(ratings, 'rating')} from {counted(participants, 'participant')}"


def _brief(level: str) -> str:
    """A survey item differs from its neighbours at its end."""
    return level if len(level) <= 60 else f"…{level[-57:]}"
