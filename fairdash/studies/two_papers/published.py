"""The papers' printed figures, from the files under `data/`."""

from collections.abc import Mapping
from functools import cache

import pandas as pd

from fairdash.locations import DATA
from fairdash.origin import Origin
from fairdash.studies.two_papers.rankings.scenarios import Scenario

RANKING_PAPER = "Alkhathlan et al. 2024"
RANKING_CITATION = (
    "Mallak Alkhathlan, Kathleen Cachel, Hilson Shrestha, Lane Harrison and Elke Rundensteiner "
    "(2024). Balancing Act: Evaluating People's Perceptions of Fair Ranking Metrics. FAccT '24."
)
RANKING_DOI = "https://doi.org/10.1145/3630106.3659018"
RANKING_REFERENCE = f"{RANKING_CITATION} {RANKING_DOI}"
NOTION_CITATION = (
    "Megha Srivastava, Hoda Heidari and Andreas Krause (2019). Mathematical Notions vs. Human "
    "Perception of Fairness: A Descriptive Approach to Fairness for Machine Learning. KDD '19."
)
NOTION_DOI = "https://doi.org/10.1145/3292500.3330664"
SHARE_TABLES = "Tables 7–9, 15–18 and 24–27"
CELL = ["condition", "scenario", "advantage"]  # The factors that identify one printed share.
FAIR_FROM = 4  # The paper's "preference" is the share of ratings of 4 or more.


def ranking_table(name: str) -> pd.DataFrame:
    """One of the files in `data/ranking/`, misprints and all. Conditions are text."""
    return _read("ranking", name).copy(deep=False)


def ranking_origin(where: str) -> Origin:
    return Origin("Published", f"{RANKING_PAPER}, {where}")


def misprints() -> tuple[pd.DataFrame, Origin]:
    """The table of what we take to be misprinted in the 2024 paper, and its origin."""
    return ranking_table("misprints"), Origin("Computed", f"our readings of {RANKING_PAPER}")


def as_printed(name: str) -> pd.DataFrame:
    """A table without our readings of its misprints, so that it can be labelled Published."""
    return ranking_table(name).filter(regex=r"^(?!.*reading$)")


def notion_table(name: str) -> pd.DataFrame:
    """One of the files in `data/classification/`."""
    return _read("classification", name).copy(deep=False)


def notion_origin(where: str) -> Origin:
    return Origin("Published", f"Srivastava et al. 2019, {where}")


def printed_shares() -> pd.DataFrame:
    """A row for each cell whose share rated fair is printed, with its place in the design."""
    return _printed_shares().copy(deep=False)


@cache
def printed_tables() -> Mapping[tuple[str, ...], str]:
    """The name of the table that prints each share, by condition, scenario and advantage."""
    return {tuple(cell): table for table, *cell in _printed_shares()[["table", *CELL]].to_numpy()}


def printed_share(scenario: Scenario) -> tuple[float, str] | None:
    """The share who rated this ranking fair and its table, if the paper prints it."""
    return _shares_by_scenario().get(scenario)


@cache
def _shares_by_scenario() -> dict[Scenario, tuple[float, str]]:
    return {
        Scenario(row["scenario"], row["split"], row["grades"], row["advantage"]): (
            row["share"],
            row["table"],
        )
        for row in _printed_shares().to_dict("records")
    }


def printed_p(column: "pd.Series[str]") -> "pd.Series[float]":
    """Printed p-values as numbers. One such as "<2e-16" becomes its upper bound."""
    return column.astype(str).str.lstrip("<").astype(float)


@cache
def _printed_shares() -> pd.DataFrame:
    rows = []
    for row in ranking_table("contrasts").fillna("").to_dict("records"):
        for side in "ab":
            scenario = row[f"scenario_{side}"]
            column = "share_ndkl" if scenario.startswith("NDKL") else "share_arp"
            share = float((row.get(f"{column}_reading") or row[column]).rstrip("%")) / 100
            rows.append((row["table"], row["condition"], scenario, row[f"advantage_{side}"], share))
    shares = pd.DataFrame(rows, columns=["table", *CELL, "share"]).drop_duplicates()
    shares = shares.merge(ranking_table("design").drop(columns="table"), on="condition")
    distances = ranking_table("metrics")[["scenario", "split", "distance"]]
    return shares.merge(distances, on=["scenario", "split"])


@cache
def _read(study: str, name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / study / f"{name}.csv", dtype={"condition": str, "table": str})
