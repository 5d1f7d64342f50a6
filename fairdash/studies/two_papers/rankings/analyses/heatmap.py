"""The heatmap of the bundled sample, which marks the shares that the paper prints."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import pandas as pd

from fairdash.analyses.analysis import Conclusion
from fairdash.analyses.form import Form
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.shares.quantity import Cell, Quantity
from fairdash.charts.chart import Chart, hover
from fairdash.charts.heatmap import Layout, Tile
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.studies.two_papers.published import (
    CELL,
    FAIR_FROM,
    SHARE_TABLES,
    printed_shares,
    ranking_origin,
)
from fairdash.studies.two_papers.rankings.evidence import race_shares
from fairdash.studies.two_papers.rankings.sample import SAMPLE_ORIGIN, printed_in, ranking_sample
from fairdash.wording.numbers import percent

_MARKS = {"nothing": "Nothing", "score-order": "Score order", "race": "Races swapped"}
_MARKED = {
    "score-order": "a ranking in score order",
    "race": "a ranking that was judged differently when the races were swapped",
}


class PaperHeatmap(Heatmap):
    """A heatmap that tells the paper's printed shares from the sample's simulated ones."""

    printed: bool = False  # Whether to show only the shares that the paper prints.
    mark: str = "nothing"  # Which of the printed shares to point out, as a key of `_MARKS`.

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return ratings.origin == SAMPLE_ORIGIN

    @classmethod
    def ask(cls, form: Form) -> Self:
        if not cls.applies(form.ratings) or not form.switch("Printed cells only", "printed"):
            return super().ask(form)
        return cls(
            where=form.filters,
            printed=True,
            mark=form.one("Point out", "mark", _MARKS, menu="Point out", buttons=True),
        )

    @property
    def layout(self) -> Layout:
        unset = self.printed and not super().layout.factors
        return Layout("scenario", "condition", "advantage") if unset else super().layout

    def cells(self, quantity: Quantity) -> pd.DataFrame:
        table = super().cells(quantity)
        ratings = quantity.ratings
        is_the_papers_measure = quantity.statistic == "share" and quantity.cut == FAIR_FROM
        if ratings.origin == SAMPLE_ORIGIN and is_the_papers_measure:
            table["printed_in"] = printed_in(ratings, table, self.layout.factors)
        elif self.printed:
            raise InputError("Only the sample's shares rated fair have printed cells.")
        if self.mark in _MARKED:
            shares = (
                race_shares() if self.mark == "race" else printed_shares().query("distance == 0")
            )
            table["marked"] = table.set_index(CELL).index.isin(shares.set_index(CELL).index)
        return table

    def title_and_key(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        if not self.printed:
            title, key = super().title_and_key(quantity, table)
            if "printed_in" in table:
                key += (
                    " Boxed numbers are printed in the paper; those with ≈ are simulated estimates."
                )
            return title, key
        shown = table[table["printed_in"] != ""]
        title = f"The paper prints {len(shown)} of these {len(table)} shares"
        key = "The paper prints a share only where an NDKL and an ARP ranking clearly differed."
        if "marked" not in shown:
            return title, key
        marked, rest = shown[shown["marked"]], shown[~shown["marked"]]
        if self.mark == "score-order" and len(marked) and len(rest):
            title = (
                f"Rankings in score order were rated fair by {_span(marked)}, and re-ranked ones "
                f"by {_span(rest)}"
            )
        elif self.mark == "race":
            title = _race_title(marked) or title
        return title, f"★ marks {_MARKED[self.mark]}. {key}"

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        if self.printed:
            return Conclusion(title, "These are the paper's own shares.", "", title)
        return super().conclusion(quantity, table, title)

    def methods_paragraph(self, quantity: Quantity) -> str:
        return "" if self.printed else super().methods_paragraph(quantity)

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        tile = super().tile(quantity, name, cell)
        table = cell.get("printed_in")
        if table:
            stands_out = cell.get("marked", True)
            return replace(
                tile,
                label=f"★ {tile.label}" if cell.get("marked") else tile.label,
                bold=stands_out,
                boxed=stands_out,
            )
        if self.printed:
            return Tile(None, "·", hover(name, "Not printed in the paper"))
        return tile if table is None else replace(tile, label=f"≈{tile.label}")

    def table_and_origin(
        self, quantity: Quantity, table: pd.DataFrame
    ) -> tuple[pd.DataFrame, Origin]:
        if not self.printed:
            return super().table_and_origin(quantity, table)
        origin = replace(ranking_origin(SHARE_TABLES), scope=quantity.origin.scope)
        # The intervals are ours, so they stay out of what is labelled Published.
        return table[table["printed_in"] != ""].drop(columns=["low", "high"]), origin

    def about_cell(self, quantity: Quantity, cell: Cell) -> list[str]:
        if table := cell.get("printed_in"):
            return [
                f"Published: {quantity.long(cell['estimate'])} ({table})",
                f"Computed: our {quantity.interval(cell)}",
            ]
        if self.printed:
            return ["The paper prints no share for this cell."]
        return super().about_cell(quantity, cell)

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        return {} if self.printed else super().sides(cell)

    def first_pick(self, cells: Sequence[Cell]) -> int:
        """The first marked cell; or if the heatmap marks none, the first printed one."""
        for index, cell in enumerate(cells):
            if cell.get("marked", cell.get("printed_in")):
                return index
        return 0


def printed_chart(layout: Layout, **where: Sequence[str]) -> Chart:
    """A heatmap of only the printed shares, filtered by `where`."""
    result = PaperHeatmap(printed=True, where=where, **vars(layout)).run(ranking_sample())
    assert result.chart
    return result.chart


def _span(cells: pd.DataFrame) -> str:
    """The range of the cells' shares, such as "5% to 40%"."""
    return " to ".join(dict.fromkeys(map(percent, cells["estimate"].agg(["min", "max"]))))


def _race_title(marked: pd.DataFrame) -> str:
    """Quote each marked ranking that is on show for both advantaged groups, if there is any."""
    title = ""
    for _, pair in marked.groupby("condition"):
        if len(pair) != 2:
            continue
        name = pair["scenario"].iloc[0]
        black, white = map(percent, pair["estimate"])
        if title:
            title += f"; for {name} it was {black} and {white}"
        else:
            title = f"{black} called {name} fair with black students ahead, and {white} with white"
    return title
