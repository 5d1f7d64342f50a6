"""The 2024 paper's printed numbers, beside the same numbers from these ratings."""

from typing import Self

import pandas as pd

from fairdash.analyses.analysis import Analysis, Detail, Result
from fairdash.analyses.form import Form
from fairdash.charts.chart import LINE, Chart, Listing, Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, ORANGE
from fairdash.memoizing import once_per_object
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.studies.two_papers.published import RANKING_REFERENCE, misprints
from fairdash.studies.two_papers.rankings.check import RULES, check_against_paper
from fairdash.studies.two_papers.rankings.recognition import as_study, has_study_design
from fairdash.studies.two_papers.rankings.sample import SAMPLE_ORIGIN

_KINDS = {kind.lower().replace(" ", "-"): kind for kind in RULES}
_BASELINE = (
    "The paper does not name its baseline scenario. Its contrasts show it for conditions 5 and 7; "
    "it is inferred for 6 and 8 to 12, and only assumed for 1 to 4. "
)


class Check(Analysis):
    """Recomputes one kind of the paper's numbers, and counts how many agree."""

    page = "Comparisons"
    view = "check"
    label = "Check against the paper"
    citation = RANKING_REFERENCE
    takes_filters = False
    is_heavy = True

    numbers: str = "contrasts"  # Which kind of number to show, as a key of `_KINDS`.

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return has_study_design(ratings)

    @classmethod
    def ask(cls, form: Form) -> Self:
        present = set(_table(form.ratings)["kind"])
        kinds = {key: kind for key, kind in _KINDS.items() if kind in present}
        return cls(numbers=form.one("Show", "numbers", kinds, "contrasts"))

    def answer(self, ratings: Ratings) -> Result:
        table = _table(ratings)
        kind = _KINDS[self.numbers]
        counts = table.groupby("kind", sort=False)["agrees"].agg(["sum", "size"])
        tallies = {
            name: f"{name}: {agreeing} of {total} agree ({RULES[str(name)]})"
            for name, agreeing, total in counts.itertuples()
        }
        rows = table[table["kind"] == kind].drop(columns="kind")
        origin = ratings.origin.about(measure=kind)
        small_print = (
            "Each condition's methods paragraph and code are under Group letters, and those for V "
            "are under Similar or dissimilar grades."
        )
        if kind == "Coefficients":
            small_print = _BASELINE + small_print
        return Result(
            headline=tallies[kind],
            ratings=ratings,
            draw=lambda: _side_by_side(rows, tallies[kind], origin),
            warnings=[_what_agreement_means(origin)],
            sentences=list(tallies.values()),
            small_print=small_print,
            details={
                "numbers": Detail("Every number", lambda: Listing("", rows, origin)),
                "misprints": Detail("Misprints in the paper", lambda: Listing("", *misprints())),
            },
        )


def _what_agreement_means(origin: Origin) -> str:
    if origin == SAMPLE_ORIGIN:
        return (
            "The sample was tuned to give the printed numbers. Agreement here is by construction "
            "and is no replication. Load real ratings with the same design for one."
        )
    if origin.kind == "Simulated":
        return "These ratings are simulated, so agreement here is no replication."
    return (
        "These ratings have the study's design, so this is a replication (or, if they are the "
        "study's own, a re-analysis). The limits are strict: with 40 new people, chance alone "
        "moves a contrast by about 0.6. Look first at the pattern and the verdicts."
    )


@once_per_object
def _table(ratings: Ratings) -> pd.DataFrame:
    return check_against_paper(as_study(ratings))


def _side_by_side(rows: pd.DataFrame, title: str, origin: Origin) -> Chart:
    """A scatter plot of each recomputed number against the printed one."""
    ends = [float(rows["printed"].min()), float(rows["printed"].max())]
    line = {"color": LINE, "width": 1}
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": ends,
            "y": ends,
            "line": line,
            "hoverinfo": "skip",
        }
    ]
    for agrees, colour, symbol in ((True, BLUE, "circle"), (False, ORANGE, "x")):
        part = rows[rows["agrees"] == agrees].dropna(subset="recomputed")
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": part["printed"].tolist(),
                "y": part["recomputed"].tolist(),
                "marker": {"color": colour, "symbol": symbol, "size": 9, "opacity": 0.75},
                "hoverinfo": "text",
                "hovertext": [
                    hover(
                        row["what"],
                        f"Printed: {row['printed']:.4g} ({row['table']})",
                        f"Here: {row['recomputed']:.4g}",
                    )
                    for row in part.to_dict("records")
                ],
            }
        )
    drawn = figure(
        traces,
        height=330,
        xaxis={"title": axis_title("Printed in the paper")},
        yaxis={"title": axis_title("Recomputed from these ratings")},
    )
    return Chart(title, "On the line, the two are equal. × does not agree.", drawn, rows, origin)
