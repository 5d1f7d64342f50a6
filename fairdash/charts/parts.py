"""Makes a tall chart fit a slide, by drawing its rows closer or by splitting it into parts."""

import math
from dataclasses import replace

from fairdash.charts.chart import Chart

SLIDE_HEIGHT = 400  # The most pixels that a chart can have at 1366 by 768, under a title.
_LINE_HEIGHT = 15
_ROW_GAP = 6


def in_parts(chart: Chart) -> list[Chart]:
    """The chart, or several that show a run of its rows each. All have the whole chart's axis."""
    layout = chart.figure["layout"]
    if layout["height"] <= SLIDE_HEIGHT:
        return [chart]
    y_axis = layout["yaxis"]
    ends = y_axis.get("range", ())
    if len(ends) != 2 or ends[1] != -0.5 or not y_axis.get("ticktext"):  # It has no rows.
        return [_resized(chart, SLIDE_HEIGHT)]
    lines = round(ends[0] + 0.5)
    margins = layout["margin"]["t"] + layout["margin"]["b"]
    name_lines = 1 + max(text.count("<br>") for text in y_axis["ticktext"])
    row_height = _LINE_HEIGHT * name_lines + _ROW_GAP
    if layout.get("showlegend"):  # Several series share each row, and need all of its height.
        row_height = max(row_height, (layout["height"] - margins) // lines)
    most = max(2, (SLIDE_HEIGHT - margins) // row_height)
    if lines <= most:
        return [_resized(chart, SLIDE_HEIGHT)]
    headings = sorted(set(range(lines)) - set(y_axis["tickvals"]))
    runs = _runs(lines, most, headings)
    parts = []
    for number, (start, end) in enumerate(runs, 1):
        height = min(SLIDE_HEIGHT, margins + (end - start) * max(row_height, 36))
        part = _resized(chart, height, yaxis=y_axis | {"range": [end - 0.5, start - 0.5]})
        goes_on = (
            " Its first rows go on from the last part."
            if headings and start not in headings
            else ""
        )
        parts.append(
            replace(part, subtitle=f"Part {number} of {len(runs)}.{goes_on} {chart.subtitle}")
        )
    return parts


def _runs(lines: int, most: int, headings: list[int]) -> list[tuple[int, int]]:
    """Split the lines into runs of at most `most`. A run ends before a heading if it can."""
    runs = []
    start = 0
    while start < lines:
        left = lines - start
        even_end = start + math.ceil(left / math.ceil(left / most))
        before_headings = [line for line in headings if start + 1 < line <= start + most]
        end = before_headings[-1] if before_headings and left > most else even_end
        runs.append((start, end))
        start = end
    return runs


def _resized(chart: Chart, height: int, **layout: object) -> Chart:
    drawn = chart.figure
    return replace(chart, figure=drawn | {"layout": drawn["layout"] | {"height": height} | layout})
