"""Charts of a team's models: one model's rates by group, and accuracy against a gap."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairdash.auditing.counts import accuracy, gap_sizes, widest_gap
from fairdash.auditing.result import Audit, Sweeps
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.estimates import estimate_bars
from fairdash.charts.palette import SYMBOLS, colours
from fairdash.escaping import for_plotly
from fairdash.origin import Origin
from fairdash.wording.audit import in_people, model_in_words, of_100
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, listed_in_quotes, percent, points
from fairdash.wording.stories import Story


def origin_of(audit: Audit, *models: str) -> Origin:
    """The audit's origin, with these models and their thresholds, or else with all."""
    named = [model_in_words(name, audit.thresholds[name]) for name in models or audit.counts]
    return audit.origin.about(model="; ".join(named))


def rates_by_group(audit: Audit, model: str, notion: str, story: Story) -> Chart:
    table = audit.rates[(audit.rates["model"] == model) & (audit.rates["notion"] == notion)]
    gap = widest_gap(audit.counts[model], notion)
    named = [audit.groups[gap.highest], audit.groups[gap.lowest]] if gap else []
    rows = table.to_dict("records")
    marks = table[["estimate", "low", "high"]].assign(
        estimate=table["estimate"].fillna(0),
        row=table["group"] + np.where(table["too_small"], " (too few to judge)", ""),
        label=["undefined" if row["n"] == 0 else of_100(row["estimate"]) for row in rows],
        tip=[_tip(row) for row in rows],
        is_named=table["group"].isin(named),
    )
    marks = marks.iloc[np.lexsort((-marks["estimate"], table["too_small"]))]
    subtitle = (
        f"{model_in_words(model, audit.thresholds[model])}. Of 100 {story.people}"
        f"{story.among(notion)}, how many {story.counted(notion)}. A thin line is the 95% interval."
    )
    title = in_people(audit.counts[model], audit.groups, notion, story)
    origin = origin_of(audit, model).about(measure=story.explained(notion))
    return Chart(title, subtitle, estimate_bars(marks, 0, 0.5), table, origin)


def _tip(row: Mapping[Hashable, Any]) -> str:
    if row["n"] == 0:
        return hover(row["group"], "This rate is a share of nobody.")
    interval = f"95% interval {percent(row['low'], 1)} to {percent(row['high'], 1)}"
    size = f"Of {counted(row['n'], 'person', 'people')}"
    return hover(row["group"], f"{percent(row['estimate'], 1)} ({interval})", size)


def accuracy_against_gap(sweeps: Sweeps, audit: Audit, notion: str, story: Story) -> Chart:
    """A line for each model through its thresholds, with a mark at the one that it is on."""
    colour_of = colours(list(sweeps.models))
    short = brief(list(sweeps.models))
    tables = []
    traces: list[Spec] = []
    for index, (model, sweep) in enumerate(sweeps.models.items()):
        table = pd.DataFrame(
            {
                "model": model,
                "threshold": np.nan if sweep.thresholds is None else sweep.thresholds,
                "gap": gap_sizes(sweep.counts, notion),
                "accuracy": accuracy(sweep.counts),
            }
        )
        tables.append(table)
        now = audit.counts[model]
        tips = [
            hover(
                model_in_words(model, None if sweep.thresholds is None else row["threshold"]),
                f"{percent(row['accuracy'], 1)} right, with a gap of {points(row['gap'])}",
            )
            for row in table.to_dict("records")
        ]
        line = {
            "type": "scatter",
            "mode": "lines",
            "x": (100 * table["gap"]).tolist(),
            "y": table["accuracy"].tolist(),
            "line": {"color": colour_of[model], "width": 1.5},
            "opacity": 0.6,
            "showlegend": False,
            "hoverinfo": "text",
            "hovertext": tips,
        }
        mark = {
            "type": "scatter",
            "mode": "markers",
            "name": for_plotly(short[model]),
            "x": [100 * float(gap_sizes(now, notion))],
            "y": [float(accuracy(now))],
            "marker": {
                "color": colour_of[model],
                "size": 13,
                "symbol": SYMBOLS[index % len(SYMBOLS)],
            },
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        traces = [line, *traces, mark]
    drawn = figure(
        traces,
        height=340 + 10 * len(tables),
        showlegend=True,
        xaxis={"title": axis_title("← fairer · The widest gap, in points"), "rangemode": "tozero"},
        yaxis={"title": axis_title("Right decisions"), "tickformat": ".0%"},
    )
    subtitle = (
        f"{story.explained(notion)}. A line follows one model through its thresholds, and its mark "
        "is at the present one. The top left is best."
    )
    origin = origin_of(audit).about(measure=f"Accuracy against {story.notion_name(notion).lower()}")
    table = pd.concat(tables, ignore_index=True)
    return Chart(_trade_off_title(audit, notion), subtitle, drawn, table, origin)


def _trade_off_title(audit: Audit, notion: str) -> str:
    """Models whose printed numbers are equal are named together."""
    right = {model: float(accuracy(counts)) for model, counts in audit.counts.items()}
    gaps = {model: float(gap_sizes(counts, notion)) for model, counts in audit.counts.items()}
    gaps = {model: gap for model, gap in gaps.items() if gap >= 0}
    most_right = percent(max(right.values()))
    if not gaps:
        return f"No gap can be judged here, and at best {most_right} of the decisions are right"
    smallest = points(min(gaps.values()))
    if len(right) == 1:
        return f"{most_right} of the decisions are right, with a gap of {smallest}"
    accurate = [model for model in right if percent(right[model]) == most_right]
    fairest = [model for model in gaps if points(gaps[model]) == smallest]
    return (
        f"Most accurate: {listed_in_quotes(accurate)} ({most_right}). Smallest gap: "
        f"{listed_in_quotes(fairest)} ({smallest})"
    )
