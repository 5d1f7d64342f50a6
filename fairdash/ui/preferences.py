"""The three views of the Preferences page."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.distribution import diverging_bars
from fairdash.charts.heatmap import Layout, heatmap_cells
from fairdash.errors import InputError
from fairdash.ratings.design import (
    MOST_LEVELS,
    default_layout,
    determines,
    factors_by_size,
    usable_factors,
)
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Measure, default_cut, difference
from fairdash.studies.published import FAIR_FROM
from fairdash.studies.sample import SAMPLE_ORIGIN
from fairdash.ui import filters
from fairdash.ui.heatmap_view import Grid, heatmap_and_cell
from fairdash.ui.shell import controls, datasets, show
from fairdash.wording.preferences import Quantity

_MEASURES: dict[str, Measure] = {"share": "share", "mean": "mean", "median": "median"}


def levels_view(ratings: Ratings, bar: DeltaGenerator) -> None:
    is_sample = ratings.origin == SAMPLE_ORIGIN
    only_printed = is_sample and controls.is_on("printed")
    with bar:
        # Before the menus that it hides, so that it keeps its place and the focus.
        if is_sample:
            with st.container(
                height=40, border=False, width="content", vertical_alignment="center"
            ):
                controls.toggle("Printed cells only", "printed")
        if only_printed:
            measure, cut = _MEASURES["share"], FAIR_FROM
            layout = Layout("scenario", "condition", "advantage")
        else:
            measure, cut = _measure(ratings)
            layout = _layout(ratings, usable_factors(ratings))
        chosen = filters.menu(ratings)
    ratings = filters.apply(ratings, chosen)
    quantity = Quantity(ratings, measure, cut)
    grid = datasets.remembered(
        ("heatmap", filters.signature(chosen), layout, measure, cut, only_printed),
        lambda: Grid.of(heatmap_cells(quantity, layout), layout, quantity, only_printed),
    )
    heatmap_and_cell(grid, quantity, None, only_printed)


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
        a, b = filters.pair(ratings, across, "minus")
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
    quantity = Quantity(ratings, measure, cut, (a, b))
    grid = datasets.remembered(
        ("difference", filters.signature(chosen), layout, measure, cut, across, a, b),
        lambda: Grid.of(
            difference(ratings, layout.factors, measure, cut, across, (a, b)), layout, quantity
        ),
    )
    heatmap_and_cell(grid, quantity, across)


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
    default = datasets.remembered(("layout", *factors), lambda: Layout.default(ratings, factors))
    with st.popover("Layout"):
        columns = controls.select_optional("Columns", "columns", factors, default.columns)
        rest = [factor for factor in factors if factor != columns]
        rows = controls.select_optional("Rows", "rows", rest, default.rows)
        panels = controls.select_optional(
            "Panels", "panels", [f for f in rest if f != rows], default.panels
        )
    if not columns and not rows:
        raise InputError("Choose a factor for the columns or the rows, under Layout.")
    return Layout(columns, rows, panels)
