"""Charts of statistical power against the size of a study.

A curve is a table. Its first column is the size, and is named after its unit, such as "people".
Its column `power` is the chance of finding the effect at that size.
"""

import pandas as pd

from fairdash.charts.chart import LINE, Chart, axis_title, figure, horizontal_line, hover
from fairdash.charts.palette import BLUE
from fairdash.origin import Origin
from fairdash.wording.numbers import counted, percent

FEWEST_RUNS = 100


def power_chart(
    curve: pd.DataFrame, goal: float, title: str, subtitle: str, origin: Origin
) -> Chart:
    """The curve, with a dashed line at `goal`. Columns low and high, if any, give error bars."""
    unit = str(curve.columns[0])
    line = {
        "type": "scatter",
        "mode": "lines",
        "x": curve[unit].tolist(),
        "y": curve["power"].tolist(),
        "line": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{row[unit]:,} {unit}", percent(row["power"]))
            for row in curve.to_dict("records")
        ],
    }
    if "low" in curve:
        above = curve["high"] - curve["power"]
        below = curve["power"] - curve["low"]
        line |= {
            "mode": "lines+markers",
            "error_y": {"array": above.tolist(), "arrayminus": below.tolist()},
        }
    drawn = figure(
        [line],
        height=360,
        xaxis={"title": axis_title(f"{unit[0].upper()}{unit[1:]} in all"), "rangemode": "tozero"},
        yaxis={
            "title": axis_title("Chance of finding it (power)"),
            "tickformat": ".0%",
            "range": [0, 1.03],
        },
        shapes=[horizontal_line(goal, LINE)],
    )
    return Chart(title, subtitle, drawn, curve, origin)


def simulated_power(
    curve: pd.DataFrame, goal: float, no_effect: bool, alpha: float, held: str = ""
) -> Chart:
    """The chart of a simulated curve, whose title says what size is enough.

    `held` is a sentence that says what stays the same along the curve. `no_effect` means that the
    studies were simulated without an effect, so that the curve shows the rate of false alarms.
    """
    origin = Origin(
        "Simulated", f"{counted(curve['runs'].iloc[0], 'study', 'studies')} of each size"
    )
    subtitle = "Share of simulated studies that find the effect, with its 95% sampling interval."
    if held:
        subtitle += f" {held}"
    return power_chart(
        curve, goal, _verdict(curve, goal, no_effect), subtitle, origin.about(alpha=alpha)
    )


def _verdict(curve: pd.DataFrame, goal: float, no_effect: bool) -> str:
    """The chart's title, which says what the simulation can and cannot tell."""
    runs = int(curve["runs"].iloc[0])
    untestable = curve["untestable"]
    unit = str(curve.columns[0])
    sizes = curve[unit]
    if (untestable == runs).all():
        return "None of the simulated studies could be tested, so this says nothing of power"
    if runs < FEWEST_RUNS:
        return f"Too early to say: only {counted(runs, 'study', 'studies')} of each size so far"
    if untestable.iloc[-1] > (1 - goal) * runs:
        share = percent(untestable.iloc[-1] / runs)
        return f"Even with {sizes.max():,} {unit}, {share} of studies could not be tested"
    if no_effect:
        return (
            f"With no effect to find, {percent(curve['power'].mean(), 1)} of studies raise a "
            "false alarm"
        )
    return _size_needed(curve, goal)


def _size_needed(curve: pd.DataFrame, goal: float) -> str:
    """A size counts as enough, or as too small, only if its whole interval says so."""
    unit = str(curve.columns[0])
    sizes = curve[unit]
    power = f"{percent(goal)} power"
    enough = sizes[curve["low"] >= goal]
    too_small = sizes[curve["high"] < goal]
    if not enough.empty:
        too_small = too_small[too_small <= enough.min()]
    if not enough.empty and not too_small.empty:
        return f"{power} takes between {too_small.max():,} and {enough.min():,} {unit}"
    if not enough.empty:
        return f"{enough.min():,} {unit} are enough for {power}"
    if too_small.max() == sizes.max():
        return f"Even {sizes.max():,} {unit} fall short of {power}"
    return (
        f"{sizes.max():,} {unit} give about {percent(curve['power'].iloc[-1])} power, too "
        f"near {percent(goal)} to call"
    )
