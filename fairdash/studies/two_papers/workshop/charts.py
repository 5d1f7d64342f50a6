"""Charts that set a room's ratings of the paper's rankings beside the published shares."""

from dataclasses import replace
from functools import lru_cache

from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.heatmap import Layout
from fairdash.charts.palette import BLUE, GREEN
from fairdash.charts.rows import stack
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import summarise
from fairdash.studies.two_papers.published import CELL, FAIR_FROM, printed_shares
from fairdash.studies.two_papers.rankings.analyses.heatmap import printed_chart
from fairdash.studies.two_papers.rankings.sample import ranking_sample
from fairdash.wording.labels import cell_names
from fairdash.wording.numbers import counted, percent, spanning


def room_heatmap(ratings: Ratings) -> Chart:
    """The share of the room that rated each ranking fair."""
    chart = Heatmap(cut=FAIR_FROM, **vars(_layout(ratings))).run(ratings).chart
    assert chart
    return replace(
        chart,
        title=f"This room: {counted(ratings.participants, 'person', 'people')}",
        subtitle=(
            "Rated fair, by which group has higher grades; n = "
            f"{spanning(chart.table['n'].tolist())}."
        ),
    )


@lru_cache(maxsize=20)
def paper_heatmap(conditions: tuple[str, ...]) -> Chart:
    """The shares that the paper prints for these conditions, laid out as the room's are."""
    layout = _layout(ranking_sample().where(condition=list(conditions)))
    chart = printed_chart(layout, condition=list(conditions))
    subtitle = "The same rankings. A dot is a share that it does not print."
    return replace(chart, title="The 2024 study: 40 people", subtitle=subtitle)


def room_intervals(ratings: Ratings) -> Chart:
    """The room's share and its interval for each ranking, with the paper's where it prints one."""
    printed = printed_shares()[[*CELL, "share"]].rename(columns={"share": "published"})
    table = summarise(ratings, CELL, "share", FAIR_FROM).merge(printed, how="left", on=CELL)
    comparable = table.dropna(subset=["published", "low"])
    panels = _layout(ratings).panels
    # Several conditions do not fit a screen, so only the rows that can be compared are shown.
    shown = table.dropna(subset="published") if panels and len(comparable) else table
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
    dots = {"type": "scatter", "mode": "markers", "y": rows.positions, "hoverinfo": "text"}
    spec = figure(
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
    inside = comparable["published"].between(comparable["low"], comparable["high"]).sum()
    rankings = counted(len(comparable), "ranking")
    title = f"The study's share lies within the room's range for {inside} of {rankings}"
    subtitle = "Lines are 95% intervals. A small room leaves a lot open; so do 40 people."
    if table["low"].isna().all():
        subtitle = "One person's answer to each is too little for an interval."
    return Chart(
        title if len(comparable) else "How sure is this room?",
        subtitle,
        spec,
        table,
        ratings.origin,
    )


def _layout(ratings: Ratings) -> Layout:
    several = len(ratings.levels("condition")) > 1
    return Layout("scenario", "advantage", "condition" if several else None)
