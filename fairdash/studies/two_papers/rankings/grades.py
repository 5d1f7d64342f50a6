"""Is re-ranking more acceptable when grades are similar? The test, in two forms."""

from dataclasses import dataclass

import pandas as pd

from fairdash.ratings.table import Ratings
from fairdash.stats.rank_tests.wilcoxon import WilcoxonResult, rank_sum, signed_rank
from fairdash.studies.two_papers.published import FAIR_FROM, ranking_table


@dataclass(frozen=True)
class GradeComparison:
    """Similar against dissimilar grades, for one split and one naming of the groups."""

    split: str
    groups: str
    ratings: Ratings  # The ratings that were compared.
    cells: pd.DataFrame  # For each scenario and advantage, the share rated fair in both ranges.
    by_cells: WilcoxonResult  # A signed-rank test of `cells`, which the paper seems to have used.
    by_people: WilcoxonResult  # A rank-sum test of the participants' mean ratings.


def compare_grades(study: Ratings) -> list[GradeComparison]:
    """Compare the two grade ranges in every setting that has both.

    Only scenarios that depart from score order are used. `study` must come from `as_study`.
    """
    frame = study.frame.merge(ranking_table("metrics"), on=["scenario", "split"])
    frame = frame[frame["distance"] > 0]
    results = []
    for (split, groups), rows in frame.groupby(["split", "groups"], sort=False):
        ratings = study.where(split=split, groups=groups, scenario=rows["scenario"].unique())
        part = ratings.frame.assign(fair=ratings.frame["rating"] >= FAIR_FROM)
        cells = part.groupby(["scenario", "advantage", "grades"])["fair"].mean().unstack()
        cells = cells.reindex(columns=["similar", "dissimilar"]).dropna()
        if cells.empty:
            continue
        people = part.groupby(["grades", "participant"])["rating"].mean()
        results.append(
            GradeComparison(
                str(split),
                str(groups),
                ratings,
                cells.rename_axis(columns=None).reset_index(),
                signed_rank(cells["similar"], cells["dissimilar"]),
                rank_sum(people["similar"], people["dissimilar"]),
            )
        )
    return results
