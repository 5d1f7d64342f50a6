"""Simple figures that several pages use: labelled bars, stacked bars, and pairs of dots."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.charts.chart import LINE, Spec, axis_title, figure, hover
from fairdash.charts.palette import SYMBOLS, text_colour_on
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly
from fairdash.wording.numbers import percent


def bars(
    table: pd.DataFrame,
    rows: str,
    values: str,
    colours: Sequence[str],
    *,
    labels: Sequence[str] | None = None,
    panels: str | None = None,
    highest: float = 1.0,
) -> Spec:
    """Horizontal bars with their values written at the end, so that they need no axis.

    `rows`, `values` and `panels` name columns of the table. Without `labels`, each value is written
    as a percentage. `highest` is the value of a bar of full length.
    """
    layout = stack(table, rows, panels, {}, name_panels=False)
    text = [for_plotly(label) for label in labels or map(percent, table[values])]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": table[values].tolist(),
        "y": layout.positions,
        "text": text,
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": list(colours)},
        "width": 0.7,
        "hoverinfo": "skip",
    }
    room_for_labels = 1.05 + 0.035 * max(map(len, text))
    return figure(
        [trace, layout.heading_trace(0)],
        height=20 + (40 if layout.lines < 9 else 28) * layout.lines,
        xaxis={"visible": False, "range": [0, highest * room_for_labels]},
        yaxis=layout.axis,
    )


def stacked_bars(table: pd.DataFrame, rows: str, series: Mapping[str, str], axis: str) -> Spec:
    """Horizontal stacks of counts. `series` names the columns to stack, each with its colour."""
    layout = stack(table, rows, None, {})
    traces: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": for_plotly(name),
            "x": table[name].tolist(),
            "y": layout.positions,
            "text": [str(count) if count else "" for count in table[name]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": text_colour_on(colour)},
            "marker": {"color": colour},
            "hovertext": [hover(name, str(count)) for count in table[name]],
            "hoverinfo": "text",
        }
        for name, colour in series.items()
    ]
    return figure(
        traces,
        height=100 + 50 * layout.lines,
        barmode="stack",
        showlegend=True,
        xaxis={"title": axis_title(axis)},
        yaxis=layout.axis,
    )


def paired_dots(
    table: pd.DataFrame,
    rows: str,
    series: Mapping[str, str],
    axis: str,
    *,
    panels: str | None = None,
) -> Spec:
    """Two shares on each row, joined by a line. `series` gives each column its colour."""
    layout = stack(table, rows, panels, {}, name_panels=False)
    values = table[list(series)].to_numpy()
    links = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for pair in values.tolist() for x in (*pair, None)],
        "y": [y for place in layout.positions for y in (place, place, None)],
        "line": {"color": LINE, "width": 2},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    # The higher dot of a pair has its label on the right, and the lower has it on the left.
    higher_series = [0 if first >= second else 1 for first, second in values[:, :2]]
    dots: list[Spec] = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": for_plotly(name),
            "x": values[:, index].tolist(),
            "y": layout.positions,
            "text": [percent(value) for value in values[:, index]],
            "textposition": [
                "middle right" if higher == index else "middle left" for higher in higher_series
            ],
            "cliponaxis": False,
            "marker": {"color": colour, "size": 11, "symbol": SYMBOLS[index]},
            "hoverinfo": "skip",
        }
        for index, (name, colour) in enumerate(series.items())
    ]
    top = float(values.max())
    left = -0.18 * top - 0.01
    return figure(
        [links, *dots, layout.heading_trace(left)],
        height=100 + (36 if layout.lines < 9 else 26) * layout.lines,
        showlegend=True,
        xaxis={
            "title": axis_title(axis),
            "tickformat": ".0%",
            "range": [left, 1.2 * top + 0.01],
            "tickvals": [0, 0.2, 0.4, 0.6, 0.8, 1],
            "showgrid": True,
        },
        yaxis=layout.axis,
    )


def with_intervals(table: pd.DataFrame) -> list[str]:
    """Bar labels such as "40% (22–61%)", from the columns share, low and high."""
    rows = table[["share", "low", "high"]].to_numpy()
    return [
        f"{percent(share)} ({percent(low).removesuffix('%')}–{percent(high)})"
        for share, low, high in rows
    ]
