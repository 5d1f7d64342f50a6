"""Bars of plain counts, each with its whole name above it. A name can then be a sentence."""

from collections.abc import Sequence

from fairdash.charts.chart import Spec, figure, wrapped
from fairdash.charts.palette import BLUE
from fairdash.wording.numbers import share_of_a_whole

_WRAP = 50  # Characters in a line, which fit a phone.
_LINE = 16  # These are heights in pixels, which are also the units of the y axis.
_BAR = 20
_GAP = 12


def count_bars(
    names: Sequence[str], counts: Sequence[int], total: int, colours: Sequence[str] = ()
) -> Spec:
    labels = [wrapped(name, _WRAP, 4) for name in names]
    bar_tops = []
    top = 0
    for label in labels:
        top += _LINE * (1 + label.count("<br>")) + _GAP
        bar_tops.append(top)
        top += _BAR
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(counts),
        "y": [y + _BAR / 2 for y in bar_tops],
        "width": _BAR,
        "text": [f"{count:,} ({share_of_a_whole(count / max(total, 1))})" for count in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "marker": {"color": list(colours) or BLUE},
        "hoverinfo": "skip",
    }
    names_above = [
        {
            "x": 0,
            "y": y,
            "text": label,
            "xanchor": "left",
            "yanchor": "bottom",
            "align": "left",
            "showarrow": False,
            "borderpad": 1,
        }
        for label, y in zip(labels, bar_tops, strict=True)
    ]
    return figure(
        [bars],
        height=top + 16,
        annotations=names_above,
        xaxis={"visible": False, "range": [0, 1.35 * max(*counts, total / 2, 1)]},
        yaxis={"visible": False, "range": [top, 0]},
    )
