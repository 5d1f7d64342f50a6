"""A share, mean or median in every cell, as a heatmap."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, get_args

import pandas as pd

from fairdash.analyses.analysis import Analysis, Conclusion, Picks, Result
from fairdash.analyses.form import Form
from fairdash.analyses.scripts import methods
from fairdash.analyses.shares.distribution import cell_columns
from fairdash.analyses.shares.quantity import Cell, Quantity, ask_cut, described, headline
from fairdash.charts.chart import Chart, hover
from fairdash.charts.heatmap import Layout, Tile, heatmap
from fairdash.charts.palette import SEQUENTIAL
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.defaults import default_factors, pooling_note
from fairdash.ratings.structure import described_levels, usable_factors, varies
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Measure, default_cut, summarise
from fairdash.wording.labels import cell_name
from fairdash.wording.numbers import sample_size, spanning

_INTERVALS = {
    "share": "Wilson's, with an effective sample size from the cluster-robust variance",
    "mean": "from Student's t with the cluster-robust variance",
    "median": "Woodruff's",
}


def default_layout(ratings: Ratings, factors: Sequence[str]) -> Layout:
    """From the factors in order of importance. Long or many labels read better down the side."""
    first, second, *rest = (*factors, None)
    panels = next((f for f in rest if f and len(ratings.levels(f)) <= 4), None)
    levels = ratings.levels(factors[0])
    longest = max(map(len, levels), default=0)
    down_the_side = longest > 24 or len(levels) > 12 or longest * len(levels) > 130
    return Layout(second, first, panels) if down_the_side else Layout(first, second, panels)


class Heatmap(Analysis):
    """A subclass changes the cells, or what is said of them, through the methods below `answer`."""

    page = "Preferences"
    view = "heatmap"
    label = "Heatmap"

    measure: Measure = "share"
    cut: int | None = None  # by default, the first point above the middle
    columns: str | None = None
    rows: str | None = None
    panels: str | None = None

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(**cls.ask_grid(form, usable_factors(form.ratings)))

    @staticmethod
    def ask_grid(form: Form, factors: Sequence[str]) -> dict[str, Any]:
        measures = {name: name.capitalize() for name in get_args(Measure)}
        measure = form.one("Cells show", "measure", measures, menu="Measure", buttons=True)
        chosen: dict[str, Any] = {"cut": ask_cut(form, "Measure")} if measure == "share" else {}
        default = default_layout(form.ratings, default_factors(form.ratings, factors))
        for key, usual in vars(default).items():
            chosen[key] = form.optional(key.capitalize(), key, factors, usual, menu="Layout")
            factors = [factor for factor in factors if factor != chosen[key]]
        return {"where": form.filters, "measure": measure, **chosen}

    @property
    def layout(self) -> Layout:
        return Layout(self.columns, self.rows, self.panels)

    @property
    def told_apart(self) -> list[str]:
        """The factors whose levels the chart shows separately."""
        return list(self.layout.factors)

    def answer(self, ratings: Ratings) -> Result:
        layout = self.layout
        if not layout.columns and not layout.rows:
            raise InputError("Choose a factor for the columns or the rows, under Layout.")
        quantity = self.quantity(ratings.complete(layout.factors))
        ratings, table = quantity.ratings, self.cells(quantity)
        cells = table.to_dict("records")
        levels = [{factor: cell[factor] for factor in layout.factors} for cell in cells]
        title, key = self.words(quantity, table)

        def draw() -> Chart:
            tiles = [
                self.tile(quantity, cell_name(own), cell)
                for own, cell in zip(levels, cells, strict=True)
            ]
            labels = described_levels(ratings, layout.rows, layout.panels) if layout.rows else {}
            stops, low, high = self.colours(quantity, table)
            scale = {value: quantity.short(value) for value in (low, (low + high) / 2, high)}
            by = " and ".join(filter(None, (layout.rows, layout.columns)))
            people = spanning(self.people(table))
            subtitle = (
                f"{quantity.name}, by {by}; n = {people} "
                f"{'person' if people == '1' else 'people'} "
                f"{'a side' if quantity.pair else 'a cell'}. {key}"
            )
            subtitle = " ".join([subtitle.strip(), *pooling_note(ratings, self.told_apart)])
            drawn = heatmap(table, layout, tiles, labels, stops, scale)
            return Chart(title, subtitle, drawn, *self.saved(quantity, table))

        def picked(at: int) -> Result:
            name, own = cell_name(levels[at]), ratings.where(**levels[at])
            sides = {}
            for side, part in self.sides(own).items():
                part = replace(
                    part, origin=part.origin.about(measure="Ratings at each point", cell=name)
                )
                draw = partial(cell_columns, Quantity(part, "share", quantity.cut), side)
                sides[side] = Result(side, part, draw)
            return Result(name, own, sentences=self.about_cell(quantity, cells[at]), parts=sides)

        # In the order of the factors' names, so that a link does not depend on the layout.
        keys = ["|".join(own[factor] for factor in sorted(own)) for own in levels]
        picks = Picks(keys, self.first_pick(cells), picked)
        return Result(
            title,
            ratings,
            draw,
            ratings.set_aside,
            picks=picks,
            methods=self.how(quantity),
            conclude=lambda _: self.conclusion(quantity, table, title),
        )

    def quantity(self, ratings: Ratings) -> Quantity:
        return Quantity(ratings, self.measure, self.cut or default_cut(ratings))

    def cells(self, quantity: Quantity) -> pd.DataFrame:
        return summarise(quantity.ratings, self.layout.factors, self.measure, quantity.cut)

    def people(self, table: pd.DataFrame) -> list[int]:
        return table["participants"].tolist()

    def words(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        """The headline, and the key to the marks."""
        sides = ((self.layout.columns, "rows"), (self.layout.rows, "columns"))
        main = min(
            ((factor, line) for factor, line in sides if factor),
            key=lambda side: varies(quantity.ratings, side[0]) != "within",
        )
        return headline(quantity, table, self.layout.factors, *main), "Darker is higher."

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        return described(quantity, table, self.layout.factors, title)

    def how(self, quantity: Quantity) -> str:
        """The methods paragraph."""
        combined = (
            "Those of the two sides are combined by the MOVER method, with their correlation where "
            "the same people rated both."
        )
        return methods(
            quantity.ratings,
            f"Each cell shows this measure: {quantity.name}. Every rating counts equally. The 95% "
            f"intervals are {_INTERVALS[self.measure]}, with the participant as the unit that was "
            "sampled.",
            combined * bool(quantity.pair),
            "They are not adjusted for the number of cells.",
        )

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        size = f"n = {sample_size(cell['n'], cell['participants'])}"
        tip = hover(name, *self.about_cell(quantity, cell), size)
        return Tile(cell["estimate"], quantity.short(cell["estimate"]), tip)

    def colours(self, quantity: Quantity, table: pd.DataFrame) -> tuple[list[str], float, float]:
        lowest, points = 1 + quantity.ratings.offset, len(quantity.ratings.scale)
        return SEQUENTIAL, *((0, 1) if self.measure == "share" else (lowest, lowest + points - 1))

    def saved(self, quantity: Quantity, table: pd.DataFrame) -> tuple[pd.DataFrame, Origin]:
        return table, quantity.origin

    def about_cell(self, quantity: Quantity, cell: Cell) -> list[str]:
        """Each line starts with the kind of its origin."""
        kind, value = quantity.ratings.origin.kind, quantity.long(cell["estimate"])
        return [f"{kind}: {value} ({quantity.interval(cell)})"]

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        return {"All the answers": cell}

    def first_pick(self, cells: Sequence[Cell]) -> int:
        return 0
