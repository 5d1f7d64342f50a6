"""The three views of the Preferences page."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.distribution import cell_columns, diverging_bars
from fairdash.charts.heatmap import Layout, cell_name, heatmap
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.origin import Origin
from fairdash.ratings.design import (
    MOST_LEVELS,
    default_layout,
    determines,
    factors_by_size,
    usable_factors,
)
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Measure, default_cut, difference, summarise
from fairdash.studies.published import FAIR_FROM
from fairdash.studies.recognition import judged_scenario
from fairdash.studies.sample import SAMPLE_ORIGIN, printed_in
from fairdash.ui import controls, filters, show, view
from fairdash.ui.ranking_tables import judged_ranking
from fairdash.wording.preferences import Quantity

_MEASURES: dict[str, Measure] = {"share": "share", "mean": "mean", "median": "median"}
_MOST_COLUMNS = 60


def levels_view(ratings: Ratings, bar: DeltaGenerator) -> None:
    is_sample = ratings.origin == SAMPLE_ORIGIN
    only_printed = is_sample and controls.is_on("printed")
    with bar:
        if only_printed:
            measure, cut = _MEASURES["share"], FAIR_FROM
            layout = Layout("scenario", "condition", "advantage")
        else:
            measure, cut = _measure(ratings)
            layout = _layout(ratings, usable_factors(ratings))
        chosen = filters.menu(ratings)
        if is_sample:
            with st.container(
                height=40, border=False, width="content", vertical_alignment="center"
            ):
                controls.toggle("Printed cells only", "printed")
    ratings = filters.apply(ratings, chosen)
    cells = summarise(ratings, layout.factors, measure, cut)
    if is_sample and (measure, cut) == ("share", FAIR_FROM):
        cells["printed_in"] = printed_in(ratings, cells, layout.factors)
    _heatmap_and_cell(cells, layout, Quantity(ratings, measure, cut), None, only_printed)


def difference_view(ratings: Ratings, bar: DeltaGenerator) -> None:
    factors = usable_factors(ratings)
    if len(factors) < 2:
        raise InputError("A difference needs two factors: one to subtract and one to lay out.")
    with st.container(horizontal=True):
        smallest = min(
            factors_by_size(ratings, "within", MOST_LEVELS) or factors,
            key=lambda factor: len(ratings.levels(factor)),
        )
        resets = ["a", "b", "rows", "columns", "panels", "cell"]
        across = controls.select("Difference in", "across", factors, smallest, resets=resets)
        a = controls.select("This level", "a", ratings.levels(across))
        b = controls.select("minus", "b", [level for level in ratings.levels(across) if level != a])
    # A factor that fixes the level would leave no cell with both sides.
    others = [f for f in factors if not determines(ratings, f, across)]
    if not others:
        raise InputError(f"Every other factor goes with one level of “{across}”. Choose another.")
    with bar:
        measure, cut = _measure(ratings)
        layout = _layout(ratings, others)
        chosen = filters.menu(ratings)
    ratings = filters.apply(ratings, chosen).where(**{across: [a, b]})
    if ratings.origin == SAMPLE_ORIGIN:
        st.caption("Most of these differences rest on simulated estimates, so none is a finding.")
    cells = difference(ratings, layout.factors, measure, cut, across, (a, b))
    _heatmap_and_cell(cells, layout, Quantity(ratings, measure, cut, (a, b)), across)


def distribution_view(ratings: Ratings, bar: DeltaGenerator) -> None:
    factors = usable_factors(ratings)
    with bar:
        bars = controls.select("Bars", "bars", factors, default_layout(ratings, factors)[0])
        panels = controls.select_optional("Panels", "by", [f for f in factors if f != bars], None)
        cut = _cut(ratings)
        chosen = filters.menu(ratings)
    share = Quantity(filters.apply(ratings, chosen), "share", cut)
    show.chart(diverging_bars(share, bars, panels), "distribution")


def _measure(ratings: Ratings) -> tuple[Measure, int]:
    with st.popover("Measure"):
        labels = {key: key.capitalize() for key in _MEASURES}
        measure = _MEASURES[controls.segments("Cells show", "measure", labels)]
        return measure, _cut(ratings) if measure == "share" else default_cut(ratings)


def _cut(ratings: Ratings) -> int:
    options = {str(point): label for point, label in enumerate(ratings.scale, 1) if point > 1}
    default = str(default_cut(ratings))
    return int(controls.select("Count ratings from", "cut", options, default, width=200))


def _layout(ratings: Ratings, factors: Sequence[str]) -> Layout:
    columns, rows, panels = vars(Layout.default(ratings, factors)).values()
    with st.popover("Layout"):
        columns = controls.select_optional("Columns", "columns", factors, columns)
        rest = [factor for factor in factors if factor != columns]
        rows = controls.select_optional("Rows", "rows", rest, rows)
        panels = controls.select_optional(
            "Panels", "panels", [f for f in rest if f != rows], panels
        )
    if not columns and not rows:
        raise InputError("Choose a factor for the columns or the rows, under Layout.")
    return Layout(columns, rows, panels)


def _heatmap_and_cell(
    cells: pd.DataFrame,
    layout: Layout,
    quantity: Quantity,
    across: str | None,
    only_printed: bool = False,
) -> None:
    if layout.columns and (count := cells[layout.columns].nunique()) > _MOST_COLUMNS:
        raise InputError(
            f"“{layout.columns}” would make {count} columns, and at most {_MOST_COLUMNS} fit. "
            "Put it in the rows under Layout, or filter it."
        )
    levels = [dict(zip(layout.factors, row, strict=True)) for row in cells[layout.factors].values]
    names = {"|".join(cell.values()): cell_name(cell) for cell in levels}
    keys = list(names)
    printed = [bool(table) for table in cells.get("printed_in", [])]
    first = keys[printed.index(True) if any(printed) else 0]
    selected = keys.index(controls.setting("cell", names, first))
    left, right = st.columns([7, 3], gap="medium")
    with left:
        drawn = heatmap(cells, layout, quantity, selected, only_printed)
        show.chart(drawn, "heatmap", on_click=lambda point: view.change("cell", [keys[point]]))
    with right, st.container(border=True):
        controls.select("Click a cell, or choose one here", "cell", names, first, width=None)
        _cell_details(levels[selected], cells.iloc[selected], quantity, across, only_printed)


def _cell_details(
    levels: dict[str, str],
    summary: "pd.Series[Any]",
    quantity: Quantity,
    across: str | None,
    only_printed: bool,
) -> None:
    cell, table = quantity.ratings.where(**levels), summary.get("printed_in")
    if table or not only_printed:
        show.origin_badge(Origin("Published", table) if table else cell.origin, short=not table)
        interval = quantity.with_interval(summary["estimate"], summary["low"], summary["high"])
        st.markdown(f"{for_markdown(quantity.name)}:  \n**{for_markdown(interval)}**")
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
