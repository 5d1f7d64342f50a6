"""A workshop room beside the published figures."""

from dataclasses import replace

import pandas as pd

from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.charts.basic import bars, with_intervals
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.heatmap import Layout
from fairdash.charts.palette import BLUE, GREEN
from fairdash.charts.rows import stack
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import summarise
from fairdash.studies.two_papers.notions.wording import ALGORITHMS, SETTINGS
from fairdash.studies.two_papers.published import CELL, FAIR_FROM, printed_shares
from fairdash.studies.two_papers.rankings.analyses.heatmap import printed_chart
from fairdash.studies.two_papers.rankings.sample import ranking_sample
from fairdash.wording.labels import cell_names
from fairdash.wording.numbers import counted, percent, spanning


def room_heatmap(ratings: Ratings) -> Chart:
    drawn = Heatmap(cut=FAIR_FROM, **vars(_layout(ratings))).run(ratings).chart
    assert drawn
    return replace(
        drawn,
        title=f"This room: {counted(ratings.participants, 'person', 'people')}",
        subtitle=(
            "Rated fair, by which group has higher grades; n = "
            f"{spanning(drawn.table['n'].tolist())}."
        ),
    )


def paper_heatmap(conditions: list[str]) -> Chart:
    drawn = printed_chart(
        _layout(ranking_sample().where(condition=conditions)), condition=conditions
    )
    subtitle = "The same rankings. A dot is a share that it does not print."
    return replace(drawn, title="The 2024 study: 40 people", subtitle=subtitle)


def room_intervals(ratings: Ratings) -> Chart:
    """The room's own uncertainty, with the paper's share wherever it prints one."""
    printed = printed_shares()[[*CELL, "share"]].rename(columns={"share": "published"})
    table = summarise(ratings, CELL, "share", FAIR_FROM).merge(printed, how="left", on=CELL)
    both = table.dropna(subset=["published", "low"])
    panels = _layout(ratings).panels
    shown = table.dropna(subset="published") if panels and len(both) else table
    rows = stack(shown.assign(cell=cell_names(shown, CELL[1:])), "cell", panels, {})
    room: Spec = {
        "name": "This room",
        "x": shown["estimate"].tolist(),
        "error_x": {
            "array": (shown["high"] - shown["estimate"]).tolist(),
            "arrayminus": (shown["estimate"] - shown["low"]).tolist(),
            "width": 0,
        },
        "marker": {"color": BLUE, "size": 11},
        "hovertext": [
            hover(percent(s), counted(n, "answer"))
            for s, n in zip(shown["estimate"], shown["n"], strict=True)
        ],
    }
    paper: Spec = {
        "name": "The study (published)",
        "x": shown["published"].tolist(),
        "marker": {"color": GREEN, "size": 12, "symbol": "diamond-open", "line": {"width": 2}},
        "hovertext": [hover(percent(share), "40 people") for share in shown["published"]],
    }
    dots = {"type": "scatter", "mode": "markers", "y": rows.places, "hoverinfo": "text"}
    drawn = figure(
        [dots | room, dots | paper, rows.heading_trace(-0.03)],
        height=90 + 20 * rows.lines,
        showlegend=True,
        xaxis={
            "title": axis_title("Rated fair"),
            "tickformat": ".0%",
            "dtick": 0.25,
            "range": [-0.03, 1.08],
        },
        yaxis=rows.axis,
    )
    inside = both["published"].between(both["low"], both["high"]).sum()
    rankings = counted(len(both), "ranking")
    title = f"The study's share lies within the room's range for {inside} of {rankings}"
    subtitle = "Lines are 95% intervals. A small room leaves a lot open; so do 40 people."
    if table["low"].isna().all():
        subtitle = "One person's answer to each is too little for an interval."
    return Chart(
        title if len(both) else "How sure is this room?", subtitle, drawn, table, ratings.origin
    )


def vote_bars(votes: pd.DataFrame, origin: Origin) -> Chart:
    settings = [SETTINGS[key] for key in votes["setting"]]
    shown = votes.assign(
        name=votes["algorithm"].map(ALGORITHMS),
        panel=[f"{s.name} ({'high' if s.high_stakes else 'low'} stakes)" for s in settings],
    )
    return Chart(
        f"Accuracy or equality: {counted(int(votes['voters'].max()), 'voter')}",
        "Share who chose each algorithm, and its 95% interval.",
        bars(
            shown,
            "name",
            "share",
            [BLUE] * len(shown),
            labels=with_intervals(votes),
            panels="panel",
        ),
        votes,
        origin,
    )


def _layout(ratings: Ratings) -> Layout:
    several = len(ratings.levels("condition")) > 1
    return Layout("scenario", "advantage", "condition" if several else None)
