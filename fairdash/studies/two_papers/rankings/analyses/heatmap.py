"""The heatmap, which on the bundled sample sets the shares that the paper prints apart."""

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
    printed: bool = False  # the paper's shares and no others
    mark: str = "nothing"  # among those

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
        table, ratings = super().cells(quantity), quantity.ratings
        if (ratings.origin, self.measure, quantity.cut) == (SAMPLE_ORIGIN, "share", FAIR_FROM):
            table["printed_in"] = printed_in(ratings, table, self.layout.factors)
        elif self.printed:
            raise InputError("Only the sample's shares rated fair have printed cells.")
        if self.mark in _MARKED:
            shares = (
                race_shares() if self.mark == "race" else printed_shares().query("distance == 0")
            )
            table["marked"] = table.set_index(CELL).index.isin(shares.set_index(CELL).index)
        return table

    def words(self, quantity: Quantity, table: pd.DataFrame) -> tuple[str, str]:
        if not self.printed:
            title, key = super().words(quantity, table)
            boxes = " Boxed numbers are printed in the paper; those with ≈ are simulated estimates."
            return title, key + boxes * ("printed_in" in table)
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
        elif self.mark == "race" and (
            pairs := [pair for _, pair in marked.groupby("condition") if len(pair) == 2]
        ):
            (name, black, white), *rest_of = (
                (pair["scenario"].iloc[0], *map(percent, pair["estimate"])) for pair in pairs
            )
            title = f"{black} called {name} fair with black students ahead, and {white} with white"
            title += "".join("; for {} it was {} and {}".format(*other) for other in rest_of)
        return title, f"★ marks {_MARKED[self.mark]}. {key}"

    def conclusion(self, quantity: Quantity, table: pd.DataFrame, title: str) -> Conclusion:
        if self.printed:
            return Conclusion(title, "These are the paper's own shares.", "", title)
        return super().conclusion(quantity, table, title)

    def how(self, quantity: Quantity) -> str:
        return "" if self.printed else super().how(quantity)  # they are the paper's numbers

    def tile(self, quantity: Quantity, name: str, cell: Cell) -> Tile:
        tile, table = super().tile(quantity, name, cell), cell.get("printed_in")
        if table:
            stands_out = cell.get("marked", True)
            return replace(
                tile,
                label="★ " * cell.get("marked", False) + tile.label,
                bold=stands_out,
                boxed=stands_out,
            )
        if self.printed:
            return Tile(None, "·", hover(name, "Not printed in the paper"))
        return tile if table is None else replace(tile, label=f"≈{tile.label}")

    def saved(self, quantity: Quantity, table: pd.DataFrame) -> tuple[pd.DataFrame, Origin]:
        if not self.printed:
            return super().saved(quantity, table)
        origin = replace(ranking_origin(SHARE_TABLES), scope=quantity.origin.scope)
        # The intervals are ours, so they stay out of what is labelled Published.
        return table[table["printed_in"] != ""].drop(columns=["low", "high"]), origin

    def about_cell(self, quantity: Quantity, cell: Cell) -> list[str]:
        if table := cell.get("printed_in"):
            return [
                f"Published: {quantity.long(cell['estimate'])} ({table})",
                f"Computed: our {quantity.interval(cell)}",
            ]
        return (
            ["The paper prints no share for this cell."]
            if self.printed
            else super().about_cell(quantity, cell)
        )

    def sides(self, cell: Ratings) -> dict[str, Ratings]:
        return {} if self.printed else super().sides(cell)

    def first_pick(self, cells: Sequence[Cell]) -> int:
        return next(
            (at for at, cell in enumerate(cells) if cell.get("marked", cell.get("printed_in"))), 0
        )


def printed_chart(layout: Layout, **where: Sequence[str]) -> Chart:
    result = PaperHeatmap(printed=True, where=where, **vars(layout)).run(ranking_sample())
    assert result.chart
    return result.chart


def _span(cells: pd.DataFrame) -> str:
    return " to ".join(dict.fromkeys(map(percent, cells["estimate"].agg(["min", "max"]))))
