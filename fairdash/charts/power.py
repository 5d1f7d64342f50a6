"""Power against the number of participants."""

import pandas as pd

from fairdash.charts.chart import LINE, Chart, axis_title, figure, hover, level_line
from fairdash.charts.palette import BLUE
from fairdash.origin import Origin
from fairdash.wording.numbers import counted, percent


def power_chart(
    curve: pd.DataFrame, goal: float, title: str, subtitle: str, origin: Origin
) -> Chart:
    """With columns low and high, the points get error bars."""
    line = {
        "type": "scatter",
        "mode": "lines",
        "x": curve["participants"].tolist(),
        "y": curve["power"].tolist(),
        "line": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(counted(row["participants"], "participant"), percent(row["power"]))
            for row in curve.to_dict("records")
        ],
    }
    if "low" in curve:
        above, below = curve["high"] - curve["power"], curve["power"] - curve["low"]
        line |= {
            "mode": "lines+markers",
            "error_y": {"array": above.tolist(), "arrayminus": below.tolist()},
        }
    drawn = figure(
        [line],
        height=360,
        xaxis={"title": axis_title("Participants in all"), "rangemode": "tozero"},
        yaxis={
            "title": axis_title("Chance of finding it (power)"),
            "tickformat": ".0%",
            "range": [0, 1.03],
        },
        shapes=[level_line(goal, LINE)],
    )
    return Chart(title, subtitle, drawn, curve, origin)


def simulated_power(curve: pd.DataFrame, goal: float, no_effect: bool) -> Chart:
    enough = curve[curve["power"] >= goal]["participants"]
    if no_effect:
        rate = percent(curve["power"].mean(), 1)
        title = f"With no effect to find, {rate} of studies raise a false alarm"
    elif enough.empty:
        title = (
            f"Even {curve['participants'].max():,} participants fall short of {percent(goal)} power"
        )
    elif (fewer := curve[curve["participants"] < enough.min()]["participants"]).empty:
        title = f"{enough.min():,} participants are already enough for {percent(goal)} power"
    else:
        title = (
            f"{percent(goal)} power takes between {fewer.max():,} and {enough.min():,} participants"
        )
    runs = int(curve["runs"].iloc[0])
    subtitle = "Share of simulated studies that find the effect, with its 95% sampling interval."
    return power_chart(
        curve, goal, title, subtitle, Origin("Simulated", f"{runs:,} studies of each size")
    )
