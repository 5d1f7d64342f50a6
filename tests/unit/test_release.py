"""The readers' copy has what the author released, and no group of fewer than five people."""

import gc
import weakref
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import Study, read_ratings
from fairdash.analyses.participants import Participants
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.cli import main
from fairdash.findings.evidence import evidence_for
from fairdash.findings.finding import Finding
from fairdash.findings.joining import joined
from fairdash.findings.readers_copy.ratings_copy import for_readers, release_of
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.report.study_page import study_report
from fairdash.studies.two_papers.rankings.analyses.model import PaperModel
from fairdash.studies.two_papers.rankings.sample import ranking_sample
from tests.made_up import ROOT, survey

CASES = ROOT / "tests" / "cases" / "privacy"
RATINGS = read_ratings(survey())


def releasing(ratings, *names):
    return ratings.for_each_measure(lambda one: replace(one, released=names))


def random_study(seed):
    """With uneven groups, blanks, people who change, a second measure and a small late wave."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(8, 90))

    def uneven(levels):
        return rng.choice(levels, size, p=rng.dirichlet([1] * len(levels)))

    people = pd.DataFrame(
        {
            "participant": [f"id{n}" for n in range(size)],
            "condition": uneven(["a", "b", "c"]),
            "site": uneven(["north", "south"]),
            "gender": uneven(["woman", "man", "other", ""]),
            "age": rng.integers(18, 80, size),
            "wave": uneven(["1", "2", "3"]),
        }
    )
    table = people.merge(pd.DataFrame({"item": ["x", "y"]}), how="cross")
    table.loc[rng.integers(len(table)), "gender"] = "man"
    table["rating"], table["trust"] = rng.integers(1, 6, (2, len(table))).astype(str)
    table.loc[
        table["participant"].isin(people["participant"].sample(3, random_state=seed)), "trust"
    ] = ""
    measures = {"fairness": "rating", "trust": "trust"}
    roles = dict.fromkeys(["gender", "age"], "about the person")
    varied = ["item", "condition", "site"][: int(rng.integers(1, 4))]
    return read_ratings(table, measures=measures, roles=roles, design=varied, sampled=[])


def fewest_isolated(ratings, columns):
    """The fewest people that any sum or difference of filtered views can single out.

    Two people cannot be parted if every view has both or neither, so the smallest set that can be
    isolated is the smallest class of people who are in exactly the same views.
    """
    frame, views = ratings.frame.astype(object).fillna("(blank)"), []
    for column in columns:
        levels = list(frame[column].unique())
        for chosen in (c for size in (1, 2) for c in combinations(levels, size)):
            views.append(frame[column].isin(chosen))
    classes = frame.groupby(views or np.zeros(len(frame)))
    return classes["participant"].nunique().min()


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.permutations(["gender", "age", "site"]), st.integers(0, 3))
def test_no_sum_or_difference_of_a_readers_views_isolates_fewer_than_five(seed, names, count):
    copy = for_readers(releasing(random_study(seed), *names[:count]))
    for one in copy.each_measure().values():
        columns = set(one.frame.columns) - {"participant", "rating", "item", *copy.measures}
        assert columns <= {"condition", "site", "wave", "age band", *names[:count]}
        assert fewest_isolated(one, sorted(columns)) >= 5


def test_that_search_finds_the_leak_in_the_authors_own_ratings():
    assert fewest_isolated(RATINGS, ["education"]) == 1


def test_by_default_readers_get_the_design_and_totals():
    copy = for_readers(RATINGS)
    assert (copy.factors, copy.traits, len(copy)) == (["item", "condition"], set(), len(RATINGS))
    assert not set(copy.frame["participant"]) & set(RATINGS.frame["participant"])
    totals = Participants().run(copy).chart.table
    assert set(totals["about"]) == {"education", "gender"} and totals["people"].min() >= 5
    filtered = Participants(where={"condition": ["human"]}).run(copy)
    assert filtered.chart is None


def test_readers_get_the_authors_result_for_the_design():
    model = PaperModel(factors=["item", "condition"])
    theirs, hers = (
        pd.DataFrame(model.run(r).data()["contrasts"]) for r in (for_readers(RATINGS), RATINGS)
    )
    pd.testing.assert_frame_equal(theirs, hers, atol=1e-6)


def test_the_sample_is_released_whole():
    copy, sample = for_readers(ranking_sample()), ranking_sample()
    assert (copy.factors, len(copy), copy.origin) == (sample.factors, len(sample), sample.origin)


def test_a_rare_level_is_merged_and_only_the_author_is_told_its_name():
    release = release_of(releasing(RATINGS, "education"))
    rare = "Doctorate"
    assert rare in " ".join(release.changes)
    assert rare not in " ".join([*release.ratings.levels("education"), *release.ratings.notes])
    assert len(release.ratings) == len(RATINGS)


def test_an_amount_is_released_in_bands_and_as_their_averages():
    table = survey().assign(age=lambda t: 20 + t.index // 3)
    copy = for_readers(releasing(read_ratings(table), "age"))
    bands = copy.frame.groupby("age band")["age"].agg(["nunique", "first"])
    assert (bands["nunique"] == 1).all() and bands["first"].is_monotonic_increasing
    assert copy.frame["age"].mean() == pytest.approx(table["age"].mean())
    assert copy.frame["age"].max() < table["age"].max()


@pytest.mark.parametrize("options", [{}, {"design": ["scenario", "team", "site"]}])
def test_team_by_site_shows_nobody(options):
    ratings = read_ratings(CASES / "staff.csv", **options)
    assert fewest_isolated(ratings, ["team", "site"]) == 1
    copy = for_readers(releasing(ratings, "team", "site", "gender"))
    assert fewest_isolated(copy, [name for name in copy.factors if name != "scenario"]) >= 5


@pytest.mark.parametrize("options", [{}, {"design": ["scenario", "grade"]}])
def test_the_only_director_is_not_shown(options):
    copy = for_readers(releasing(read_ratings(CASES / "promoted.csv", **options), "grade"))
    assert "Director" not in copy.frame.to_csv() + " ".join(copy.notes)
    assert copy.frame.groupby("participant")["grade"].nunique().max() == 1


def test_a_wave_of_three_people_is_not_told_apart():
    late = survey(7)[:9].assign(participant=lambda t: "new" + t["participant"])
    both = joined(RATINGS, read_ratings(late, factors=RATINGS.factors), same_people=False)[0]
    copy = for_readers(both)
    assert "wave" in both.factors and "wave" not in copy.factors
    assert copy.participants == both.participants


def test_a_small_sampled_team_has_no_name():
    ratings = read_ratings(
        survey().assign(team=lambda t: "team" + (t.index // 6).astype(str)),
        design=["item"],
        sampled=["team"],
    )
    copy = for_readers(ratings)
    assert len(copy.levels("team")) == 30 and "team1" not in copy.frame.to_csv()
    sizes = copy.frame.groupby("team")["participant"].nunique()
    assert (sizes == 2).all()


def test_a_finding_on_a_column_that_is_not_released_is_for_its_author_alone():
    finding = Finding(Wilcoxon(factor="education")).with_text("claim", "Masters rate it higher")
    study = Study(RATINGS, findings=[finding])
    hers = evidence_for(finding, study.ratings)
    assert hers.exhibits and "Readers and reports do not get" in hers.warnings[0]
    assert readers_copy(study).findings == [] and "Masters rate" not in study_report(study)
    released = replace(study, ratings=releasing(study.ratings, "education"))
    assert "Masters rate it higher" in study_report(released)


def test_the_copy_has_no_settings_and_comments_only_if_they_are_allowed():
    comments = pd.DataFrame(
        {"participant": ["id1"], "rating": [2.0], "item": ["a"], "team": ["Ops"], "comment": ["Hm"]}
    )
    study = Study(RATINGS, findings=[], comments=comments)
    assert readers_copy(study).comments is None
    shown = readers_copy(replace(study, readers_see_comments=True)).comments
    assert list(shown.columns) == ["rating", "item", "comment"]


@pytest.mark.parametrize("flags", [[], ["--factors", "education"], ["--by", "education"]])
def test_the_report_of_a_file_names_no_rare_level(flags, tmp_path):
    survey().to_csv(file := tmp_path / "survey.csv", index=False)
    rare = "Doctorate"
    flags = ["--design", "item,condition", *flags, "--output", str(page := tmp_path / "r.html")]
    assert main(["report", str(file), *flags]) == 0
    assert rare not in page.read_text()
    assert main(["report", str(file), *flags, "--where", f"education={rare}"]) == 2


def test_the_copy_is_freed_with_its_study():
    study = Study(read_ratings(survey()), findings=[])
    references = [weakref.ref(one) for one in (study.ratings, readers_copy(study).ratings)]
    del study
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_the_real_hiring_surveys_one_doctorate(public_data):
    ratings = read_ratings(public_data / "surveys" / "qualtrics-hiring-fairness.tsv")
    copy = for_readers(releasing(ratings, "education", "gender"))
    assert fewest_isolated(ratings, ["education"]) == 1 and len(copy) == len(ratings)
    assert fewest_isolated(copy, [name for name in copy.factors if name != "algorithm"]) >= 5


def test_a_sampled_team_has_no_name_if_a_condition_leaves_few_of_it():
    table = survey().assign(team=lambda t: "team" + (t.index // 18).astype(str))
    table["office"] = table["team"].str.replace("team", "office")
    assert table.groupby(["team", "condition"])["participant"].nunique().max() == 3
    copy = for_readers(read_ratings(table, design=["item", "condition"], sampled=["team"]))
    assert len(copy.levels("team")) == 10
    assert "team1" not in copy.frame.to_csv() and "office" not in copy.frame
    whole = for_readers(read_ratings(table, design=["item"], sampled=["team"]))
    assert "team1" in whole.levels("team") and "office" in whole.frame
