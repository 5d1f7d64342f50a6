"""Sets the 2024 paper's printed values beside the same values worked out from ratings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal.fit import fit_ordinal
from fairdash.stats.summaries import summarise
from fairdash.studies.two_papers.published import (
    CELL,
    FAIR_FROM,
    printed_p,
    printed_shares,
    ranking_table,
)
from fairdash.studies.two_papers.rankings.estimates import printed_estimates
from fairdash.studies.two_papers.rankings.grades import compare_grades

# What counts as agreement for each kind of number.
RULES = {
    "Shares rated fair": "exactly",
    "Contrasts": "within 0.2",
    "Race contrasts": "within 0.2",
    "Coefficients": "within 0.3",
    "Scenario chi-square": "within 5%",
    "Term tests": "the same verdict at 0.05",
    "Participant SD": "within 0.1",
    "Similar grades": "the same direction",
}


class _Row(NamedTuple):
    kind: str  # A key of RULES.
    table: str  # Where the paper prints the number.
    condition: str
    what: str
    printed: float
    recomputed: float
    agrees: bool


def check_against_paper(study: Ratings) -> pd.DataFrame:
    """A row for each number that the paper prints about the conditions in these ratings.

    `study` must come from `recognition.as_study`.
    """
    rows = [*_shares(study), *_grades(study)]
    for condition in study.levels("condition"):
        rows += _model(study.where(condition=condition), condition)
    table = pd.DataFrame(rows, columns=list(_Row._fields))
    order = table["kind"].map(list(RULES).index).argsort(kind="stable")
    return table.iloc[order].reset_index(drop=True)


def _shares(study: Ratings) -> Iterator[_Row]:
    recomputed = summarise(study, CELL, "share", FAIR_FROM)
    for row in printed_shares().merge(recomputed, on=CELL).to_dict("records"):
        yield _Row(
            kind="Shares rated fair",
            table=row["table"],
            condition=row["condition"],
            what=f"{row['scenario']} · {row['advantage']}",
            printed=row["share"],
            recomputed=row["estimate"],
            agrees=abs(row["estimate"] - row["share"]) < 1e-9,
        )


def _model(ratings: Ratings, condition: str) -> Iterator[_Row]:
    fit = fit_ordinal(ratings, ["scenario", "advantage"], random=["1 | participant"])
    means = fit.cells().set_index(["scenario", "advantage"])["estimate"].to_dict()
    for estimate in printed_estimates(condition):
        value = sum(weight * means.get(cell, np.nan) for cell, weight in estimate.weights.items())
        agrees = abs(value - estimate.printed) <= (0.3 if estimate.kind == "Coefficients" else 0.2)
        yield _Row(
            estimate.kind,
            estimate.table,
            condition,
            estimate.name,
            estimate.printed,
            value,
            agrees,
        )

    terms = ranking_table("terms")
    terms = terms[terms["condition"] == condition].assign(p=printed_p(terms["p"]))
    for row in terms.merge(fit.deviance(), on="term", suffixes=("", "_ours")).to_dict("records"):
        table = row["table"]
        chisq = row["chisq_ours"]
        agrees = not np.isnan(chisq) and (row["p"] < 0.05) == (row["p_ours"] < 0.05)
        what = f"p of {row['term']}"
        yield _Row("Term tests", table, condition, what, row["p"], row["p_ours"], agrees)
        if row["term"] == "scenario":
            agrees = abs(chisq / row["chisq"] - 1) <= 0.05
            yield _Row("Scenario chi-square", table, condition, "χ²", row["chisq"], chisq, agrees)

    row = ranking_table("variances").set_index("condition").to_dict("index")[condition]
    agrees = abs(fit.participant_sd - row["sd"]) <= 0.1
    yield _Row(
        "Participant SD", row["table"], condition, "SD", row["sd"], fit.participant_sd, agrees
    )


def _grades(study: Ratings) -> Iterator[_Row]:
    printed = ranking_table("wilcoxon").dropna(subset="v").set_index(["split", "groups"])
    for result in compare_grades(study):
        if row := printed.to_dict("index").get((result.split, result.groups)):
            yield _Row(
                kind="Similar grades",
                table=row["table"],
                condition="",
                what=f"V for {result.split}, {result.groups}",
                printed=row["v"],
                recomputed=result.by_cells.statistic,
                agrees=result.by_cells.effect > 0,
            )
