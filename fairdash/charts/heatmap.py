"""The heatmap of a measure, or of a difference in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, figure, hover, labelled_axis
from fairdash.charts.palette import DIVERGING, GREY, SEQUENTIAL, blend, colour_scale, ink_on
from fairdash.charts.rows import stack
from fairdash.ratings.design import default_layout, described_levels, varies
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import summarise
from fairdash.studies.published import FAIR_FROM, SHARE_TABLES, ranking_origin
from fairdash.studies.sample import SAMPLE_ORIGIN, printed_in
from fairdash.wording.preferences import Quantity, balance, extremes, sample_size

_FRAME = [(-0.46, -0.39), (0.46, -0.39), (0.46, 0.39), (-0.46, 0.39), (-0.46, -0.39)]


@dataclass(frozen=True)
class Layout:
    columns: str | None
    rows: str | None = None
    panels: str | None = None

    @classmethod
    def default(cls, ratings: Ratings, factors: Sequence[str]) -> "Layout":
        columns, rows, panels = default_layout(ratings, factors)
        levels = ratings.levels(columns)
        down_the_side = max(map(len, levels)) > 24 or len(levels) > 12
        return cls(rows, columns, panels) if down_the_side else cls(columns, rows, panels)

    @property
    def factors(self) -> list[str]:
        return [factor for factor in (self.panels, self.rows, self.columns) if factor]


def printed_heatmap(sample: Ratings, layout: Layout) -> Chart:
    """The shares that the paper prints, among these conditions of the sample."""
    share = Quantity(sample, "share", FAIR_FROM)
    return heatmap(heatmap_cells(share, layout), layout, share, only_printed=True)


def heatmap_cells(quantity: Quantity, layout: Layout) -> pd.DataFrame:
    """For the sample's share rated fair, `printed_in` names the table that prints each cell."""
    ratings, measure, cut = quantity.ratings, quantity.measure, quantity.cut
    cells = summarise(ratings, layout.factors, measure, cut)
    if (ratings.origin, measure, cut) == (SAMPLE_ORIGIN, "share", FAIR_FROM):
        cells["printed_in"] = printed_in(ratings, cells, layout.factors)
    return cells


def cell_name(levels: Mapping[str, str]) -> str:
    """ "condition 7 · Both Fair": a bare number needs its factor."""
    return " · ".join(f"{f} {level}" if len(level) < 3 else level for f, level in levels.items())


