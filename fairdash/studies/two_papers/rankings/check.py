"""Sets the 2024 paper's printed values beside the same values worked out from ratings."""

from collections.abc import Iterator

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
_Row = tuple[str, str, str, str, float, float, bool]


def check_against_paper(study: Ratings) -> pd.DataFrame:
    """A row for each printed number in the conditions at hand; `study` is from `as_study`."""
    rows = [*_shares(study), *_grades(study)]
    for condition in study.levels("condition"):
        rows += _model(study.where(condition=condition), condition)
    table = pd.DataFrame(
        rows, columns=["kind", "table", "condition", "what", "printed", "recomputed", "agrees"]
    )
    order = table["kind"].map(list(RULES).index).argsort(kind="stable")
    return table.iloc[order].reset_index(drop=True)


def _shares(study: Ratings) -> Iterator[_Row]:
    ours = summarise(study, CELL, "share", FAIR_FROM)
    for row in printed_shares().merge(ours, on=CELL).to_dict("records"):
        what, printed, value = (
            f"{row['scenario']} · {row['advantage']}",
            row["share"],
            row["estimate"],
        )
        agrees = abs(value - printed) < 1e-9
        yield "Shares rated fair", row["table"], row["condition"], what, printed, value, agrees


def _model(ratings: Ratings, condition: str) -> Iterator[_Row]:
    fit = fit_ordinal(ratings, ["scenario", "advantage"], random=["1 | participant"])
    means = fit.cells().set_index(["scenario", "advantage"])["estimate"].to_dict()
    for estimate in printed_estimates(condition):
        value = sum(weight * means.get(cell, np.nan) for cell, weight in estimate.weights.items())
        agrees = abs(value - estimate.printed) <= (0.3 if estimate.kind == "Coefficients" else 0.2)
        yield (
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
        where, value = (row["table"], condition), row["chisq_ours"]
        agrees = not np.isnan(value) and (row["p"] < 0.05) == (row["p_ours"] < 0.05)
        yield "Term tests", *where, f"p of {row['term']}", row["p"], row["p_ours"], agrees
        if row["term"] == "scenario":
            agrees = abs(value / row["chisq"] - 1) <= 0.05
            yield "Scenario chi-square", *where, "χ²", row["chisq"], value, agrees

    row = ranking_table("variances").set_index("condition").to_dict("index")[condition]
    agrees = abs(fit.participant_sd - row["sd"]) <= 0.1
    yield "Participant SD", row["table"], condition, "SD", row["sd"], fit.participant_sd, agrees


def _grades(study: Ratings) -> Iterator[_Row]:
    printed = ranking_table("wilcoxon").dropna(subset="v").set_index(["split", "groups"])
    for result in compare_grades(study):
        if row := printed.to_dict("index").get((result.split, result.groups)):
            what, test = f"V for {result.split}, {result.groups}", result.by_cells
            yield (
                "Similar grades",
                row["table"],
                "",
                what,
                row["v"],
                test.statistic,
                test.effect > 0,
            )
