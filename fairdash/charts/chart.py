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
from fairdash.wording.labels import told_apart

# Figures are plain dicts, as plotly's validation takes longer than the statistics do. Tests run it.
Spec = dict[str, Any]
SCRIPTS = [Path(__file__).with_name(name) for name in ("draw_figure.js", "save_picture.js")]
LINE = "rgba(128,128,128,0.6)"  # greys that show on light and dark alike
GRID = "rgba(128,128,128,0.18)"


@dataclass(frozen=True, eq=False)
class Chart:
    """The text is plain and is set outside the figure, where it can wrap on a phone."""

    title: str
    subtitle: str
    figure: Spec
    table: pd.DataFrame
    origin: Origin

    @property
    def about(self) -> dict[str, str]:
        """What a saved picture says, and is called."""
        return {
            "title": self.title,
            "subtitle": self.subtitle,
            "source": self.origin.in_full,
            "file": self.origin.file_name(self.origin.scope.get("measure", self.title)),
        }

    @property
    def points(self) -> Spec:
        """The trace whose points a reader can pick."""
        traces: list[Spec] = self.figure["data"]
        return next(trace for trace in traces if trace.get("name") == "points")

    @cached_property
    def figure_json(self) -> str:
        from plotly.io.json import to_json_plotly  # the command's text needs no plotly

        return str(to_json_plotly(self.figure))


@dataclass(frozen=True, eq=False)
class Listing:
    """A table that is shown for its own sake."""

    note: str
    table: pd.DataFrame
    origin: Origin
    verdict: str = ""  # its point, in a line


def figure(traces: list[Spec], height: int, **layout: Any) -> Spec:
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
        "dragmode": False,  # so that a finger on a chart scrolls the page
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
    """What the labels need, or plotly draws twice. The browser measures those on the left."""
    x = layout["xaxis"]
    ticks = 16 * (1 + max((label.count("<br>") for label in x.get("ticktext", ())), default=0)) + 14
    on_top, ticks = x.get("side") == "top", ticks * x.get("visible", True)
    return {
        "r": 4,
        "t": max(8, ticks * on_top, 38 * layout.get("showlegend", False)),
        "b": max(8, (ticks + 24 * ("title" in x)) * (not on_top)),
    }


def labelled_axis(labels: Sequence[str], at: Iterable[float] | None = None, wrap: int = 30) -> Spec:
    """Labels at numbered positions, so that a level named "7" is not taken for a number."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labels)) if at is None else at),
        "ticktext": told_apart(labels, lambda label: wrapped(label, wrap, 3 if wrap < 20 else 2)),
        "showgrid": False,
        "autotickangles": [0, -90],
        "ticklabeloverflow": "allow",
    }


def axis_title(text: str) -> Spec:
    return {"text": wrapped(text, 48), "font": {"size": 13}, "standoff": 8}


def wrapped(text: str, width: int, lines: int = 6) -> str:
    if len(text) <= width:
        return for_plotly(text)
    parts = textwrap.wrap(
        text, width, max_lines=lines, placeholder="…", break_long_words=width > 12
    )
    return "<br>".join(map(for_plotly, parts))


def hover(heading: str, *lines: str) -> str:
    return "<br>".join([f"<b>{wrapped(heading, 50)}</b>", *(wrapped(line, 50) for line in lines)])


def reference_line(x: float) -> Spec:
    line = {"color": LINE, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def level_line(y: float, colour: str) -> Spec:
    line = {"color": colour, "width": 1, "dash": "dash"}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line}


def ring(x: float, y: float) -> Spec:
    """A shape, which plotly can move without drawing the dots again."""
    anchor = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": x, "yanchor": y}
    box = {"x0": -10, "x1": 10, "y0": -10, "y1": 10}
    return {"type": "circle", **anchor, **box, "line": {"color": ORANGE, "width": 3}}
