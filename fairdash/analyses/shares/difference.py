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
    page = "Preferences"
    view = "difference"
    label = "Difference"

    across: str
    a: str
    b: str

    @classmethod
    def ask(cls, form: Form) -> Self:
        ratings, factors = form.ratings, usable_factors(form.ratings)
        if len(factors) < 2:
            raise InputError("A difference needs two factors: one to subtract and one to lay out.")
        varied = ratings.design.varied
        smallest = min(
            [f for f in factors if form.levels(f)[1:]] or factors,
            key=lambda f: (f not in varied, varies(ratings, f) != "within", len(ratings.levels(f))),
        )
        resets = ["a", "b", "rows", "columns", "panels", "cell"]
        across = form.one("Difference in", "across", factors, smallest, resets=resets)
        a, b = form.pair(across, "minus")
        # A factor that fixes the level would leave no cell with both sides.
        if not (others := [f for f in factors if not determines(ratings, f, across)]):
            raise InputError(
                f"Every other factor goes with one level of “{across}”. Choose another."
            )
        return cls(across=across, a=a, b=b, **cls.ask_grid(form, others))

    @property
    def told_apart(self) -> list[str]:
        return [*self.layout.factors, self.across]

    def quantity(self, ratings: Ratings) -> Quantity:
        both = ratings.complete([self.across]).where(**{self.across: [self.a, self.b]})
        return replace(super().quantity(both), pair=(f"{self.across} {self.a}", self.b))

    def cells(self, quantity: Quantity) -> pd.DataFrame:
        factors, pair = self.layout.factors, (self.a, self.b)
        return difference(quantity.ratings, factors, self.measure, quantity.cut, self.across, pair)

    def people(self, table: pd.DataFrame) -> list[int]:
        return [*table["participants_a"], *table["participants_b"]]

    def words(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        a, b = (cell_name({self.across: side}) for side in brief([self.a, self.b]).values())
        signs = [quantity.short(value)[0] for value in table["estimate"]]
        ways = [("higher", signs.count("+")), ("lower", signs.count("−"))]
        (way, count), (other_way, others) = sorted(ways, key=lambda way: -way[1])
        title = (
            f"The {quantity.what} is {way} under “{a}” than under “{b}” in {count} of "
            f"{counted(len(table), 'cell')}, and {other_way} in {others or 'none'}"
        )
        key = "* marks a 95% interval that excludes zero, which chance does to 1 in 20."
        unit = "In percentage points. " * (self.measure == "share")
        simulated = " These ratings are simulated, so none is a finding."
        key += simulated * (quantity.ratings.origin.kind == "Simulated")
        return with_caveat(title, min(self.people(table)), "one side of a cell"), unit + key

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        higher, lower = int((table["low"] > 0).sum()), int((table["high"] < 0).sum())
        a, b = (cell_name({self.across: side}) for side in brief([self.a, self.b]).values())
        (way, count), (other_way, others) = sorted(
            {"higher": higher, "lower": lower}.items(), key=lambda way: -way[1]
        )
        verdict = (
            f"The {quantity.what} is clearly {way} under “{a}” than under “{b}” in {count} of "
            f"{counted(len(table), 'cell')}"
            + f", and clearly {other_way} in {others}"
            * bool(others)
            if count
            else f"The {quantity.what} differs clearly between “{a}” and “{b}” in no cell"
        )
        how_sure = (
            "A difference counts as clear, and has a star, if its 95% interval excludes zero."
        )
        limits = "The intervals are not adjusted for the number of cells, so 1 in 20 can mislead."
        return Conclusion(with_caveat(verdict, min(self.people(table))), how_sure, limits, verdict)

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        tile, clear = super().tile(quantity, name, cell), cell["low"] > 0 or cell["high"] < 0
        return replace(tile, label=f"{tile.label}*", bold=True) if clear else tile

    def colours(self, quantity: Quantity, table: pd.DataFrame) -> tuple[list[str], float, float]:
        _, low, high = super().colours(quantity, table)
        # A floor on the range keeps trifling differences pale.
        reach = max(float(table["estimate"].abs().max()), 0.3 * (high - low))
        return DIVERGING, -reach, reach

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        return {
            f"{self.across}: {side}": cell.where(**{self.across: side}) for side in (self.a, self.b)
        }
