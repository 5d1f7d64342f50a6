"""How many people hold each notion of fairness, with each notion explained."""

from collections.abc import Sequence

import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.counts import count_bars
from fairdash.classification.results import NONE
from fairdash.origin import Origin
from fairdash.wording.numbers import counted
from fairdash.wording.quiz import view_explained, view_name
from fairdash.wording.stories import Story


def notions_held(told: pd.DataFrame, story: Story, origin: Origin) -> Chart:
    """A bar for each notion that anybody was told. `told` is from `Results.told`."""
    people = int(told["participants"].sum())
    table = told.assign(meaning=[view_explained(view, story) for view in told["notion"]])
    shown = table[table["participants"] > 0].sort_values(
        "participants", ascending=False, kind="stable"
    )
    held = shown[shown["notion"] != NONE]
    title = f"None of the {counted(people, 'participant')} has a clear notion"
    if len(held):
        title = _most_held(held["notion"].tolist(), held["participants"].tolist(), people, story)
    drawn = count_bars(shown["meaning"].tolist(), shown["participants"].tolist(), people)
    subtitle = "Each person counts under the notion that the quiz told them."
    return Chart(title, subtitle, drawn, table, origin)


def _most_held(views: Sequence[str], counts: Sequence[int], people: int, story: Story) -> str:
    verb = "holds" if counts[0] == 1 else "hold"
    title = f"{counts[0]:,} of {counted(people, 'participant')} {verb} {view_name(views[0], story)}"
    return f"{title}, and {counts[1]:,} {view_name(views[1], story)}" if views[1:] else title
