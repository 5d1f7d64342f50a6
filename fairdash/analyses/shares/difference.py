"""One level minus another, in every cell of a heatmap."""

from dataclasses import replace
from typing import Self

import pandas as pd

from fairdash.analyses.analysis import Conclusion, with_caveat
from fairdash.analyses.form import Form
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.shares.quantity import Cell, Quantity
from fairdash.charts.heatmap import Tile
from fairdash.charts.palette import DIVERGING
from fairdash.errors import InputError
from fairdash.ratings.structure import determines, usable_factors, varies
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import difference
from fairdash.wording.labels import brief, cell_name
from fairdash.wording.numbers import counted


class Difference(Heatmap):
    """A heatmap of the measure at level `a` of the factor `across`, minus that at level `b`."""

    page = "Preferences"
    view = "difference"
    label = "Difference"

    across: str
    a: str
    b: str

    @classmethod
    def ask(cls, form: Form) -> Self:
        factors = usable_factors(form.ratings)
        if len(factors) < 2:
            raise InputError("A difference needs two factors: one to subtract and one to lay out.")
        resets = ["a", "b", "rows", "columns", "panels", "cell"]
        default = _default_factor(form, factors)
        across = form.one("Difference in", "across", factors, default, resets=resets)
        a, b = form.pair(across, "minus")
        # A factor that determines the level of `across` would leave no cell with both sides.
        others = [factor for factor in factors if not determines(form.ratings, factor, across)]
        if not others:
            raise InputError(
                f"Every other factor goes with one level of “{across}”. Choose another."
            )
        return cls(across=across, a=a, b=b, **cls.ask_grid(form, others))

    @property
    def factors_shown(self) -> list[str]:
        return [*self.layout.factors, self.across]

    def quantity(self, ratings: Ratings) -> Quantity:
        both = ratings.complete([self.across]).where(**{self.across: [self.a, self.b]})
        return replace(super().quantity(both), pair=(f"{self.across} {self.a}", self.b))

    def cells(self, quantity: Quantity) -> pd.DataFrame:
        factors = self.layout.factors
        pair = (self.a, self.b)
        return difference(
            quantity.ratings, factors, quantity.statistic, quantity.cut, self.across, pair
        )

    def people(self, table: pd.DataFrame) -> list[int]:
        return [*table["participants_a"], *table["participants_b"]]

    def title_and_key(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        a, b = self._side_names()
        # Count the signs as the cells print them, so that a difference shown as 0 is neither way.
        signs = [quantity.short(value)[0] for value in table["estimate"]]
        (direction, count), (opposite, others) = _commoner_first(signs.count("+"), signs.count("−"))
        title = (
            f"The {quantity.what} is {direction} under “{a}” than under “{b}” in {count} of "
            f"{counted(len(table), 'cell')}, and {opposite} in {others or 'none'}"
        )
        key = "* marks a 95% interval that excludes zero, which chance does to 1 in 20."
        if quantity.statistic == "share":
            key = f"In percentage points. {key}"
        if quantity.ratings.origin.kind == "Simulated":
            key += " These ratings are simulated, so none is a finding."
        return with_caveat(title, min(self.people(table)), "one side of a cell"), key

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        a, b = self._side_names()
        higher = int((table["low"] > 0).sum())
        lower = int((table["high"] < 0).sum())
        (direction, count), (opposite, others) = _commoner_first(higher, lower)
        if count:
            verdict = (
                f"The {quantity.what} is clearly {direction} under “{a}” than under “{b}” in "
                f"{count} of {counted(len(table), 'cell')}"
            )
            if others:
                verdict += f", and clearly {opposite} in {others}"
        else:
            verdict = f"The {quantity.what} differs clearly between “{a}” and “{b}” in no cell"
        how_sure = (
            "A difference counts as clear, and has a star, if its 95% interval excludes zero."
        )
        limits = "The intervals are not adjusted for the number of cells, so 1 in 20 can mislead."
        return Conclusion(with_caveat(verdict, min(self.people(table))), how_sure, limits, verdict)

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        tile = super().tile(quantity, name, cell)
        clear = cell["low"] > 0 or cell["high"] < 0
        return replace(tile, label=f"{tile.label}*", bold=True) if clear else tile

    def colours(self, quantity: Quantity, table: pd.DataFrame) -> tuple[list[str], float, float]:
        _, low, high = super().colours(quantity, table)
        # A floor on the range keeps trifling differences pale.
        limit = max(float(table["estimate"].abs().max()), 0.3 * (high - low))
        return DIVERGING, -limit, limit

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        return {
            f"{self.across}: {side}": cell.where(**{self.across: side}) for side in (self.a, self.b)
        }

    def _side_names(self) -> list[str]:
        return [cell_name({self.across: side}) for side in brief([self.a, self.b]).values()]


def _default_factor(form: Form, factors: list[str]) -> str:
    """Prefer a factor that was varied, then one varied within people, then the fewest levels."""
    ratings = form.ratings

    def preference(factor: str) -> tuple[bool, bool, int]:
        return (
            factor not in ratings.design.varied,
            varies(ratings, factor) != "within",
            len(ratings.levels(factor)),
        )

    comparable = [factor for factor in factors if len(form.levels(factor)) > 1]
    return min(comparable or factors, key=preference)


def _commoner_first(higher: int, lower: int) -> list[tuple[str, int]]:
    """Each direction with its number of cells. The one with more cells is first."""
    if lower > higher:
        return [("lower", lower), ("higher", higher)]
    return [("higher", higher), ("lower", lower)]
