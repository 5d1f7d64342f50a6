"""Small tables derived from the 2024 paper's printed figures, for the findings."""

import pandas as pd

from fairdash.studies.two_papers.published import CELL, printed_p, printed_shares, ranking_table


def score_order_effects() -> pd.DataFrame:
    """The coefficients of the score-ordered ranking that both metrics call unfair."""
    table = ranking_table("coefficients")
    table = table[(table["scenario"] == "Both Unfair") & table["advantage"].isna()]
    return table.assign(p=printed_p(table["p"]))


def contrast_winners() -> pd.DataFrame:
    """For each printed contrast: whether NDKL's ranking won, and whether the nearer one did."""
    table = ranking_table("contrasts").merge(ranking_table("design")[["condition", "split"]])
    distance = ranking_table("metrics").set_index(["split", "scenario"])["distance"]
    distance_a = distance[list(zip(table["split"], table["scenario_a"], strict=True))]
    distance_b = distance[list(zip(table["split"], table["scenario_b"], strict=True))]
    a_won = table["estimate"] > 0
    return table.assign(
        ndkl_won=a_won == table["scenario_a"].str.startswith("NDKL"),
        nearer_won=a_won == (distance_a.to_numpy() < distance_b.to_numpy()),
    )


def match_ups() -> pd.DataFrame:
    """The printed contrasts, with each side's ranking and share under its metric's name."""
    shares = printed_shares().set_index(CELL)["share"]
    rows = []
    for row in ranking_table("contrasts").to_dict("records"):
        sides: dict[str, object] = {}
        for side in "ab":
            cell = row["condition"], row[f"scenario_{side}"], row[f"advantage_{side}"]
            metric = cell[1].split()[0].lower()
            sides |= {
                f"{metric}_ranking": cell[1],
                f"{metric}_advantage": cell[2],
                f"{metric}_share": shares[cell],
            }
        rows.append(
            {"table": row["table"], "condition": row["condition"], **dict(sorted(sides.items()))}
        )
    return pd.DataFrame(rows).merge(ranking_table("design").drop(columns="table"))


def race_shares() -> pd.DataFrame:
    """The printed shares of the rankings that differed clearly between advantaged groups."""
    cases = ranking_table("race")[["condition", "scenario"]]
    return cases.merge(printed_shares().sort_values("advantage"))


def advantage_tests() -> pd.DataFrame:
    """For each condition, whether the advantaged group mattered: overall, or by scenario."""
    terms = ranking_table("terms")
    terms = terms[terms["term"] != "scenario"]
    mattered = (printed_p(terms["p"]) < 0.05).groupby(terms["condition"]).any()
    return ranking_table("design").assign(mattered=lambda table: table["condition"].map(mattered))


def printed_grade_pairs() -> pd.DataFrame:
    """The re-ranked cells that are printed for both grade ranges, with the study's verdict."""
    shares = printed_shares()
    pairs = shares[shares["distance"] > 0].pivot(
        index=["split", "groups", "scenario", "advantage"], columns="grades", values="share"
    )
    pairs = pairs.dropna().rename_axis(columns=None).reset_index()
    return pairs.merge(ranking_table("wilcoxon")[["split", "groups", "verdict"]])
