"""A heatmap: a grid of coloured tiles, each with a label and a tooltip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, figure, labelled_axis
from fairdash.charts.palette import GREY, blend, colour_scale, text_colour_on
from fairdash.charts.rows import Rows, stack
from fairdash.errors import InputError
from fairdash.escaping import for_plotly

_MOST_COLUMNS = 60
# The corners of a boxed tile's outline, measured from its centre. A tile is 1 wide and 1 high.
_BOX_CORNERS = [(-0.46, -0.39), (0.46, -0.39), (0.46, 0.39), (-0.46, 0.39), (-0.46, -0.39)]


@dataclass(frozen=True)
class Layout:
    """The factors that make a heatmap's columns, its rows, and the panels that group its rows."""

    columns: str | None
    rows: str | None = None
    panels: str | None = None

    @property
    def factors(self) -> list[str]:
        return [factor for factor in (self.panels, self.rows, self.columns) if factor]


@dataclass(frozen=True)
class Tile:
    """One cell of a heatmap. `value` sets its colour, and a tile without one is left unfilled."""

    value: float | None
    label: str  # This is plain text.
    tip: str  # This is the tooltip, as made by `chart.hover`.
    bold: bool = False
    boxed: bool = False


def heatmap(
    cells: pd.DataFrame,
    layout: Layout,
    tiles: Sequence[Tile],
    row_labels: Mapping[str, str],
    stops: Sequence[str],
    key: Mapping[float, str],
) -> Spec:
    """The figure of a heatmap, with one of `tiles` for each row of the table `cells`.

    `stops` are the colours, from low to high. `key` gives the values to mark on the colour key,
    with their labels. Its lowest and highest values are the ends of the colour scale.
    """
    rows = stack(cells, layout.rows, layout.panels, row_labels)
    headings, x = _columns(cells, layout.columns)
    y = rows.positions
    traces = [
        _fills(tiles, x, rows, len(headings), stops, key),
        _labels(tiles, x, y, stops, key),
        _boxes(tiles, x, y),
        rows.heading_trace(-0.5),
    ]
    longest_row_label = max(map(len, row_labels.values()), default=0)
    is_compact = rows.lines > 8 and longest_row_label <= 30
    heading_width = 8 if max(map(len, headings)) <= 18 else 16
    return figure(
        traces,
        height=70 + rows.lines * (26 if is_compact else 40),
        xaxis={
            **labelled_axis(headings, wrap=heading_width),
            "side": "top",
            "range": [-0.5, len(headings) - 0.5],
        },
        yaxis=rows.axis,
        hoverdistance=45,
    )


def _columns(cells: pd.DataFrame, factor: str | None) -> tuple[list[str], list[int]]:
    """The columns' headings, and the number of the column that each cell is in."""
    if not factor:
        return [""], [0] * len(cells)
    levels = cells[factor].cat.remove_unused_categories().cat
    if len(levels.categories) > _MOST_COLUMNS:
        raise InputError(
            f"“{factor}” would make {len(levels.categories)} columns, and at most "
            f"{_MOST_COLUMNS} fit. Put it in the rows under Layout, or filter it."
        )
    return levels.categories.tolist(), levels.codes.tolist()


def _fills(
    tiles: Sequence[Tile],
    x: list[int],
    rows: Rows,
    column_count: int,
    stops: Sequence[str],
    key: Mapping[float, str],
) -> Spec:
    values = np.full((rows.lines, column_count), None)
    values[rows.positions, x] = [tile.value for tile in tiles]
    return {
        "type": "heatmap",
        "z": values.tolist(),
        "zmin": min(key),
        "zmax": max(key),
        "colorscale": colour_scale(stops),
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
        "showscale": False,  # draw_figure.js switches the key on for saved pictures and reports.
        "colorbar": {
            "tickvals": list(key),
            "ticktext": list(key.values()),
            "thickness": 10,
            "outlinewidth": 0,
            "lenmode": "pixels",
            "len": min(160, 40 * rows.lines),
            "ypad": 0,
            "y": 1,
            "yanchor": "top",
        },
    }


def _labels(
    tiles: Sequence[Tile],
    x: list[int],
    y: list[int],
    stops: Sequence[str],
    key: Mapping[float, str],
) -> Spec:
    """The labels are a trace of text, as a heatmap's own cannot be made bold one at a time."""
    low, high = min(key), max(key)

    def text_colour(tile: Tile) -> str:
        if tile.value is None:
            return GREY
        return text_colour_on(blend(stops, (tile.value - low) / (high - low)))

    return {
        "type": "scatter",
        "mode": "text",
        "name": "points",  # A visitor can pick the points of the trace with this name.
        "uid": "cells",  # draw_figure.js finds the labels by this, to fit them to their columns.
        "x": x,
        "y": y,
        "text": [for_plotly(tile.label) for tile in tiles],
        "textfont": {
            "color": [text_colour(tile) for tile in tiles],
            "weight": [700 if tile.bold else 400 for tile in tiles],
        },
        "hovertext": [tile.tip for tile in tiles],
        "hoverinfo": "text",
    }


def _boxes(tiles: Sequence[Tile], x: list[int], y: list[int]) -> Spec:
    """The outlines of all the boxed tiles as one line, in which None makes a break."""
    line_x: list[float | None] = []
    line_y: list[float | None] = []
    for tile, column, row in zip(tiles, x, y, strict=True):
        if tile.boxed:
            line_x += [*(column + dx for dx, _ in _BOX_CORNERS), None]
            line_y += [*(row + dy for _, dy in _BOX_CORNERS), None]
    return {
        "type": "scatter",
        "mode": "lines",
        "x": line_x,
        "y": line_y,
        "line": {"color": "#14202c", "width": 1.5},
        "hoverinfo": "skip",
    }
