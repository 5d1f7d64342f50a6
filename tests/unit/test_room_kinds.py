"""Rooms that ask a slider or a choice, against pandas and scipy."""

import json
from dataclasses import asdict, replace
from decimal import Decimal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import stats

from fairdash import InputError, Study, read_study
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.rooms import from_study
from fairdash.rooms.as_study import AGAIN, as_study
from fairdash.rooms.charts import comparison
from fairdash.rooms.charts.question import question_charts
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import EACH_CASE
from fairdash.rooms.rehearsal import rehearsal
from fairdash.rooms.slider import positions
from fairdash.rooms.stored_programme import read_programme
from fairdash.rooms.typed import typed_options, typed_slider
from tests.rooms import choice, rankings, slider
from tests.unit.test_room_results import answered

TWO = "[Loans] A loan is refused.\n[Shifts] A shift is given."


def overview(results, by=EACH_CASE):
    questionnaire = results.programme.questionnaire
    ratings = comparison.ratings_to_compare(results.ratings(), questionnaire, by)
    table = comparison.estimates(ratings, questionnaire, by)
    chart = comparison.estimates_chart(ratings, questionnaire, by, table)
    go.Figure(chart.figure)
    return chart


def beside_a_study(programme):
    """The programme with a baseline from made-up answers to it, and a table of those answers."""
    earlier = replace(rehearsal(programme), origin=Origin("Observed", "a study"))
    questionnaire = programme.questionnaire
    baseline = from_study.baseline_of(earlier.ratings(), questionnaire.factors, questionnaire.cases)
    programme = replace(programme, questionnaire=replace(questionnaire, baseline=baseline))
    stored = json.loads(json.dumps(asdict(programme), allow_nan=False))
    return read_programme(stored), earlier.rating_rows()


def test_a_slider_stops_at_its_ends_and_at_round_numbers():
    assert positions((0, 100)) == tuple(map(str, range(101)))
    assert positions((-1, 1))[99:103] == ("-0.01", "0", "0.01", "0.02")
    assert positions((1, 7))[:3] == ("1", "1.1", "1.2")
    rng = np.random.default_rng(0)
    for _ in range(200):
        low = round(rng.normal() * 10.0 ** rng.integers(-2, 7), 3)
        high = round(low + 0.01 + 10.0 ** rng.uniform(-2, 7), 3)
        numbers = list(map(Decimal, positions((low, high))))
        assert (float(numbers[0]), float(numbers[-1])) == (low, high)
        assert numbers == sorted(set(numbers)) and 20 < len(numbers) <= 202


@pytest.mark.parametrize("ends", [(5, 5), (1, 0), (0, np.inf), (np.nan, 1), (0, 1e-9)])
def test_a_slider_needs_two_different_ends(ends):
    with pytest.raises(InputError, match="slider's"):
        typed_slider(ends, "No; Yes")


@pytest.mark.parametrize("words", ["", "One", "Sam; sam.", ";".join("abcdefghi")])
def test_a_choice_needs_two_to_eight_different_options(words):
    with pytest.raises(InputError, match="options"):
        typed_options(words)


def test_a_paced_slider_gives_means_and_ignores_a_slip_of_the_finger():
    first, again = [20, 60, 60, 90, 75], [40, 65, 66, 10, 75]
    results = answered(slider(TWO, paced=True), [[x] for x in first], [[x] for x in again])
    means, moves = question_charts(results, 0)
    go.Figure(means.figure), go.Figure(moves.figure)
    assert means.title == "Asked again, the mean answer is 51.2; at first it was 61.0"
    interval = stats.ttest_1samp(first, 0).confidence_interval()
    assert means.table.loc[0, ["low", "high"]].tolist() == pytest.approx(list(interval))
    assert means.figure["data"][0]["x"] == sorted(first) + sorted(again)
    assert moves.title == "3 of 5 moved: 2 up and 1 down"


def test_a_paced_choice_gives_shares_and_no_direction():
    first, again = [1, 1, 1, 2, 2], [2, 2, 1, 2, 2]
    results = answered(choice(TWO, paced=True), [[x] for x in first], [[x] for x in again])
    shares, moves = question_charts(results, 0)
    go.Figure(shares.figure), go.Figure(moves.figure)
    assert shares.title == "Asked again, 80% chose “A program”; at first 40% did"
    assert shares.table["estimate"].tolist() == pytest.approx([0.6, 0.4, 0, 0.2, 0.8, 0])
    interval = stats.binomtest(3, 5).proportion_ci(method="wilson")
    assert shares.table.loc[0, ["low", "high"]].tolist() == pytest.approx(list(interval))
    assert moves.title == "2 of 5 changed their choice"


@pytest.mark.parametrize(
    ("answers", "title"),
    [
        ([[1, 1]], "“A clerk” was chosen most often throughout"),
        ([[1, 2]], "“A clerk” leads for “Loans” and “A program” leads for “Shifts”"),
        ([[1, 1], [1, 2]], "“A clerk” leads for “Loans”"),
        ([[1, 1], [2, 2]], "the leading options tie throughout"),
        ([[1], [3]], "“A clerk” and “Neither” tie, at 50% each for “Loans”"),
    ],
)
def test_a_choices_title_names_only_an_outright_leader(answers, title):
    results = answered(choice(TWO, paced=True), answers * 6)
    assert overview(results).title == f"In this room, {title}"


