"""Charts of the 2019 study's results, and of anyone else's in the same form."""

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars, paired_dots, with_intervals
from fairdash.charts.chart import Chart, Spec, axis_title, figure
from fairdash.charts.palette import BLUE, GREY, RASPBERRY
from fairdash.classification.elicitation import MATCH
from fairdash.classification.results import NONE, Results
from fairdash.origin import Origin
from fairdash.stats.summaries import wilson
from fairdash.studies.two_papers.colours import NOTION_COLOURS
from fairdash.studies.two_papers.published import notion_origin, notion_table
from fairdash.studies.two_papers.rankings.charts.findings import against_census
from fairdash.wording.notions import NOTION_WORDS, notion_name
from fairdash.wording.numbers import counted, listed
from fairdash.wording.stories import STORIES


def published_matches(scenario: str | None = None, yours: str | None = None) -> Chart:
    """The share who matched each notion in the paper. `yours` marks the visitor's notion."""
    table = notion_table("matches")
    if scenario:
        table = table[table["scenario"] == scenario]
    shown = table.assign(
        share=table["percent"] / 100, story=[STORIES[s].name for s in table["scenario"]]
    )
    labels = [
        f"{row.percent}% ← you" if row.notion == yours else f"{row.percent}%"
        for row in table.itertuples()
    ]
    asked = STORIES[scenario].name.lower() if scenario else "each scenario"
    title = "Most people's answers fit equal flagging"
    if yours and yours in set(table["notion"]):
        share = table.set_index("notion")["percent"][yours]
        title = f"The 2019 study counted {share}% of its participants under your notion"
    elif yours:
        title = "The 2019 study did not look for your view"
    return Chart(
        title,
        f"Share whose answers clearly fit each idea of fairness: the study's quiz was over "
        f"{MATCH:.0%} sure. 100 people for {asked}.",
        _notion_bars(shown, labels, None if scenario else "story"),
        table,
        notion_origin("Table 3"),
    )


def matches(results: Results, threshold: float) -> Chart:
    """The share of these participants who matched each notion."""
    table = results.matches(threshold)
    people = len(results.people)
    table["low"], table["high"] = wilson(table["share"].to_numpy(), people)
    most = int(table["participants"].max())
    fits = [
        "no clear notion" if notion == NONE else NOTION_WORDS[notion].name.lower()
        for notion in table["notion"][table["participants"] == most]
    ]
    verb = "fits" if most == 1 else "fit"
    title = f"{most:,} of {counted(people, 'participant')} {verb} {fits[0]}"
    if len(fits) > 1:
        title += f", and as many fit {listed(fits[1:])}"
    subtitle = (
        f"Share for whom the study's method was over {threshold:.0%} sure of a notion, and its 95% "
        "interval."
    )
    return Chart(
        title,
        subtitle,
        _notion_bars(table, with_intervals(table)),
        table,
        results.origin,
    )


def belief_histogram(table: pd.DataFrame, origin: Origin, about: str = "") -> Chart:
    """A histogram of the final belief in each notion, from notion, low and participants."""
    traces: list[Spec] = []
    layout: Spec = {"annotations": []}
    for index, (notion, part) in enumerate(table.groupby("notion")):
        axis = "" if index == 0 else str(index + 1)
        top = 1 - index / 4
        traces.append(
            {
                "type": "bar",
                "x": (part["low"] + 0.05).tolist(),
                "y": part["participants"].tolist(),
                "yaxis": f"y{axis}",
                "text": [str(count or "") for count in part["participants"]],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": NOTION_COLOURS[str(notion)]},
                "hoverinfo": "skip",
            }
        )
        highest = 1.35 * table["participants"].max()
        layout[f"yaxis{axis}"] = {
            "domain": [top - 0.25, top - 0.01],
            "range": [0, highest],
            "visible": False,
            "fixedrange": True,
        }
        name = f"<b>{notion_name(str(notion))}</b>"
        layout["annotations"].append(
            {
                "text": name,
                "x": 0.5,
                "yref": "paper",
                "y": top - 0.04,
                "yanchor": "top",
                "showarrow": False,
            }
        )
    xaxis = {
        "title": axis_title("How sure the quiz was that they hold the notion"),
        "anchor": "y4",
        "range": [0, 1],
        "tickformat": ".0%",
    }
    sure = table[table["low"] > 0.85].set_index("notion")["participants"]
    total = int(table["participants"].sum()) // 4
    prefix = f"{about}: " if about else ""
    quizzes = counted(total, "quiz", "quizzes")
    return Chart(
        f"{prefix}{sure.sum():,} of {quizzes} ended at least 90% sure",
        "Number of participants, by how sure the quiz ended up of each notion.",
        figure(traces, height=400, xaxis=xaxis, bargap=0.08, **layout),
        table,
        origin,
    )


