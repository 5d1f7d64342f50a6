"""One choice question of a paced room: the share who chose each option, in each round."""

import pandas as pd

from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, wrapped
from fairdash.charts.palette import colours, text_colour_on
from fairdash.charts.rows import stack
from fairdash.rooms.charts.comparison import most_chosen
from fairdash.rooms.charts.rounds import FIRST, Rounds, height_for
from fairdash.rooms.questionnaire import EACH_CASE
from fairdash.stats.summaries import summarise
from fairdash.wording.labels import shorten_distinctly
from fairdash.wording.numbers import percent

_NUMBERS = ["estimate", "low", "high", "n"]


def choice_chart(rounds: Rounds) -> Chart:
    """A divided bar for each round of each version of the question, and one for the study."""
    table = _shares(rounds)
    labels = [f"{who}, n = {n:,}" for who, n in zip(table["who"], table["n"], strict=True)]
    panels = "name" if len(rounds.versions) > 1 else None
    rows = stack(table.assign(label=labels), "label", panels, {}, False)
    placed = table.assign(place=rows.positions)
    options = rounds.questionnaire.scale
    names = shorten_distinctly(options, lambda option: wrapped(option, 30, 1))
    traces = [
        _segments(placed[placed["option"] == option], name, colour)
        for name, (option, colour) in zip(names, colours(options).items(), strict=True)
    ]
    spec = figure(
        [*traces, rows.heading_trace(0)],
        height_for(rows.lines),
        barmode="stack",
        bargap=0.3,
        showlegend=True,
        xaxis={"title": axis_title("Share of people"), "tickformat": ".0%", "range": [0, 1]},
        yaxis=rows.axis,
    )
    has_study = not table["who"].isin(list(rounds.by_name)).all()
    return rounds.chart(_title(rounds, table), [], spec, table, has_study)


def _shares(rounds: Rounds) -> pd.DataFrame:
    """A row for each option of each bar."""
    questionnaire = rounds.questionnaire
    baseline = questionnaire.baseline
    study_rows = baseline.rows_by(EACH_CASE) if baseline else {}
    rows = []
    for version in rounds.versions:
        for who, results in version.rounds.items():
            ratings = results.ratings()
            assert ratings
            shares = summarise(ratings, [ratings.options], "share", 1)
            for numbers in shares[[ratings.options, *_NUMBERS]].itertuples(index=False):
                rows.append((version.name, who, *numbers))
        for option in questionnaire.scale:
            if baseline and (row := study_rows.get((*version.levels, option))):
                name = (version.name, baseline.label, option)
                rows.append((*name, row.estimate, row.low, row.high, row.n))
    table = pd.DataFrame(rows, columns=["name", "who", "option", *_NUMBERS])
    return table.astype({"low": float, "high": float})


def _title(rounds: Rounds, table: pd.DataFrame) -> str:
    latest = table[table["who"] == rounds.last]
    first = table[(table["who"] == FIRST) & table["name"].isin(latest["name"])]
    at_first = dict(zip(first["option"], first["estimate"], strict=True))
    names_version = len(rounds.versions) > 1
    leader = most_chosen(latest.assign(participants=latest["n"]), names_version, at_first)
    return f"{rounds.opening} {leader}"


def _segments(table: pd.DataFrame, name: str, colour: str) -> Spec:
    """One option's part of every bar."""
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": table["estimate"].tolist(),
        "y": table["place"].tolist(),
        "text": [percent(share) if share else "" for share in table["estimate"]],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": text_colour_on(colour)},
        "marker": {"color": colour},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{option}: {percent(share)}", f"95% interval {percent(low)} to {percent(high)}")
            for option, share, low, high in table[["option", "estimate", "low", "high"]].to_numpy()
        ],
    }