def test_a_slider_is_compared_with_the_studys_means():
    programme, study = beside_a_study(slider(TWO, paced=True))
    means = study.groupby("scenario")["rating"].mean()
    results = answered(programme, [[50, 100]] * 6)
    chart = overview(results)
    assert chart.table["study_mean"].tolist() == pytest.approx(means.tolist())
    assert chart.title.endswith(f"“Shifts”: a mean of 100.0, against {means['Shifts']:.1f}")
    table = question_charts(results, 0)[0].table.set_index("who")
    assert table.loc["The study", "estimate"] == pytest.approx(means["Loans"])


def test_a_choice_is_compared_with_the_study_over_the_scenarios_answered_so_far():
    programme, study = beside_a_study(choice(paced=True))
    results = answered(programme, [[1]] * 6)
    loans = study.query("scenario == 'Loans'")
    expected = pd.crosstab(loans["condition"], loans["rating"], normalize="index").stack()
    table = overview(results, "condition").table.set_index(["condition", "option"])
    assert table["study_share"].to_dict() == pytest.approx(expected.to_dict())
    bars = question_charts(results, 0)[0].table.query("who == 'The study'")
    found = bars.set_index(["name", "option"])["estimate"].to_dict()
    assert found == pytest.approx(expected.to_dict())


def test_a_sliders_answers_become_a_continuous_study(tmp_path):
    programme = slider(TWO, (-1, 1), paced=True)
    results = answered(programme, [["-0.25", "0"], ["1", "0.5"]], [["0.1"]], comment="Why not")
    assert results.rating_rows()["rating"].tolist() == [-0.25, 0, 1, 0.5]
    assert results.comments()["about"].iloc[0] == "Loans, answered -0.25"
    as_study(results, "Mine").save(tmp_path / "room.fairdash")
    ratings = read_study(tmp_path / "room.fairdash").ratings
    assert (ratings.kind, ratings.ends) == ("continuous", (-1, 1))
    assert ratings.scale == ["-1 Unfair", "1 Fair"]
    assert ratings.values.tolist() == [-0.25, 0, 1, 0.5]
    assert ratings.measuring(AGAIN).values.tolist() == [0.1]


def test_a_choices_answers_become_a_row_for_each_option(tmp_path):
    results = answered(choice(TWO, paced=True), [[2, 1], [2]], comment="Why not")
    assert results.rating_rows()["rating"].tolist() == ["A program", "A clerk", "A program"]
    assert results.every_answer()["answer"].tolist() == ["A program", "A clerk", "A program"]
    as_study(results, "Mine").save(tmp_path / "room.fairdash")
    ratings = read_study(tmp_path / "room.fairdash").ratings
    assert (ratings.kind, ratings.options) == ("choice", "option")
    assert ratings.design.varied == ["option", "scenario"]
    assert ratings.levels("option") == ["A clerk", "A program", "Neither"]
    assert ratings.values.tolist() == [0, 1, 0, 1, 0, 0, 0, 1, 0]


def test_a_study_with_one_choice_and_no_factor_makes_one_case():
    results = answered(choice("[Loans] A loan."), [[1]] * 9 + [[2]] * 6)
    ratings = results.ratings()
    design = ratings.design.within(["option"])
    study = Study(replace(ratings, frame=ratings.frame.drop(columns="scenario"), design=design))
    assert from_study.factor_choices(study) == ([], [])
    study, factor = from_study.as_one_scenario(study)
    cases = from_study.cases_of(study, [factor])
    baseline = from_study.baseline_of(study.ratings, [factor], cases)
    assert [row.estimate for row in baseline.rows] == pytest.approx([0.6, 0.4, 0])


def test_a_room_says_why_it_cannot_ask_a_composite_or_a_conjoint():
    scores, choices = rehearsal(slider(TWO)).ratings(), rehearsal(choice(TWO)).ratings()
    assert from_study.why_not_asked(scores) == from_study.why_not_asked(choices) == ""
    composite = Composite(pd.DataFrame({"a": [1.0], "b": [2.0]}))
    assert "mean of 2 items" in from_study.why_not_asked(replace(scores, composite=composite))
    assert "between profiles" in from_study.why_not_asked(replace(choices, options=""))
    assert "filter" in from_study.why_not_asked(choices.where(option="Neither"))


def test_a_room_from_before_sliders_keeps_its_baseline_and_its_steps():
    programme: Programme = rankings("8")
    stored = json.loads(json.dumps(asdict(programme)).replace('"estimate":', '"share":'))
    del stored["questionnaire"]["kind"], stored["questionnaire"]["ends"]
    read = read_programme(stored)
    assert read.questionnaire.baseline == programme.questionnaire.baseline
    assert read.steps(3, 7) == programme.steps(3, 7) and read.choices("ranking") == list("123456")