def random_baseline() -> Chart:
    table = notion_table("random_answers")
    shown = table.assign(share=table["percent"] / 100)
    return Chart(
        "Random answers seldom fit any notion",
        "Share of the authors' 1,000 runs of random answers that left the quiz over 80% sure.",
        _notion_bars(shown, [f"{value}%" for value in table["percent"]]),
        table,
        notion_origin("Figure 4, recounted from the released runs"),
    )


def structured_check() -> Chart:
    """The paper's follow-up, in which participants could see every notion's rates."""
    table = notion_table("structured")
    when_hidden = notion_table("matches").query("notion == 'DP'").set_index("scenario")["percent"]
    rows = []
    for row in table.to_dict("records"):
        story = STORIES[row["scenario"]].name
        percent = when_hidden[row["scenario"]]
        shown = f"{row['matched_dp']} of {row['participants']}"
        rows.append((story, "Rates hidden", percent / 100, f"{percent} of 100"))
        rows.append((story, "Rates shown", row["matched_dp"] / row["participants"], shown))
    both = pd.DataFrame(rows, columns=["scenario", "form", "share", "count"])
    return Chart(
        "With every notion's rates shown, equal flagging held for crime and slipped for cancer",
        "People who fit equal flagging. Twenty people are too few to be sure of the drop.",
        bars(
            both, "form", "share", [GREY, BLUE] * 2, labels=list(both["count"]), panels="scenario"
        ),
        both,
        notion_origin("Section 3.1"),
    )


def by_demographic() -> Chart:
    table = notion_table("dp_by_group")
    shown = table.assign(share=table["percent"] / 100)
    return Chart(
        "Every kind of participant favoured equal flagging",
        "Share who fit it in the crime scenario. The study found no significant differences, but "
        "some of these groups are small.",
        bars(shown, "level", "share", [BLUE] * len(table), panels="attribute"),
        table,
        notion_origin("Section 3.1"),
    )


def participants() -> Chart:
    table = notion_table("demographics")
    return Chart(
        "Participants were younger and more liberal than the country",
        "Workers on Amazon Mechanical Turk who chose to answer these questions.",
        against_census(table, 2016),
        table,
        notion_origin("Table 2"),
    )


def accuracy_gap(chosen: str | None = None) -> Chart:
    """Each algorithm's accuracy for women and for men. `chosen` marks the visitor's vote."""
    table = notion_table("algorithms")
    names = [
        f"Algorithm {name} (yours)" if str(name) == chosen else f"Algorithm {name}"
        for name in table["algorithm"]
    ]
    shown = pd.DataFrame({"name": names, "Women": table["women"] / 100, "Men": table["men"] / 100})
    gaps = table["men"] - table["women"]
    spec = paired_dots(shown, "name", {"Women": RASPBERRY, "Men": BLUE}, "Accuracy")
    spec["layout"]["xaxis"] |= {"range": [0.82, 1.02], "tickvals": [0.85, 0.9, 0.95, 1]}
    return Chart(
        f"Closing a gap of {gaps.max()} points costs {np.ptp(table['overall'])} points of accuracy",
        "The study's three made-up algorithms. The equal one is worse for women and men alike.",
        spec,
        table,
        notion_origin("Table 5"),
    )


def _notion_bars(table: pd.DataFrame, labels: list[str], panels: str | None = None) -> Spec:
    shown = table.assign(name=table["notion"].map(notion_name))
    fills = [NOTION_COLOURS.get(notion, GREY) for notion in table["notion"]]
    spec = bars(shown, "name", "share", fills, labels=labels, panels=panels)
    if not panels:  # Two such charts stand side by side, so they need the same scale.
        spec["layout"]["xaxis"]["range"] = [0, 1.6]
    return spec