def heatmap(
    cells: pd.DataFrame,
    layout: Layout,
    quantity: Quantity,
    only_printed: bool = False,
) -> Chart:
    """With a `printed_in` column, the cells that a paper prints are set apart from the rest."""
    ratings = quantity.ratings
    labels = described_levels(ratings, layout.rows, layout.panels) if layout.rows else {}
    rows = stack(cells, layout.rows, layout.panels, labels)
    across = cells[layout.columns] if layout.columns else pd.Series("", cells.index, "category")
    columns = across.cat.remove_unused_categories().cat
    x, y = columns.codes.tolist(), rows.places

    longest = max(map(len, columns.categories))
    low, high, stops = _colouring(cells, quantity)

    z = np.full((rows.lines, len(columns.categories)), None)
    marks: list[tuple[str, str, int, str]] = []  # each cell's label, its ink and weight, its tip
    frames: list[tuple[float | None, float | None]] = []
    for column, line, cell in zip(x, y, cells.to_dict("records"), strict=True):
        name = cell_name({factor: cell[factor] for factor in layout.factors})
        label, table = quantity.short(cell["estimate"]), cell.get("printed_in")
        source = f"Published, in {table}" if table else ratings.origin.kind
        if only_printed and not table:
            marks.append(("·", GREY, 400, hover(name, "Not printed in the paper")))
            continue
        clear = quantity.pair and (cell["low"] > 0 or cell["high"] < 0)
        if table:
            frames += [*((column + dx, line + dy) for dx, dy in _FRAME), (None, None)]
        elif table is not None:
            label = f"≈{label}"
        elif clear:
            label = f"{label}*"
        ink = ink_on(blend(stops, (cell["estimate"] - low) / (high - low)))
        z[line, column] = cell["estimate"]
        interval = quantity.with_interval(cell["estimate"], cell["low"], cell["high"])
        size = f"n = {sample_size(cell['n'], cell['participants'])}"
        tip = hover(name, interval, size, source)
        marks.append((label, ink, 700 if table or clear else 400, tip))
    text, inks, weights, tips = map(list, zip(*marks, strict=True))

    tiles = {
        "type": "heatmap",
        "z": z.tolist(),
        "showscale": False,
        "hoverinfo": "skip",
        "zmin": low,
        "zmax": high,
        "colorscale": colour_scale(stops),
    }
    targets = {
        "type": "scatter",
        "mode": "text",
        "name": "points",
        "meta": "cells",  # see draw_figure.js
        "text": text,
        "textfont": {"color": inks, "weight": weights},
        "x": x,
        "y": y,
        "hovertext": tips,
        "hoverinfo": "text",
    }
    outlines = {
        "type": "scatter",
        "mode": "lines",
        "x": [corner[0] for corner in frames],
        "y": [corner[1] for corner in frames],
        "line": {"color": "#14202c", "width": 1.5},
        "hoverinfo": "skip",
    }
    drawn = figure(
        [tiles, targets, outlines, rows.heading_trace(-0.5)],
        height=70
        + rows.lines
        * (26 if rows.lines > 8 and max(map(len, labels.values()), default=0) <= 30 else 40),
        xaxis={
            **labelled_axis(columns.categories.tolist(), wrap=8 if longest <= 18 else 16),
            "side": "top",
            "range": [-0.5, z.shape[1] - 0.5],
        },
        yaxis=rows.axis,
        hoverdistance=45,
    )
    if quantity.pair:
        title = balance(cells, quantity.pair)
        unit = ", in percentage points" if quantity.measure == "share" else ""
        key = f"{unit}. * marks a 95% interval that excludes zero, which chance does to 1 in 20."
    else:
        main = max(
            filter(None, (layout.columns, layout.rows)),
            key=lambda f: varies(ratings, f) == "within",
        )
        title = extremes(quantity, summarise(ratings, [main], quantity.measure, quantity.cut), main)
        key = ". Darker is higher."
    origin = ratings.origin
    if only_printed:
        total, cells = len(cells), cells[cells["printed_in"] != ""]
        title = f"The paper prints {len(cells)} of these {total} shares"
        key = ". It prints a share only where an NDKL and an ARP ranking clearly differed."
        origin = ranking_origin(SHARE_TABLES)
    elif "printed_in" in cells:
        key += " Boxed numbers are printed in the paper; those with ≈ are simulated estimates."
    by = " and ".join(factor for factor in (layout.rows, layout.columns) if factor)
    return Chart(title, f"{quantity.name}, by {by}{key}", drawn, cells, origin)


def _colouring(cells: pd.DataFrame, quantity: Quantity) -> tuple[float, float, list[str]]:
    ratings = quantity.ratings
    low, high = 1 + ratings.offset, len(ratings.scale) + ratings.offset
    if quantity.measure == "share":
        low, high = 0, 1
    if not quantity.pair:
        return low, high, SEQUENTIAL
    # A floor on the range keeps trifling differences pale.
    reach = max(float(cells["estimate"].abs().max()), 0.3 * (high - low))
    return -reach, reach, DIVERGING


def with_chosen_cell(chart: Chart, at: int) -> Chart:
    """A heatmap with one of its cells outlined."""
    x, y = (chart.points[axis][at] for axis in "xy")
    box = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    outline = {"type": "rect", **box, "line": {"color": "#e8590c", "width": 3}}
    layout = {**chart.figure["layout"], "shapes": [outline]}
    return replace(chart, figure={**chart.figure, "layout": layout}, chosen=at)
