"""A grid of coloured, labelled tiles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, figure, labelled_axis
from fairdash.charts.palette import GREY, blend, colour_scale, ink_on
from fairdash.charts.rows import stack
from fairdash.errors import InputError

_MOST_COLUMNS = 60
_FRAME = [(-0.46, -0.39), (0.46, -0.39), (0.46, 0.39), (-0.46, 0.39), (-0.46, -0.39)]


@dataclass(frozen=True)
class Layout:
    columns: str | None
    rows: str | None = None
    panels: str | None = None

    @property
    def factors(self) -> list[str]:
        return [factor for factor in (self.panels, self.rows, self.columns) if factor]


@dataclass(frozen=True)
class Tile:
    value: float | None
    label: str
    tip: str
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
    """`key` labels the colours, from the lowest value to the highest."""
    rows = stack(cells, layout.rows, layout.panels, row_labels)
    across = cells[layout.columns] if layout.columns else pd.Series("", cells.index, "category")
    columns = across.cat.remove_unused_categories().cat
    if len(columns.categories) > _MOST_COLUMNS:
        raise InputError(
            f"“{layout.columns}” would make {len(columns.categories)} columns, and at most "
            f"{_MOST_COLUMNS} fit. Put it in the rows under Layout, or filter it."
        )
    x, y, low, high = columns.codes.tolist(), rows.places, min(key), max(key)
    z = np.full((rows.lines, len(columns.categories)), None)
    z[y, x] = [tile.value for tile in tiles]
    frames = [
        corner
        for column, line, tile in zip(x, y, tiles, strict=True)
        if tile.boxed
        for corner in (*((column + dx, line + dy) for dx, dy in _FRAME), (None, None))
    ]
    inks = [
        GREY if tile.value is None else ink_on(blend(stops, (tile.value - low) / (high - low)))
        for tile in tiles
    ]
    fills = {
        "type": "heatmap",
        "z": z.tolist(),
        "showscale": False,  # it slows every click, so it is switched on for pictures and reports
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
        "hoverinfo": "skip",
        "zmin": low,
        "zmax": high,
        "colorscale": colour_scale(stops),
    }
    labels = {
        "type": "scatter",
        "mode": "text",
        "name": "points",
        "meta": "cells",  # see draw_figure.js
        "text": [tile.label for tile in tiles],
        "textfont": {"color": inks, "weight": [700 if tile.bold else 400 for tile in tiles]},
        "x": x,
        "y": y,
        "hovertext": [tile.tip for tile in tiles],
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
    compact = rows.lines > 8 and max(map(len, row_labels.values()), default=0) <= 30
    wrap = 8 if max(map(len, columns.categories)) <= 18 else 16
    return figure(
        [fills, labels, outlines, rows.heading_trace(-0.5)],
        height=70 + rows.lines * (26 if compact else 40),
        xaxis={
            **labelled_axis(columns.categories.tolist(), wrap=wrap),
            "side": "top",
            "range": [-0.5, z.shape[1] - 0.5],
        },
        yaxis=rows.axis,
        hoverdistance=45,
    )
