"""Lays out rows in panels, one above the other, so that a chart also fits a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from fairdash.charts.chart import Spec, labelled_axis, wrapped
from fairdash.errors import InputError
from fairdash.wording.labels import told_apart

MAX_ROWS = 250


@dataclass(frozen=True)
class Rows:
    places: list[int]  # the line of the chart that each row of the table is on
    lines: int
    axis: Spec
    headings: dict[int, str]  # by line

    def heading_trace(self, left: float) -> Spec:
        """The panels' headings, from the left end of the x axis. Annotations draw much slower."""
        return {
            "type": "scatter",
            "mode": "text",
            "x": [left] * len(self.headings),
            "y": [line + 0.1 for line in self.headings],
            "text": told_apart(list(self.headings.values()), lambda text: wrapped(text, 60, 1)),
            "textposition": "middle right",
            "textfont": {"size": 13, "weight": 700},
            "cliponaxis": False,
            "showlegend": False,
            "hoverinfo": "skip",
        }


def stack(
    table: pd.DataFrame,
    rows: str | None,
    panels: str | None,
    labels: Mapping[str, str],
    name_panels: bool = True,
) -> Rows:
    """Lines come in the order in which the table first names them, within each panel."""
    blank = [""] * len(table)
    keys = list(zip(*(table[f].tolist() if f else blank for f in (panels, rows)), strict=True))
    grouped: dict[str, dict[str, None]] = {}
    for panel, row in keys:
        grouped.setdefault(panel, {})[row] = None
    place: dict[tuple[str, str], int] = {}
    headings: dict[int, str] = {}
    for panel, members in grouped.items():
        if panels:
            headings[len(place) + len(headings)] = f"{panels}: {panel}" if name_panels else panel
        for row in members:
            place[panel, row] = len(place) + len(headings)
    lines = len(place) + len(headings)
    if lines > MAX_ROWS:
        raise InputError(
            f"This chart would have {lines:,} rows, and at most {MAX_ROWS} can be read. "
            "Choose factors with fewer levels, or filter the ratings."
        )
    names: Sequence[str] = [labels.get(row, row) for _, row in place]
    axis = {**labelled_axis(names, place.values()), "range": [lines - 0.5, -0.5]}
    return Rows([place[key] for key in keys], lines, axis, headings)
