"""A chart with everything that goes around it, and the layout that all charts share."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from fairdash.charts.palette import ORANGE
from fairdash.escaping import for_plotly
from fairdash.origin import Origin
from fairdash.wording.labels import shorten_distinctly

# A figure, or a part of one. These are plain dicts, because plotly's classes take longer to
# validate a figure than the statistics take to compute. The tests validate the figures instead.
Spec = dict[str, Any]
# The scripts that draw a figure in the browser, save it, and let the keyboard pick its points.
SCRIPTS = [
    Path(__file__).with_name(name) for name in ("draw_figure.js", "save_picture.js", "picking.js")
]
# These greys show on light and dark pages alike.
LINE = "rgba(128,128,128,0.6)"
GRID = "rgba(128,128,128,0.18)"


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure with its title, its subtitle, the table of its numbers, and where those come from.

    The title and subtitle are plain text. They are set outside the figure, so that they can wrap.
    """

    title: str
    subtitle: str
    figure: Spec
    table: pd.DataFrame
    origin: Origin

    @property
    def about(self) -> dict[str, str]:
        """The text that goes into a saved picture, and the picture's file name."""
        return {
            "title": self.title,
            "subtitle": self.subtitle,
            "source": self.origin.in_full,
            "file": self.origin.file_name(self.origin.scope.get("measure", self.title)),
        }

    @property
    def points(self) -> Spec:
        """The trace whose points a visitor can pick."""
        traces: list[Spec] = self.figure["data"]
        return next(trace for trace in traces if trace.get("name") == "points")

    @cached_property
    def figure_json(self) -> str:
        # It is imported here, so that a command which prints only text does not wait for plotly.
        from plotly.io.json import to_json_plotly

        return str(to_json_plotly(self.figure))


@dataclass(frozen=True, eq=False)
class Listing:
    """A table that is shown without a chart, with a note that explains it."""

    note: str
    table: pd.DataFrame
    origin: Origin
    verdict: str = ""  # The table's conclusion, in one line.


def figure(traces: list[Spec], height: int, **layout: Any) -> Spec:
    """A figure with the layout that all charts share. Keywords add to that layout or replace it."""
    axis = {
        "fixedrange": True,
        "automargin": True,
        "zeroline": False,
        "ticks": "",
        "gridcolor": GRID,
    }
    for name in ("xaxis", "yaxis"):
        layout[name] = {**axis, **layout.get(name, {})}
    shared = {
        "height": height,
        "margin": _margins(layout),
        "dragmode": False,  # A finger on a chart then scrolls the page.
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "showlegend": False,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "traceorder": "normal",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
    return {"data": traces, "layout": {**shared, **layout}}


def _margins(layout: Spec) -> Spec:
    """The margins, in pixels, that the x axis and the legend need.

    Plotly can find these itself, but it then draws the figure twice. The left margin depends on the
    font, so `draw_figure.js` measures that one.
    """
    xaxis = layout["xaxis"]
    axis_height = 0
    if xaxis.get("visible", True):
        line_breaks = max((label.count("<br>") for label in xaxis.get("ticktext", ())), default=0)
        axis_height = 16 * (1 + line_breaks) + 14
    top = bottom = 8
    if xaxis.get("side") == "top":
        top = max(top, axis_height)
    else:
        title_height = 24 if "title" in xaxis else 0
        bottom = max(bottom, axis_height + title_height)
    if layout.get("showlegend"):
        top = max(top, 38)
    return {"r": 4, "t": top, "b": bottom}


def labelled_axis(
    labels: Sequence[str], positions: Iterable[float] | None = None, wrap: int = 30
) -> Spec:
    """An axis with text labels, which are at 0, 1, 2 and so on unless `positions` are given.

    The positions are explicit so that plotly does not take a level named "7" for a number. Labels
    are wrapped at `wrap` characters.
    """
    most_lines = 3 if wrap < 20 else 2
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labels)) if positions is None else positions),
        "ticktext": shorten_distinctly(labels, lambda label: wrapped(label, wrap, most_lines)),
        "showgrid": False,
        "autotickangles": [0, -90],
        "ticklabeloverflow": "allow",
    }


def axis_title(text: str) -> Spec:
    return {"text": wrapped(text, 48), "font": {"size": 13}, "standoff": 8}


def wrapped(text: str, width: int, lines: int = 6) -> str:
    """Text escaped for plotly, wrapped at `width` characters, and cut short after `lines` lines."""
    if len(text) <= width:
        return for_plotly(text)
    parts = textwrap.wrap(
        text, width, max_lines=lines, placeholder="…", break_long_words=width > 12
    )
    return "<br>".join(map(for_plotly, parts))


def hover(heading: str, *lines: str) -> str:
    """A tooltip with a bold heading, made from plain text."""
    return "<br>".join([f"<b>{wrapped(heading, 50)}</b>", *(wrapped(line, 50) for line in lines)])


def vertical_line(x: float) -> Spec:
    """A grey vertical line, as high as the plot."""
    line = {"color": LINE, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def horizontal_line(y: float, colour: str) -> Spec:
    """A dashed horizontal line, as wide as the plot."""
    line = {"color": colour, "width": 1, "dash": "dash"}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line}


def ring(x: float, y: float) -> Spec:
    """A ring around a point. It is a shape, which plotly can move without redrawing the points."""
    anchor = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": x, "yanchor": y}
    box = {"x0": -10, "x1": 10, "y0": -10, "y1": 10}
    return {"type": "circle", **anchor, **box, "line": {"color": ORANGE, "width": 3}}
