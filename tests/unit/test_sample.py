import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from fairdash import studies
from fairdash.studies.two_papers.published import CELL, printed_shares, ranking_table
from fairdash.studies.two_papers.rankings.check import check_against_paper
from fairdash.studies.two_papers.rankings.grades import compare_grades
from fairdash.studies.two_papers.rankings.recognition import as_study
from fairdash.studies.two_papers.rankings.sample import printed_in
from fairdash.studies.two_papers.rankings.sample_generator import calibrate_pair

SAMPLE = studies.ranking_sample()


def shares(frame):
    return (frame["rating"] >= 4).groupby([frame[name] for name in CELL]).mean()


def test_design():
    assert SAMPLE.factors == ["condition", "split", "grades", "groups", "scenario", "advantage"]
    assert set(SAMPLE.frame.groupby(CELL).size()) == {40}
    assert (len(SAMPLE), SAMPLE.participants, SAMPLE.origin.kind) == (6720, 480, "Simulated")


def test_analysing_it_gives_the_printed_results():
    table = check_against_paper(SAMPLE)
    assert table.groupby("kind", sort=False).size().tolist() == [60, 76, 2, 46, 12, 36, 12, 3]
    assert table[~table["agrees"]].empty


def test_the_grades_test_is_significant_where_the_papers_is():
    printed = ranking_table("wilcoxon").set_index(["split", "groups"])["verdict"]
    for result in compare_grades(SAMPLE):
        if (verdict := printed[result.split, result.groups]) != "not reported":
            assert (result.by_cells.p < 0.05) == (verdict == "significant")


def test_the_check_fails_for_other_ratings():
    frame = SAMPLE.frame.assign(rating=np.random.default_rng(0).permutation(SAMPLE.frame["rating"]))
    table = check_against_paper(as_study(fairdash.read_ratings(frame)))
    assert (~table["agrees"]).groupby(table["kind"]).any().drop("Similar grades").all()


def test_unprinted_cells_fall_with_distance_from_score_order():
    cells = shares(SAMPLE.frame).rename("share").reset_index()
    cells = cells[np.array(printed_in(SAMPLE, cells, CELL)) == ""]
    assert len(cells) == 108
    cells = cells.merge(ranking_table("design"), on="condition")
    cells = cells.merge(ranking_table("metrics"), on=["split", "scenario"])
    assert stats.spearmanr(cells["distance"], cells["share"]).statistic < -0.8


def test_a_pooled_cell_is_never_called_printed():
    cells = SAMPLE.frame[["condition", "scenario"]].drop_duplicates()
    assert set(printed_in(SAMPLE, cells, ["condition", "scenario"])) == {""}


def test_the_generator_is_seeded_and_forces_the_printed_shares():
    rows = calibrate_pair("9", "11", steps=3)
    pd.testing.assert_frame_equal(rows, calibrate_pair("9", "11", steps=3))
    both = printed_shares().merge(shares(rows).reset_index(), on=CELL)
    assert len(both) == 15
    assert list(both["rating"]) == list(both["share"])


def test_both_forms_of_the_grades_test():
    result = compare_grades(SAMPLE)[0]
    frame = SAMPLE.frame[~SAMPLE.frame["scenario"].isin(["Both Unfair", "Fairness for Free"])]
    similar, dissimilar = (frame[frame["condition"] == condition] for condition in "13")
    gaps = ((shares(similar).to_numpy() - shares(dissimilar).to_numpy()) * 40).round()
    ranks = stats.rankdata(np.abs(gaps[gaps != 0]))
    assert (result.by_cells.n, result.by_cells.statistic) == (10, ranks[gaps[gaps != 0] > 0].sum())
    x, y = (part.groupby("participant")["rating"].mean() for part in (similar, dissimilar))
    assert result.by_people.p == pytest.approx(stats.mannwhitneyu(x, y).pvalue)


def test_a_users_file_is_recognised_however_it_is_spelled():
    frame = SAMPLE.where(condition=[7, 9]).frame[["participant", "rating", *CELL]]
    frame = frame.assign(scenario=frame["scenario"].str.lower().str.replace(" ", "_"))
    study = as_study(fairdash.read_ratings(frame.rename(columns=str.upper)))
    assert study.origin.kind == "Observed"
    assert check_against_paper(study)["agrees"].all()
    with pytest.raises(fairdash.InputError, match="no “condition”"):
        as_study(fairdash.read_ratings(frame.drop(columns="condition")))
