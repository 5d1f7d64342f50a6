"""The importer reads scales, sliders and choices. The right answers come with the cases."""

import numpy as np
import pandas as pd
import pytest

from fairdash import InputError, read_ratings
from fairdash.importing.building.tidying import tidy_table
from fairdash.importing.design.design_proposal import with_design
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "measures"


def means(ratings, factor):
    return ratings.frame.assign(value=ratings.values).groupby(factor)["value"].mean().to_dict()


def slider(answers, **settings):
    table = pd.DataFrame({"id": range(len(answers)), "rating": answers})
    return read_ratings(table, **settings)


@pytest.mark.parametrize("settings", [None, ROOT / "tests/stored/import-settings-3-kinds.json"])
def test_a_scale_a_slider_and_a_choice_in_one_export(settings):
    ratings = read_ratings(CASES / "loans.csv", settings=settings)
    expected = {"Merit": 5.290, "Parity": 4.018, "EqOpp": 4.735}
    assert means(ratings, "model") == pytest.approx(expected, abs=6e-4)
    trust, choice = ratings.measuring("trust"), ratings.measuring("choice")
    expected = {"Merit": 67.80, "Parity": 49.08, "EqOpp": 58.66}
    assert means(trust, "model") == pytest.approx(expected, abs=6e-3)
    assert (ratings.ends, trust.ends) == ((1, 7), (0, 100))
    assert means(choice, "option") == {"Model A": 153 / 200, "Model B": 47 / 200}
    assert ratings.measuring("This model is biased (reversed in fairness)").values.mean() < 4
    stated = with_design(choice, ["condition"], [])
    assert stated.design.varied == ["option", "condition"]
    assert stated.measuring("trust").design.varied == ["model", "condition"]
    again = read_ratings(tidy_table(choice), kind="choice", options="option")
    assert (again.options, list(again.values)) == ("option", list(choice.values))


@pytest.mark.parametrize(
    ("file", "factor", "expected"),
    [
        ("continuous.csv", "decider", {"person": 0.641, "program": 0.504}),
        ("labelled-ends.csv", "scenario", {"loans": 60.333, "bail": 47.833}),
        ("scale-score.csv", "condition", {"balanced": 1.176, "boosted": -0.039, "plain": -0.235}),
        ("conjoint.csv", "audit", {"none": 0.347, "yearly": 0.627}),
        ("json-in-cells.csv", "decider", {"person": 3.4, "program": 3.25}),
    ],
)
def test_each_kind_is_read_with_no_settings(file, factor, expected):
    ratings = read_ratings(CASES / file)
    assert means(ratings, factor) == pytest.approx(expected, abs=6e-4)
    assert factor in ratings.design.varied and "question_index" not in ratings.design.varied


def test_a_scales_items_are_not_pooled_without_a_word():
    items = [f"Merit_fair_{number}" for number in range(1, 5)]
    notes = read_ratings(CASES / "loans.csv", items=items).notes
    assert any("“This model is biased” is reversed" in note for note in notes)


def test_a_score_needs_more_than_half_of_its_items():
    table = pd.DataFrame({"id": [1, 2, 3], "a": [1, 2, 5], "b": [2, None, None], "c": [3, 1, None]})
    ratings = read_ratings(table, composites={"x": ["a", "b", "c"]}, reverse=["c"], scale=[1, 5])
    assert list(ratings.values) == [2, 3.5]


@pytest.mark.parametrize("seed", range(3))
def test_amounts_survive_decimal_commas_and_missing_codes(seed):
    numbers = np.random.default_rng(seed).uniform(20, 400, 40).round(2)
    ratings = slider([*(f"{number} €".replace(".", ",") for number in numbers), "-99", "9999"])
    assert list(ratings.values) == list(numbers) and ratings.ends is None


def test_a_whole_slider_is_continuous_unless_its_points_are_listed():
    answers = list(range(0, 101, 3))
    assert slider(answers).ends == (0, 100)
    assert (
        slider(answers, kind="ordinal").kind == slider(answers, scale=range(101)).kind == "ordinal"
    )


def test_separate_yes_or_no_answers_are_no_conjoint():
    table = pd.read_csv(CASES / "conjoint.csv")
    table["answer"] = np.random.default_rng(0).integers(2, size=len(table))
    with pytest.raises(InputError, match="not a choice among rows"):
        read_ratings(table, rating="answer", kind="choice")


def test_real_scales_sliders_and_choices(public_data):
    playlist = public_data / "surveys" / "playlist-scales.csv"
    with pytest.raises(InputError, match="--composite PQ=PQ01"):
        read_ratings(playlist)
    items = [f"PQ0{number}" for number in range(1, 8)]
    quality = read_ratings(playlist, composites={"quality": items}, reverse=items[4:])
    expected = {"base": 0.912, "cp": 0.840, "fair": 0.937}
    assert means(quality, "condition") == pytest.approx(expected, abs=6e-4)
    assert quality.design.varied == ["condition"]
    advice = read_ratings(public_data / "surveys" / "advice-trust.csv", rating="judgement_post")
    assert (len(advice), advice.ends) == (14_046, (0, 1))
    conjoint = read_ratings(public_data / "choices" / "immigration.csv")
    assert (conjoint.kind, conjoint.participants, len(conjoint.design.varied)) == (
        "choice",
        1396,
        9,
    )
    assert "None" in conjoint.levels("JobExperience")


def test_a_spreadsheets_error_is_not_read_as_zero():
    with pytest.raises(InputError, match="#DIV/0!"):
        slider([*np.linspace(0.1, 0.9, 20), "#DIV/0!"])
