"""Is re-ranking more acceptable when grades are similar? The test, in two forms."""

from dataclasses import dataclass

import pandas as pd

from fairdash.ratings.table import Ratings
from fairdash.stats.rank_tests.wilcoxon import WilcoxonResult, rank_sum, signed_rank
from fairdash.studies.two_papers.published import FAIR_FROM, ranking_table


@dataclass(frozen=True)
class GradeComparison:
    split: str
    groups: str
    ratings: Ratings  # those that were compared
    cells: pd.DataFrame  # scenario, advantage, and the share rated fair: similar, dissimilar
    by_cells: WilcoxonResult  # the paper's form, as far as it can be inferred
    by_people: WilcoxonResult  # on each participant's mean


def compare_grades(study: Ratings) -> list[GradeComparison]:
    """One for each split and group naming with both grade ranges, over the re-ranked scenarios."""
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
