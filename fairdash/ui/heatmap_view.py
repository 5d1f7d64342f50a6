"""A heatmap, and beside it the cell that the reader has chosen."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.charts.distribution import cell_columns
from fairdash.charts.heatmap import Layout, cell_name, heatmap, with_chosen_cell
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.studies.recognition import judged_scenario
from fairdash.ui.playground.ranking_tables import judged_ranking
from fairdash.ui.shell import address, controls, show
from fairdash.wording.preferences import Quantity

_MOST_COLUMNS = 60


@dataclass(frozen=True)
class Grid:
    """All that stays the same when another cell is chosen."""

    cells: pd.DataFrame
    levels: list[dict[str, str]]
    chart: Chart

    @classmethod
    def of(
        cls, cells: pd.DataFrame, layout: Layout, quantity: Quantity, only_printed: bool = False
    ) -> "Grid":
        if layout.columns and (count := cells[layout.columns].nunique()) > _MOST_COLUMNS:
            raise InputError(
                f"“{layout.columns}” would make {count} columns, and at most {_MOST_COLUMNS} fit. "
                "Put it in the rows under Layout, or filter it."
            )
        rows = zip(*(cells[factor].tolist() for factor in layout.factors), strict=True)
        levels = [dict(zip(layout.factors, row, strict=True)) for row in rows]
        return cls(cells, levels, heatmap(cells, layout, quantity, only_printed))


def heatmap_and_cell(
    grid: Grid, quantity: Quantity, across: str | None, only_printed: bool = False
) -> None:
    # In the order of the factors' names, so that a link does not depend on the layout.
    keys = ["|".join(cell[factor] for factor in sorted(cell)) for cell in grid.levels]
    printed = [bool(table) for table in grid.cells.get("printed_in", [])]
    first = keys[printed.index(True) if any(printed) else 0]
    at = keys.index(controls.setting("cell", keys, first))
    left, right = st.columns([7, 3], gap="medium")
    with left:
        drawn = with_chosen_cell(grid.chart, at)
        show.chart(drawn, "heatmap", on_pick=lambda point: address.change("cell", [keys[point]]))
    with right, st.container(border=True):
        st.markdown(f":small[The chosen cell]  \n**{for_markdown(cell_name(grid.levels[at]))}**")
        _cell_details(grid.levels[at], grid.cells.iloc[at], quantity, across, only_printed)


def _cell_details(
    levels: dict[str, str],
    summary: "pd.Series[Any]",
    quantity: Quantity,
    across: str | None,
    only_printed: bool,
) -> None:
    cell, table = quantity.ratings.where(**levels), summary.get("printed_in")
    if table or not only_printed:
        source = f"{show.badge('Published')} {table}" if table else show.badge(cell.origin.kind)
        interval = quantity.with_interval(summary["estimate"], summary["low"], summary["high"])
        st.markdown(f"{source}  \n{for_markdown(quantity.name)}:  \n**{for_markdown(interval)}**")
        if table:
            st.caption("The interval is ours, from the printed share of 40 people.")
    else:
        st.markdown("The paper prints no share for this cell.")
    sides = {} if only_printed else {"All the answers": cell}
    if across and quantity.pair:
        sides = {f"{across}: {level}": cell.where(**{across: level}) for level in quantity.pair}
    for at, (name, side) in enumerate(sides.items()):
        show.chart(cell_columns(Quantity(side, "share", quantity.cut), name), f"cell-{at + 1}")
    if scenario := judged_scenario(next(iter(sides.values()), cell)):
        judged_ranking(scenario)
    elif judged_scenario(cell.where(**{f: cell.frame[f].iloc[0] for f in cell.factors})):
        st.caption("This cell pools several rankings. Lay out by condition or split to see one.")
