"""Diverging stacked bars, which show the share of answers at every point of a rating scale."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fairdash.charts.chart import Spec, figure, hover, labelled_axis, vertical_line
from fairdash.charts.pairs import letters_trace
from fairdash.charts.palette import DIVERGING, blend, text_colour_on
from fairdash.charts.rows import Rows
from fairdash.escaping import for_plotly
from fairdash.wording.numbers import percent


def diverging_bars(
    counts: NDArray[np.intp], rows: Rows, names: Sequence[str], scale: Sequence[str], cut: int
) -> Spec:
    """One bar for each of `names`, in which the points below `cut` run to the left of zero.

    `counts` has a row for each name, and a column for each point of the scale. The points are
    numbered from 1. Each bar ends with the share of answers at or above the cut.
    """
    shares = counts / counts.sum(axis=1, keepdims=True)
    share_below_cut = shares[:, : cut - 1].sum(axis=1, keepdims=True)
    starts = shares.cumsum(axis=1) - shares - share_below_cut
    colours = scale_colours(len(scale), cut)

    def tooltip(name: str, label: str, count: int, total: int) -> str:
        return hover(name, f"{label}: {percent(count / total, 1)}", f"{count:,} of {total:,}")

    traces: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": for_plotly(label),
            "y": rows.positions,
            "x": shares[:, point].tolist(),
            "base": starts[:, point].tolist(),
            "marker": {"color": colour},
            "text": [percent(share) if share >= 0.08 else "" for share in shares[:, point]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": text_colour_on(colour)},
            "hoverinfo": "text",
            "hovertext": [
                tooltip(name, label, row[point], row.sum())
                for name, row in zip(names, counts, strict=True)
            ],
        }
        for point, (label, colour) in enumerate(zip(scale, colours, strict=True))
    ]
    ticks = np.linspace(-1, 1, 5)
    left = starts.min() - 0.02
    right = (starts + shares).max() + 0.2
    share_from_cut = counts[:, cut - 1 :].sum(axis=1) / counts.sum(axis=1)
    end_labels = letters_trace(
        share_from_cut.tolist(), rows.positions, map(percent, share_from_cut)
    )
    return figure(
        [*traces, end_labels, rows.heading_trace(left)],
        height=90 + rows.lines * (28 if rows.lines > 8 else 44),
        barmode="overlay",
        showlegend=len(scale) <= 12,
        xaxis={
            **labelled_axis([percent(abs(tick)) for tick in ticks], ticks),
            "showgrid": True,
            "range": [left, right],
        },
        yaxis=rows.axis,
        shapes=[vertical_line(0)],
        uniformtext={"mode": "hide", "minsize": 10},
    )


def scale_colours(points: int, cut: int) -> list[str]:
    """A colour for each point of a scale: oranges below the cut, and blues from the cut up."""
    below_cut = np.linspace(0.38, 0, cut - 1)[::-1]
    from_cut = np.linspace(0.62, 1, points - cut + 1)
    positions = [*below_cut, *from_cut]
    # If the cut is just above the middle point of an odd scale, that point is neutral, and is grey.
    if points % 2 == 1 and cut == points // 2 + 2:
        positions[points // 2] = 0.5
    return [blend(DIVERGING, position) for position in positions]
