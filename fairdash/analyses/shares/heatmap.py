"""A share, mean or median in every cell, as a heatmap."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import pandas as pd

from fairdash.analyses.analysis import Analysis, Conclusion, Picks, Result
from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scripts import methods
from fairdash.analyses.shares.distribution import answers_in_a_cell
from fairdash.analyses.shares.quantity import Cell, Quantity, ask_cut, conclusion_of_cells, headline
from fairdash.charts.chart import Chart, hover
from fairdash.charts.heatmap import Layout, Tile, heatmap
from fairdash.charts.palette import SEQUENTIAL
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.defaults import default_factors, pooling_note
from fairdash.ratings.structure import described_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Statistic, default_cut, summarise
from fairdash.wording.labels import cell_name
from fairdash.wording.numbers import spanning
from fairdash.wording.sizes import size_in_words

_INTERVALS = {
    "share": "Wilson's, with an effective sample size from the cluster-robust variance",
    "mean": "from Student's t with the cluster-robust variance",
    "median": "Woodruff's",
}


def default_layout(ratings: Ratings, factors: Sequence[str]) -> Layout:
    """Lay out the factors, which are given with the most important first.

    The first goes along the top, unless its labels are so long or so many that they read better
    down the side. The panels take the first further factor that has at most four levels.
    """
    first = factors[0]
    second = factors[1] if len(factors) > 1 else None
    panels = next((factor for factor in factors[2:] if len(ratings.levels(factor)) <= 4), None)
    levels = ratings.levels(first)
    longest = max(map(len, levels), default=0)
    down_the_side = longest > 24 or len(levels) > 12 or longest * len(levels) > 130
    return Layout(second, first, panels) if down_the_side else Layout(first, second, panels)


class Heatmap(Analysis):
    """A grid with a share, mean or median for each combination of up to three factors.

    A subclass changes the cells, or what is said about them, by overriding the public methods that
    follow `answer`.
    """

    page = "Preferences"
    view = "heatmap"
    label = "Heatmap"

    measure: Statistic | None = None  # By default, the first that suits the kind of answer.
    cut: int | None = None  # By default, the first point above the middle of the scale.
    columns: str | None = None
    rows: str | None = None
    panels: str | None = None

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(**cls.ask_grid(form, usable_factors(form.ratings)))

    @staticmethod
    def ask_grid(form: Form, factors: Sequence[str]) -> dict[str, Any]:
        """Ask for the measure and the layout. The answers are keyed by field name."""
        measure = measure_of(form.ratings)
        statistic: str = measure.statistics[0]
        if len(measure.statistics) > 1:
            labels: dict[str, str] = {name: name.capitalize() for name in measure.statistics}
            statistic = form.one("Cells show", "measure", labels, menu="Measure", buttons=True)
        chosen: dict[str, Any] = {}
        if statistic == "share" and measure.has_cut:
            chosen["cut"] = ask_cut(form, "Measure")
        default = default_layout(form.ratings, default_factors(form.ratings, factors))
        for key, default_factor in vars(default).items():
            chosen[key] = form.optional(
                key.capitalize(), key, factors, default_factor, menu="Layout"
            )
            factors = [factor for factor in factors if factor != chosen[key]]
        return {"where": form.filters, "measure": statistic, **chosen}

    @property
    def layout(self) -> Layout:
        return Layout(self.columns, self.rows, self.panels)

    @property
    def factors_shown(self) -> list[str]:
        """The factors whose levels the chart shows separately."""
        return list(self.layout.factors)

    def answer(self, ratings: Ratings) -> Result:
        layout = self.layout
        if not layout.columns and not layout.rows:
            raise InputError("Choose a factor for the columns or the rows, under Layout.")
        quantity = self.quantity(ratings.complete(layout.factors))
        quantity.measure.require_shown(self.factors_shown)
        table = self.cells(quantity)
        cells = table.to_dict("records")
        title, key = self.title_and_key(quantity, table)
        # A cell's key follows the order of the factors' names, so a link suits any layout.
        factors = sorted(set(layout.factors))
        picks = Picks(
            keys=["|".join(cell[factor] for factor in factors) for cell in cells],
            first=self.first_pick(cells),
            result=lambda index: self._result_of_cell(quantity, cells[index]),
        )
        return Result(
            headline=title,
            ratings=quantity.ratings,
            draw=partial(self._chart, quantity, table, title, key),
            warnings=quantity.ratings.set_aside,
            picks=picks,
            methods=self.methods_paragraph(quantity),
            conclude=lambda _: self.conclusion(quantity, table, title),
        )

    def _levels_of(self, cell: Cell) -> dict[str, str]:
        return {factor: cell[factor] for factor in self.layout.factors}

    def _chart(self, quantity: Quantity, table: pd.DataFrame, title: str, key: str) -> Chart:
        ratings = quantity.ratings
        layout = self.layout
        tiles = [
            self.tile(quantity, cell_name(self._levels_of(cell)), cell)
            for cell in table.to_dict("records")
        ]
        labels = described_levels(ratings, layout.rows, layout.panels) if layout.rows else {}
        stops, low, high = self.colours(quantity, table)
        scale = {value: quantity.short(value) for value in (low, (low + high) / 2, high)}
        by = " and ".join(factor for factor in (layout.rows, layout.columns) if factor)
        people = spanning(self.people(table))
        noun = "person" if people == "1" else "people"
        place = "a side" if quantity.pair else "a cell"
        subtitle = f"{quantity.name}, by {by}; n = {people} {noun} {place}. {key}"
        subtitle = " ".join([subtitle.strip(), *pooling_note(ratings, self.factors_shown)])
        drawn = heatmap(table, layout, tiles, labels, stops, scale)
        return Chart(title, subtitle, drawn, *self.table_and_origin(quantity, table))

    def _result_of_cell(self, quantity: Quantity, cell: Cell) -> Result:
        """What the page shows beside the heatmap when this cell is chosen."""
        levels = self._levels_of(cell)
        name = cell_name(levels)
        cell_ratings = quantity.ratings.where(**levels)
        parts = {}
        for side, ratings in self.sides(cell_ratings).items():
            origin = ratings.origin.about(
                measure="Ratings at each point" if quantity.measure.has_cut else "All the answers",
                cell=name,
            )
            labelled = replace(ratings, origin=origin)
            draw = partial(answers_in_a_cell, labelled, quantity.cut, side)
            parts[side] = Result(side, labelled, draw)
        return Result(name, cell_ratings, sentences=self.about_cell(quantity, cell), parts=parts)

    def quantity(self, ratings: Ratings) -> Quantity:
        """What the cells measure, and of which ratings."""
        statistics = measure_of(ratings).statistics
        if self.measure and self.measure not in statistics:
            raise InputError(f"These answers have no {self.measure}. Choose the {statistics[0]}.")
        return Quantity(ratings, self.measure or statistics[0], self.cut or default_cut(ratings))

    def cells(self, quantity: Quantity) -> pd.DataFrame:
        """A row for each cell, with its levels, its estimate, its interval and its counts."""
        return summarise(quantity.ratings, self.layout.factors, quantity.statistic, quantity.cut)

    def people(self, table: pd.DataFrame) -> list[int]:
        """The number of participants behind each estimate."""
        return table["participants"].tolist()

    def title_and_key(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        """The headline, and a sentence that explains the chart's colours or marks."""
        return headline(quantity, table, self.layout.factors), "Darker is higher."

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        return conclusion_of_cells(quantity, table, self.layout.factors, title)

    def methods_paragraph(self, quantity: Quantity) -> str:
        combined = (
            "Those of the two sides are combined by the MOVER method, with their correlation where "
            "the same people rated both."
        )
        return methods(
            quantity.ratings,
            f"Each cell shows this measure: {quantity.name}. Every rating counts equally. The 95% "
            f"intervals are {_INTERVALS[quantity.statistic]}, with the participant as the unit "
            "that was sampled.",
            combined if quantity.pair else "",
            "They are not adjusted for the number of cells.",
        )

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        """How one cell is drawn: its value, its label and its hover text."""
        size = f"n = {size_in_words(quantity.ratings, cell['n'], cell['participants'])}"
        tip = hover(name, *self.about_cell(quantity, cell), size)
        return Tile(cell["estimate"], quantity.short(cell["estimate"]), tip)

    def colours(self, quantity: Quantity, table: pd.DataFrame) -> tuple[list[str], float, float]:
        """The colour scale, and the values at its low and high ends."""
        if quantity.statistic == "share":
            return SEQUENTIAL, 0, 1
        return SEQUENTIAL, *quantity.measure.span

    def table_and_origin(
        self, quantity: Quantity, table: pd.DataFrame
    ) -> tuple[pd.DataFrame, Origin]:
        """The table that can be downloaded from the chart, and where its numbers come from."""
        return table, quantity.origin

    def about_cell(self, quantity: Quantity, cell: Cell) -> list[str]:
        """Lines that give a cell's numbers. Each starts with its origin, as in "Observed:"."""
        kind = quantity.ratings.origin.kind
        value = quantity.long(cell["estimate"])
        line = f"{kind}: {value} ({quantity.interval(cell)})"
        if pd.notna(cell.get("sd", float("nan"))):
            line += f", SD {quantity.measure.number(cell['sd'])}"
        return [line]

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        """The ratings to chart for the chosen cell, by the title of each chart."""
        return {"All the answers": cell}

    def first_pick(self, cells: Sequence[Cell]) -> int:
        """The index of the cell that is chosen when the page opens."""
        return 0
