"""The 2024 study's findings, drawn from its printed numbers alone."""

from functools import cache

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars, paired_dots, stacked_bars
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, GREY, SYMBOLS, colours
from fairdash.studies.two_papers.colours import GRADE_COLOURS, METRIC_COLOURS
from fairdash.studies.two_papers.published import (
    SHARE_TABLES,
    as_printed,
    printed_shares,
    ranking_origin,
    ranking_table,
)
from fairdash.studies.two_papers.rankings.evidence import printed_grade_pairs, race_shares
from fairdash.wording.numbers import counted, percent


def score_order() -> Chart:
    """Each printed share against its ranking's distance from score order."""
    shares = printed_shares()
    # Spread equal shares at one distance sideways, or they would hide each other.
    ties = shares.groupby(["distance", "share"])["share"]
    shares["x"] = shares["distance"] + 0.2 * (ties.cumcount() - (ties.transform("size") - 1) / 2)
    traces: list[Spec] = []
    for index, (metric, colour) in enumerate(METRIC_COLOURS.items()):
        part = shares[shares["scenario"].str.startswith(metric)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"Fair by {metric}",
                "x": part["x"].tolist(),
                "y": part["share"].tolist(),
                "marker": {"color": colour, "size": 9, "symbol": SYMBOLS[index], "opacity": 0.8},
                "cliponaxis": False,
                "hoverinfo": "text",
                "hovertext": [
                    hover(
                        f"{percent(row['share'], 1)} of 40 people rated it fair",
                        f"{row['scenario']}, {row['advantage']} students advantaged",
                        f"Condition {row['condition']}, {row['table']}",
                    )
                    for row in part.to_dict("records")
                ],
            }
        )
    means = shares.groupby("distance")["share"].mean()
    ends = ((means.index[0], "Score order", "left"), (means.index[-1], "Furthest from it", "right"))
    drawn = figure(
        traces,
        height=330,
        showlegend=True,
        xaxis={"title": axis_title("Pairs of students out of score order"), "dtick": 2},
        yaxis={"tickformat": ".0%", "range": [0, 1]},
        annotations=[
            {
                "x": int(distance) + (0.4 if anchor == "left" else 0),
                "y": means[distance] + (0.13 if anchor == "left" else 0.23),
                "text": f"<b>{name}:</b><br>{percent(means[distance])} on average",
                "xanchor": anchor,
                "align": anchor,
                "showarrow": False,
            }
            for distance, name, anchor in ends
        ],
    )
    return Chart(
        "The further from score order, the fewer people call a ranking fair",
        "Share who rated it fair. Each mark is one ranking that just one metric calls fair, judged "
        "by 40 people. The averages are ours.",
        drawn,
        shares.drop(columns="x"),
        ranking_origin(f"Table 1 and {SHARE_TABLES}"),
    )


def metric_tallies() -> Chart:
    """How many match-ups each metric's ranking won, for each split."""
    tallies = as_printed("tallies")
    names = {"ndkl": "NDKL's rated higher", "neither": "Neither", "arp": "ARP's rated higher"}
    shown = tallies.rename(columns=names).assign(split="Groups of " + tallies["split"])
    series = dict(
        zip(names.values(), (METRIC_COLOURS["NDKL"], GREY, METRIC_COLOURS["ARP"]), strict=True)
    )
    return Chart(
        "NDKL's ranking came out ahead in most match-ups, for every split",
        "Each match-up sets an NDKL-fair ranking against an ARP-fair one. Narrow wins count too. "
        "6 v 2 means six students in the group with the higher grades, and two in the other.",
        stacked_bars(shown, "split", series, "Match-ups"),
        tallies,
        ranking_origin("Section 4.1"),
    )


def match_up_dots(every: pd.DataFrame, here: pd.DataFrame) -> Chart:
    """The two shares in each of the match-ups `here`, which are some of the rows of `every`.

    Both tables come from `evidence.match_ups`.
    """
    won = every["ndkl_share"] > every["arp_share"]
    shown = here.assign(
        NDKL=here["ndkl_share"],
        ARP=here["arp_share"],
        name=[
            f"{r.ndkl_ranking} ({r.ndkl_advantage}) against {r.arp_ranking} ({r.arp_advantage})"
            for r in here.itertuples()
        ],
    )
    drawn = paired_dots(shown, "name", METRIC_COLOURS, "Rated fair")
    drawn["layout"]["height"] = 100 + 40 * len(here)  # Each label takes two lines.
    printed = counted(len(here), "printed match-up")
    return Chart(
        f"NDKL's ranking won {won[here.index].sum()} of the {printed} in this version of the "
        f"study, and {won.sum()} of the {len(every)} in all",
        "Share of 40 people who rated each fair; in brackets, the group with the higher grades. "
        "The paper prints only those that it reports as clear wins.",
        drawn,
        here,
        ranking_origin(", ".join(here["table"].unique())),
    )


def race() -> Chart:
    """The shares of the two rankings that were judged differently when the races were swapped."""
    shares = race_shares()
    shown = shares.assign(
        who=shares["advantage"].str.capitalize() + " students",
        ranking=np.where(shares["distance"] == 0, "In score order", "Re-ranked"),
    )
    shown["case"] = shown["ranking"] + ", " + shown["split"]
    palette = colours(shares["advantage"].tolist())
    labels = [percent(share, 1) for share in shares["share"]]
    fills = [palette[group] for group in shares["advantage"]]
    return Chart(
        "Two rankings were judged differently when the races were swapped",
        "Share of 40 people who rated it fair, by which group had the higher grades.",
        bars(shown, "who", "share", fills, labels=labels, panels="case"),
        shares,
        ranking_origin("Tables 17 and 26"),
    )


def grades() -> Chart:
    """The average printed share with similar and with dissimilar grades, in each setting."""
    pairs = printed_grade_pairs()
    shown = pairs.groupby(["verdict", "split", "groups"], as_index=False).agg(
        similar=("similar", "mean"), dissimilar=("dissimilar", "mean"), count=("similar", "size")
    )
    shown = shown.sort_values("verdict", ascending=False, kind="stable")
    shown["design"] = [f"{r.split}, {r.groups} ({r.count})" for r in shown.itertuples()]
    shown["test"] = np.where(
        shown["verdict"] == "significant", "Effect found", "Not found, or not reported"
    )
    return Chart(
        "Where the effect was found, similar grades lifted approval",
        "Our average of the share who rated a re-ranking fair, over the rankings (in brackets) "
        "that the paper prints for both grade ranges. It prints none for 4 v 4, yellow/purple.",
        paired_dots(shown, "design", GRADE_COLOURS, "Rated fair", panels="test"),
        pairs,
        ranking_origin(f"Section 4.3 and {SHARE_TABLES}"),
    )


@cache
def demographics() -> Chart:
    table = ranking_table("demographics")
    return Chart(
        "Participants were younger, more educated, more often white and less often conservative "
        "than the country",
        "480 US adults from the survey panel Prolific. The paper leaves out some answers, so a "
        "block need not add up to 100%.",
        against_census(table, 2022),
        table,
        ranking_origin("Table 28"),
    )


def against_census(table: pd.DataFrame, year: int) -> Spec:
    """A figure of the participants' demographics beside the US census of that year."""
    columns = {"Participants": "participants_percent", f"US census, {year}": "census_percent"}
    shown = table.assign(**{name: table[column] / 100 for name, column in columns.items()})
    series = dict(zip(columns, (BLUE, GREY), strict=True))
    return paired_dots(shown, "level", series, "Share of people", panels="attribute")
