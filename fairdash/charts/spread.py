"""Histograms of continuous answers: one alone, or one in each row above its mean."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, ORANGE, SKY
from fairdash.charts.rows import Rows
from fairdash.escaping import for_plotly
from fairdash.wording.numbers import percent

# Where things stand within a row, which is 1 high. The y axis runs downwards.
_BASELINE, _TALLEST_BAR, _MEAN = 0.2, 0.62, 0.33


def histogram_rows(
    bins: pd.DataFrame, means: pd.DataFrame, rows: Rows, labels: Sequence[str], axis: str
) -> Spec:
    """A small histogram in each row, with a dot for the mean and a line for its interval.

    `bins` has the same number of rows for each row of `means`. `labels` stand at the right.
    """
    positions = np.array(rows.positions)
    baselines = positions.repeat(len(bins) // len(means)) + _BASELINE
    heights = _TALLEST_BAR * bins["share_of_cell"] / bins["share_of_cell"].max()
    bars = _bars(bins, SKY) | {"y": (-heights).tolist(), "base": baselines.tolist()}
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": means["estimate"].tolist(),
        "y": (positions + _MEAN).tolist(),
        "error_x": {
            "array": (means["high"] - means["estimate"]).fillna(0).tolist(),
            "arrayminus": (means["estimate"] - means["low"]).fillna(0).tolist(),
            "width": 0,
        },
        "marker": {"color": ORANGE, "size": 9},
        "hoverinfo": "text",
        "hovertext": [hover("Mean", label) for label in labels],
    }
    low, high = bins["bin_from"].min(), bins["bin_to"].max()
    texts = {
        "type": "scatter",
        "mode": "text",
        "x": [high] * len(means),
        "y": positions.tolist(),
        "text": [" " + for_plotly(label).replace(" (", "<br> (") for label in labels],
        "textposition": "middle right",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    drawn = figure(
        [bars, dots, texts, rows.heading_trace(low)],
        height=70 + rows.lines * (48 if rows.lines > 8 else 76),
        barmode="overlay",
        xaxis={"title": axis_title(axis), "range": [low, high], "showgrid": True},
        yaxis=rows.axis,
    )
    drawn["layout"]["margin"]["r"] = 16 + 7 * max(len(max(x.split(" ("), key=len)) for x in labels)
    return drawn


def small_histogram(bins: pd.DataFrame, axis: str) -> Spec:
    return figure(
        [_bars(bins, BLUE) | {"y": bins["n"].tolist()}],
        height=170,
        xaxis={"title": axis_title(axis)},
        yaxis={"visible": False},
    )


def _bars(bins: pd.DataFrame, colour: str) -> Spec:
    return {
        "type": "bar",
        "x": ((bins["bin_from"] + bins["bin_to"]) / 2).tolist(),
        "width": (0.94 * (bins["bin_to"] - bins["bin_from"])).tolist(),
        "marker": {"color": colour, "line": {"width": 0}},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{start:,.6g} to {end:,.6g}", f"{n:,.0f} ({percent(share)})")
            for start, end, n, share in bins[
                ["bin_from", "bin_to", "n", "share_of_cell"]
            ].to_numpy()
        ],
    }
