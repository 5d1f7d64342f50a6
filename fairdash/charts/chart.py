"""A chart with everything that goes around it, and the layout that all charts share."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from fairdash.escaping import for_plotly
from fairdash.origin import Origin

Spec = dict[str, Any]
LINE = "rgba(128,128,128,0.6)"  # greys that show on light and dark alike
GRID = "rgba(128,128,128,0.18)"


@dataclass(frozen=True, eq=False)
class Chart:
    """The text is plain and is set outside the figure, where it can wrap on a phone."""

    title: str
    subtitle: str
    figure: go.Figure
    table: pd.DataFrame
    origin: Origin


def figure(traces: list[Spec], height: int, **layout: Any) -> go.Figure:
    axis = {"fixedrange": True, "automargin": True, "zeroline": False, "gridcolor": GRID}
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
    # Plotly's validation takes longer than the statistics do; the tests run it instead.
    return go.Figure({"data": traces, "layout": {**shared, **layout}}, _validate=False)


def _margins(layout: Spec) -> Spec:
    """About what the labels need. If plotly has to widen a margin, it draws everything again."""
    x, y = layout["xaxis"], layout["yaxis"]
    side = [line for label in y.get("ticktext", ["100%"]) for line in label.split("<br>")]
    left = 5 * max(map(len, side), default=0) + 16 + 26 * ("title" in y)
    ticks = 16 * (1 + max((label.count("<br>") for label in x.get("ticktext", ())), default=0)) + 14
    on_top, ticks = x.get("side") == "top", ticks * x.get("visible", True)
    return {
        "l": left if y.get("visible", True) else 4,
        "r": 4,
        "t": max(8, ticks * on_top, 34 * layout.get("showlegend", False)),
        "b": max(8, (ticks + 24 * ("title" in x)) * (not on_top)),
    }


def enlarged(chart: Chart, factor: float = 1.4) -> Chart:
    """The same chart with type that the back of a room can read."""
    spec = chart.figure.to_dict()
    layout, size = spec["layout"], round(12 * factor)
    layout["height"] = round(layout["height"] * factor)
    legend, axes = layout["legend"], [layout["xaxis"], layout["yaxis"]]
    titles = [axis["title"] for axis in axes if "title" in axis]
    for part in (layout, legend, *titles, *layout.get("annotations", ())):
        part["font"] = {**part.get("font", {}), "size": size}
    for axis in axes:
        axis["tickfont"] = {"size": size}
    for trace in spec["data"]:
        trace["textfont"] = {**trace.get("textfont", {}), "size": size}
    return replace(chart, figure=go.Figure(spec, _validate=False))


def labelled_axis(labels: Sequence[str], at: Iterable[float] | None = None, wrap: int = 30) -> Spec:
    """Labels at numbered positions, so that a level named "7" is not taken for a number."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(labels)) if at is None else at),
        "ticktext": [
            wrapped(label, wrap, lines=3 if wrap < 20 else 2) for label in _unshared(labels)
        ],
        "showgrid": False,
        "autotickangles": [0, -90],
        "ticklabeloverflow": "allow",
    }


def _unshared(labels: Sequence[str]) -> Sequence[str]:
    """Survey items often start with the same long question, which would be all that shows."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*labels, strict=False))
    shared = "".join(letters[0] for letters in alike)
    start = max(shared.rfind(" "), shared.rfind("[")) + 1
    if start < 16 or len(set(labels)) < 2:
        return labels
    return [label[start:].removesuffix("]" if "[" in shared else "") for label in labels]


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
