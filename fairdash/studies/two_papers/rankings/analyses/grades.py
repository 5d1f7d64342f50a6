"""The paper's test of similar against dissimilar grades, in two forms."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import Analysis, Detail, OtherDesign, Result, with_caveat
from fairdash.analyses.form import Form
from fairdash.analyses.scripts import methods, scripts
from fairdash.analyses.wilcoxon.sentences import P_VALUE_METHOD
from fairdash.charts.basic import paired_dots
from fairdash.charts.chart import Chart, Listing
from fairdash.memoizing import once_per_object
from fairdash.ratings.table import Ratings
from fairdash.stats.rank_tests.wilcoxon import WilcoxonResult
from fairdash.studies.two_papers.colours import GRADE_COLOURS
from fairdash.studies.two_papers.published import FAIR_FROM, RANKING_REFERENCE, ranking_table
from fairdash.studies.two_papers.rankings.grades import GradeComparison, compare_grades
from fairdash.studies.two_papers.rankings.recognition import as_study, has_study_design
from fairdash.studies.two_papers.rankings.sample import SAMPLE_ORIGIN
from fairdash.wording.labels import cell_names
from fairdash.wording.numbers import fixed, p_value, spanning

_MADE_UP = (
    "This shows how the test works, on made-up ratings. Most of these shares and all of these "
    "people are simulated, so the results neither confirm nor refute the paper."
)
_PYTHON = f"""import pandas as pd

frame = ratings.frame.assign(fair=ratings.frame["rating"] >= {FAIR_FROM})
cells = frame.groupby(["scenario", "advantage", "grades"])["fair"].mean().unstack().dropna()
people = frame.groupby(["grades", "participant"])["rating"].mean()
tests = {{
    "rankings": fairdash.signed_rank(cells["similar"], cells["dissimilar"]),
    "people": fairdash.rank_sum(people["similar"], people["dissimilar"]),
}}
tables = {{
    "The shares": cells[["similar", "dissimilar"]].rename_axis(columns=None).reset_index(),
    "The tests": pd.DataFrame(
        [(name, test.statistic, test.p, test.effect) for name, test in tests.items()],
        columns=["counting", "statistic", "p", "effect"],
    ),
}}"""


class Grades(Analysis):
    """Tests whether re-ranking is rated higher when the students' grades are similar."""

    page = "Comparisons"
    view = "grades"
    label = "Similar or dissimilar grades"
    citation = RANKING_REFERENCE
    takes_filters = False

    setting: str  # A split and a naming of the groups, such as "4 v 4, black/white".

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return has_study_design(ratings)

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(setting=form.one("Setting", "setting", list(_settings(form.ratings))))

    def answer(self, ratings: Ratings) -> Result:
        all_ratings = ratings
        comparison = _settings(all_ratings)[self.setting]
        cells = comparison.cells
        ratings = comparison.ratings
        higher = int((cells["similar"] > cells["dissimilar"]).sum())
        people = ratings.frame.groupby(["scenario", "advantage", "grades"])["participant"].nunique()
        title = with_caveat(
            f"With similar grades, more people accept {higher} of the {len(cells)} re-rankings",
            people.min(),
        )
        origin = ratings.origin.about(measure="Share rated fair, by grade range", cut=FAIR_FROM)

        def draw() -> Chart:
            shown = cells.assign(cell=cell_names(cells, ["scenario", "advantage"]))
            subtitle = (
                f"Share rated fair in {self.setting}, by scenario and advantaged group; n = "
                f"{spanning(people.tolist())} a dot."
            )
            return Chart(
                title,
                subtitle,
                paired_dots(shown, "cell", GRADE_COLOURS, "Rated fair"),
                cells,
                origin,
            )

        printed = _printed(comparison)
        paper = printed["verdict"]
        if pd.notna(printed["v"]):
            paper += f", with V = {printed['v']:g}, p = {printed['p']:g}"
        return Result(
            headline=title,
            ratings=ratings,
            draw=draw,
            warnings=[_MADE_UP] if ratings.origin == SAMPLE_ORIGIN else [],
            sentences=[
                f"Counting rankings: {_verdict(comparison.by_cells, 'V')}. This signed-rank test "
                "pairs the shares in the chart. It seems to be the paper's, but the same people "
                "are behind every pair.",
                f"Counting people: {_verdict(comparison.by_people, 'W')}. This rank-sum test takes "
                "each participant's mean over the same rankings. It suits the design, as "
                "different people saw the two ranges.",
                f"In the paper: {paper}.",
            ],
            details={"settings": Detail("Every setting", lambda: _every_setting(all_ratings))},
            methods=methods(
                ratings,
                "These rankings depart from score order. Similar and dissimilar grades were "
                "compared in two ways: by a Wilcoxon signed-rank test on the shares of ratings of "
                f"{FAIR_FROM} or more, paired by scenario and advantaged group ({len(cells)} "
                "pairs), and by a Wilcoxon rank-sum test on each participant's mean rating. Both "
                f"were two-sided ({P_VALUE_METHOD}).",
            ),
            scripts=scripts(
                ratings,
                ["scenario", "advantage", "grades"],
                _PYTHON,
                ["rank_test.R", Path(__file__).with_suffix(".R")],
                cut=FAIR_FROM,
            ),
        )


@once_per_object
def _settings(ratings: Ratings) -> dict[str, GradeComparison]:
    if not (results := compare_grades(as_study(ratings))):
        raise OtherDesign("These ratings have no two conditions that differ in grades alone.")
    return {f"{result.split}, {result.groups}": result for result in results}


def _printed(comparison: GradeComparison) -> dict[Hashable, Any]:
    """The paper's own result for the same setting."""
    table = ranking_table("wilcoxon").set_index(["split", "groups"])
    return table.to_dict("index")[comparison.split, comparison.groups]


def _verdict(test: WilcoxonResult, statistic: str) -> str:
    if np.isnan(test.p):
        return "the two are identical, so there is nothing to test"
    direction = f"similar grades are rated {'higher' if test.effect > 0 else 'lower'}"
    equal = f", of which {test.equal} equal and not ranked" if test.equal else ""
    return (
        f"{direction if test.p < 0.05 else 'no clear difference'} ({statistic} = "
        f"{test.statistic:,.12g}, n = {test.n:,}{equal}, {p_value(test.p)}, effect size "
        f"{fixed(test.effect)})"
    )


def _every_setting(ratings: Ratings) -> Listing:
    rows = [
        {
            "split": comparison.split,
            "groups": comparison.groups,
            "paper": _printed(comparison)["verdict"],
            "V": comparison.by_cells.statistic,
            "p_by_rankings": comparison.by_cells.p,
            "effect_by_rankings": comparison.by_cells.effect,
            "W": comparison.by_people.statistic,
            "p_by_people": comparison.by_people.p,
            "effect_by_people": comparison.by_people.effect,
        }
        for comparison in _settings(ratings).values()
    ]
    return Listing("Only the column “paper” is the paper's.", pd.DataFrame(rows), ratings.origin)
