"""Lays out rows in panels, one above the other, so that a chart also fits a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from fairdash.charts.chart import Spec, labelled_axis, wrapped
from fairdash.errors import InputError
from fairdash.wording.labels import shorten_distinctly

MAX_ROWS = 250


@dataclass(frozen=True)
class Rows:
    """Where the rows of a table go on a chart's y axis, whose lines are numbered from the top."""

    positions: list[int]  # For each row of the table, the line that it is on.
    lines: int  # The number of lines, counting those of the headings.
    axis: Spec
    headings: dict[int, str]  # Each panel's heading, by its line.

    def heading_trace(self, left: float) -> Spec:
        """The panels' headings, starting at x = `left`. A trace draws faster than annotations."""
        return {
            "type": "scatter",
            "mode": "text",
            "x": [left] * len(self.headings),
            "y": [line + 0.1 for line in self.headings],
            "text": shorten_distinctly(
                list(self.headings.values()), lambda text: wrapped(text, 60, 1)
            ),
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
    """Give each level of the column `rows` a line, under a heading for each level of `panels`.

    Panels and lines come in the order in which the table first names them. `labels` gives any level
    another name to show. With `name_panels`, a heading reads "topic: loans" and not just "loans".
    """
    blank = [""] * len(table)
    panel_levels = table[panels].tolist() if panels else blank
    row_levels = table[rows].tolist() if rows else blank
    keys = list(zip(panel_levels, row_levels, strict=True))
    rows_by_panel: dict[str, list[str]] = {}
    for panel, row in dict.fromkeys(keys):
        rows_by_panel.setdefault(panel, []).append(row)
    line_of: dict[tuple[str, str], int] = {}
    headings: dict[int, str] = {}
    lines = 0
    for panel, panel_rows in rows_by_panel.items():
        if panels:
            headings[lines] = f"{panels}: {panel}" if name_panels else panel
            lines += 1
        for row in panel_rows:
            line_of[panel, row] = lines
            lines += 1
    if lines > MAX_ROWS:
        raise InputError(
            f"This chart would have {lines:,} rows, and at most {MAX_ROWS} can be read. "
            "Choose factors with fewer levels, or filter the ratings."
        )
    names: Sequence[str] = [labels.get(row, row) for _, row in line_of]
    axis = {**labelled_axis(names, line_of.values()), "range": [lines - 0.5, -0.5]}
    return Rows([line_of[key] for key in keys], lines, axis, headings)
