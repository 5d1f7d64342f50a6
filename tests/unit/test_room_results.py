"""A room's results, against counts made by hand."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from fairdash import Study, read_ratings, read_study
from fairdash.findings.scenarios import Scenario
from fairdash.origin import Origin
from fairdash.ranking import arp, ndkl
from fairdash.ranking.candidates import Ranking
from fairdash.rooms import from_study
from fairdash.rooms.as_study import AGAIN, FIRST, as_study
from fairdash.rooms.charts import comparison
from fairdash.rooms.charts.question import question_charts
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import EACH_CASE, Case, Questionnaire
from fairdash.rooms.results import RoomResults
from fairdash.rooms.store import answer_table
from fairdash.studies.two_papers.rankings.sample import as_sample
from fairdash.wording.numbers import percent
from tests.made_up import survey
from tests.rooms import rankings, typed


def answered(programme, *rounds, comment=""):
    """Each round has a row for each person: their answer to each step, or None."""
    rows = [
        (number, number, at, round, step.activity, step.item, str(value), comment, False)
        for round, people in enumerate(rounds, 1)
        for number, values in enumerate(people, 1)
        for at, (step, value) in enumerate(zip(programme.steps(number, 0), values, strict=False))
        if value
    ]
    return RoomResults(programme, answer_table(rows), Origin("Observed", "a room"))


@pytest.fixture
def study(write):
    ratings = read_ratings(write(survey().to_csv(index=False)))
    texts = [Scenario({"item": item}, f"Story {item}.") for item in "abc"]
    return Study(ratings, scenarios=texts)


def test_a_studys_cases_carry_its_texts_and_name_the_rest(study):
    offered, default = from_study.factor_choices(study)
    assert default == ["item"] and "education" not in offered
    assert from_study.between_in(study, ["item", "condition"]) == ["condition"]
    assert [case.text for case in from_study.cases_of(study, default)][1] == "Story b."
    case = from_study.cases_of(study, ["item", "condition"])[0]
    assert case.text == f"Story a.\n\ncondition: {case.levels[1]}"


def test_the_baseline_counts_only_the_scenarios_that_are_asked(study):
    factors, table = ["item", "condition"], survey()
    cases = [case for case in from_study.cases_of(study, factors) if case.levels[0] != "c"]
    baseline, table = from_study.baseline_of(study.ratings, factors, cases), table.query("item<'c'")
    for by, columns in {EACH_CASE: factors, "condition": ["condition"]}.items():
        assert len(baseline.rows_by(by)) == table.groupby(columns).ngroups
        for levels, rows in table.groupby(columns)["rating"]:
            found = baseline.rows_by(by)[levels]
            assert found.counts == tuple((rows == point).sum() for point in range(1, 6))
            assert found.estimate == pytest.approx((rows >= 4).mean())
    assert not baseline.caveat
    pooled = from_study.baseline_of(study.ratings, ["item"], from_study.cases_of(study, ["item"]))
    assert "pooled over “condition”" in pooled.caveat


def test_the_room_beside_the_study(study):
    cases = tuple(from_study.cases_of(study, ["item"]))
    baseline = from_study.baseline_of(study.ratings, ["item"], cases)
    questionnaire = Questionnaire(
        "Fair?", tuple(study.ratings.scale), ("item",), cases, baseline=baseline
    )
    given = np.random.default_rng(1).integers(1, 6, (40, 3))
    ratings = answered(Programme(questionnaire, paced=True), given).ratings()
    table = comparison.estimates(ratings, questionnaire, EACH_CASE)
    for row, high in zip(table.itertuples(), (given >= 4).sum(axis=0), strict=True):
        interval = binomtest(high, 40).proportion_ci(method="wilson")
        assert (row.estimate, row.low, row.high) == pytest.approx((high / 40, *interval))
        assert row.study_share == (survey().query("item == @row.item")["rating"] >= 4).mean()
    far = max(table.itertuples(), key=lambda row: abs(row.estimate - row.study_share))
    title = comparison.estimates_chart(ratings, questionnaire, EACH_CASE, table).title
    shares = f"{percent(far.estimate)} rated 4 or higher, against {percent(far.study_share)}"
    assert title == f"The room and the study differ most on “{far.item}”: {shares}"


def test_a_factors_totals_are_of_the_scenarios_that_the_room_got_to(study):
    factors = ("item", "condition")
    cases = tuple(from_study.cases_of(study, factors))
    baseline = from_study.baseline_of(study.ratings, factors, cases)
    questionnaire = Questionnaire(
        "?", tuple("12345"), factors, cases, ("condition",), baseline=baseline
    )
    ratings = answered(Programme(questionnaire, paced=True), [[5]] * 6).ratings()
    table = comparison.estimates(ratings, questionnaire, "condition").set_index("condition")
    first = survey().query("item == 'a'")
    expected = (first["rating"] >= 4).groupby(first["condition"]).mean()
    assert table["study_share"].to_dict() == pytest.approx(expected.to_dict())
    assert table["study_low"].isna().all()


def test_no_small_group_of_the_study_reaches_a_room(write):
    table = survey()[["participant", "item", "rating"]]
    table["team"] = np.repeat(["Legal"] + ["Sales"] * 40 + ["Support"] * 19, 3)
    factors = ["item", "team"]
    study = Study(read_ratings(write(table.to_csv(index=False)), design=factors))
    assert from_study.factor_choices(study)[0] == ["item"]
    baseline = from_study.baseline_of(study.ratings, factors, from_study.cases_of(study, factors))
    assert {found.levels[-1] for found in baseline.rows} == {"Sales", "Support", *"abc"}
    assert "fewer than five" in baseline.caveat


def test_conditions_with_the_same_words_are_told_apart():
    cases = tuple(Case(levels, str(levels)) for levels in product(("yes", "no"), repeat=3))
    questionnaire = Questionnaire("?", ("No", "Yes"), tuple("abc"), cases, ("b", "c"))
    results = answered(Programme(questionnaire, paced=True), [[1], [2], [1], [1]])
    (chart,) = question_charts(results, 0)
    assert list(chart.table["name"]) == ["yes · yes", "yes · no", "no · yes", "no · no"]
    assert "100% for “yes · no”" in chart.title
    assert [results.programme.topic(step) for step in (0, 1)] == ["yes", "no"]


@pytest.mark.parametrize("top", ["Not fair at all", "Isn't fair", "Least fair", "Very unfair"])
def test_the_top_of_a_reversed_scale_is_not_called_fair(top):
    questionnaire = Questionnaire("?", ("Completely fair", top), ("case",), (Case(("A",), "Text"),))
    (chart,) = question_charts(answered(Programme(questionnaire, paced=True), [[2]] * 9), 0)
    assert f"share rated “{top}” is 100%" in chart.title


def test_what_every_condition_read_alike_is_not_reported_by_condition():
    results = answered(typed(paced=True), [[5, 5], [1, 1], [5, 5], [5, 1]])
    questionnaire, ratings = results.programme.questionnaire, results.ratings()

    def rows(by):
        table = comparison.estimates(
            comparison.ratings_to_compare(ratings, questionnaire, by), questionnaire, by
        )
        return table[["condition", "estimate", "n"]].to_numpy().tolist()

    assert rows(EACH_CASE) == [["clerk", 1, 2], ["program", 0.5, 2], ["everybody", 0.5, 4]]
    assert rows("condition") == rows(EACH_CASE)[:2]
    assert "share rated fair is 50%" in question_charts(results, 1)[0].title


def test_each_rankings_metrics():
    groups = ["xxxyyy", "xyxyxy"]
    cases = tuple(
        Case((one,), "", Ranking(tuple("abcdef"), tuple(scores), tuple(one)))
        for one, scores in zip(groups, ([6, 5, 4, 3, 2, 1], [6, 3, 5, 2, 4, 1]), strict=True)
    )
    questionnaire = Questionnaire("Fair?", ("No", "Yes"), ("ranking",), cases)
    table = comparison.estimates(
        answered(Programme(questionnaire), [[1, 2]]).ratings(), questionnaire, EACH_CASE
    )
    found = comparison.metrics(questionnaire, table)
    assert list(found["arp"]) == pytest.approx([arp(list(one)) for one in groups])
    assert list(found["ndkl"]) == pytest.approx([ndkl(list(one)) for one in groups])
    assert list(found["pairs_out_of_score_order"]) == [0, 3]


@pytest.mark.parametrize("seed", range(8))
def test_who_moved(seed):
    rng = np.random.default_rng(seed)
    points = int(rng.integers(2, 12))
    first, between, last = rng.integers(0, points + 1, (3, 30, 1))  # 0 is no answer
    programme = typed("Only this.", points, paced=True)
    _, moves = question_charts(answered(programme, first, between, last), 0)
    pairs = [(a, b) for (a,), (b,) in zip(first, last, strict=True) if a and b]
    up, down = sum(b > a for a, b in pairs), sum(b < a for a, b in pairs)
    assert moves.title == f"{up + down} of {len(pairs)} moved: {up} up and {down} down"
    scale = programme.questionnaire.scale
    drawn = {(a, b): people for a, b, people in moves.table.to_numpy()}
    assert drawn == Counter((scale[a - 1], scale[b - 1]) for a, b in pairs)


def test_the_answers_as_a_study_through_its_file(tmp_path):
    results = answered(typed(points=11), [[1, 11], [10, 4], [6]], comment="Ask me@example.com")
    as_study(results, "Our room").save(tmp_path / "room.fairdash")
    study = read_study(tmp_path / "room.fairdash")
    assert (study.title, study.question) == ("Our room", "Is it fair?")
    assert study.ratings.scale[::10] == ["0 Unfair", "10 Fair"]
    assert list(study.ratings.frame["rating"] + study.ratings.offset) == [0, 10, 9, 3, 5]
    assert list(study.ratings.frame["condition"]) == ["clerk"] * 2 + ["program"] * 2 + ["clerk"]
    assert "A program refuses a loan." in [one.text for one in study.texts]
    assert set(study.comments["comment"]) == {"Ask [removed]"}


def test_the_papers_rankings_become_a_study_with_the_papers_design():
    results = answered(rankings("12", "3"), np.random.default_rng(0).integers(1, 7, (5, 7)))
    ratings = as_study(results, "Our room").ratings
    expected = as_sample(results.rating_rows())
    pd.testing.assert_frame_equal(ratings.frame, expected.frame)
    assert (ratings.design, ratings.scale) == (expected.design, expected.scale)


def test_answers_after_a_discussion_are_never_pooled_with_the_first():
    study = as_study(answered(typed(paced=True), [[1, 2], [3, 4]], [[5], [1]], [[2]]), "Paced")
    found = {name: list(one.frame["rating"]) for name, one in study.ratings.siblings.items()}
    assert found == {FIRST: [1, 2, 3, 4], AGAIN: [5, 1], "answers in round 3": [2]}
    assert study.ratings.measure == FIRST
    late = as_study(answered(typed(paced=True), [], [[5], [1]], comment="Why not"), "Late")
    assert late.ratings.measure == AGAIN and set(late.comments["measure"]) == {AGAIN}
