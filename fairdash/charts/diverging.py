"""Every point of a scale in one bar: those below the cut run to the left of zero."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fairdash.charts.chart import Spec, figure, hover, labelled_axis, reference_line
from fairdash.charts.pairs import letters_trace
from fairdash.charts.palette import DIVERGING, blend, ink_on
from fairdash.charts.rows import Rows
from fairdash.escaping import for_plotly
from fairdash.wording.numbers import percent


def diverging_bars(
    counts: NDArray[np.intp], rows: Rows, names: Sequence[str], scale: Sequence[str], cut: int
) -> Spec:
    """`counts` has a row for each name, and a column for each point."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    starts = shares.cumsum(axis=1) - shares - shares[:, : cut - 1].sum(axis=1, keepdims=True)
    traces: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": for_plotly(label),
            "y": rows.places,
            "x": shares[:, at].tolist(),
            "base": starts[:, at].tolist(),
            "marker": {"color": colour},
            "text": [percent(part) if part >= 0.08 else "" for part in shares[:, at]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": ink_on(colour)},
            "hoverinfo": "text",
            "hovertext": [
                hover(name, f"{label}: {percent(n[at] / n.sum(), 1)}", f"{n[at]:,} of {n.sum():,}")
                for name, n in zip(names, counts, strict=True)
            ],
        }
        for at, (label, colour) in enumerate(
            zip(scale, scale_colours(len(scale), cut), strict=True)
        )
    ]
    ticks = np.linspace(-1, 1, 5)
    left, right = starts.min() - 0.02, (starts + shares).max() + 0.2
    totals = counts[:, cut - 1 :].sum(axis=1) / counts.sum(axis=1)
    ends = letters_trace(totals.tolist(), rows.places, map(percent, totals))
    return figure(
        [*traces, ends, rows.heading_trace(left)],
        height=90 + rows.lines * (28 if rows.lines > 8 else 44),
        barmode="overlay",
        showlegend=len(scale) <= 12,
        xaxis={
            **labelled_axis([percent(abs(tick)) for tick in ticks], ticks),
            "showgrid": True,
            "range": [left, right],
        },
        yaxis=rows.axis,
        shapes=[reference_line(0)],
        uniformtext={"mode": "hide", "minsize": 10},
    )


def scale_colours(points: int, cut: int) -> list[str]:
    positions = [*np.linspace(0.38, 0, cut - 1)[::-1], *np.linspace(0.62, 1, points - cut + 1)]
    if points % 2 and cut == points // 2 + 2:
        positions[points // 2] = 0.5  # the middle of an odd scale takes neither side
    return [blend(DIVERGING, position) for position in positions]
