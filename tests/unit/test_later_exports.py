"""Saved settings meet a later export, which may ask other questions or repeat earlier people."""

import json

import pandas as pd
import pytest

from fairdash import InputError, read_ratings
from fairdash.findings.joining import joined
from fairdash.importing.building.tidying import build_ratings
from fairdash.importing.files.loading import Hints, load_table
from fairdash.importing.proposal import plan_import
from fairdash.importing.settings import question_matching
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.saving import settings_to_save
from tests.exports import reading_of
from tests.made_up import ROOT

WAVES = ROOT / "tests" / "cases" / "waves"
FIRST = ["Bail", "Hiring", "Loans", "Medical triage"]


@pytest.fixture(params=["without the questions' texts", "with them"])
def saved(request, write):
    if request.param != "with them":
        return WAVES / "first-settings.json"
    reading = reading_of(WAVES / "first.csv")
    return write(settings_to_save(reading, build_ratings(reading)).to_json(), "settings.json")


def settled(name, saved, choice):
    table = load_table(WAVES / name, Hints())
    settings = choice(table, ImportSettings.from_json(saved.read_bytes()))
    assert question_matching.changes(table, settings) == []
    return build_ratings(plan_import(table, settings))


def levels_by_column(imported):
    columns = [imported.table.names[at] for at in imported.positions]
    return dict(zip(columns, imported.ratings.frame["decision"], strict=True))


@pytest.mark.parametrize("name", ["first.csv", "later-export.csv"])
def test_the_same_questions_are_read_without_asking(name, saved):
    assert read_ratings(WAVES / name, settings=saved).levels("decision") == FIRST


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("another-survey.csv", "“Q1_1” was “Bail”, and is now “Exam grading”"),
        ("rows-retyped.csv", "“Q1_1” was “Bail”, and is now “Medical triage”"),
        ("row-added.csv", "“Q1_5” is new: “Policing”"),
    ],
)
def test_other_questions_are_asked_about(name, said, saved):
    with pytest.raises(InputError, match=said):
        read_ratings(WAVES / name, settings=saved)


@pytest.mark.parametrize("name", ["another-survey.csv", "rows-retyped.csv", "row-added.csv"])
def test_going_by_the_file_names_each_column_from_its_question(name, saved):
    texts = pd.read_csv(WAVES / name, nrows=1).filter(like="Q1_").iloc[0]
    imported = settled(name, saved, question_matching.follow_the_file)
    assert levels_by_column(imported) == {c: text.rpartition(" - ")[2] for c, text in texts.items()}


@pytest.mark.parametrize("name", ["rows-retyped.csv", "row-added.csv"])
def test_the_author_may_keep_the_saved_names(name, saved):
    imported = settled(name, saved, question_matching.keep_the_settings)
    assert list(levels_by_column(imported).values()) == FIRST


def test_the_third_version_of_settings_is_still_read():
    stored = ROOT / "tests" / "stored" / "import-settings-3.json"
    ratings = read_ratings(WAVES / "later-export.csv", settings=stored)
    assert (ratings.design.varied, ratings.design.is_stated) == (["decision"], True)
    again = ImportSettings.from_json(stored.read_bytes()).to_json()
    assert json.loads(again) == json.loads(stored.read_text())


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_exports_count_nobody_twice(order):
    alone = read_ratings(WAVES / "later-export.csv")
    both = read_ratings([WAVES / "first.csv", WAVES / "later-export.csv"][::order])
    assert (both.participants, both.factors) == (alone.participants, alone.factors)
    assert both.frame["rating"].value_counts().equals(alone.frame["rating"].value_counts())
    assert "also in a later file 60" in " ".join(both.notes)
    with pytest.raises(InputError, match="count them twice"):
        joined(read_ratings(WAVES / "first.csv"), alone, same_people=False)


def test_exports_without_ids_overlap_by_their_times_or_as_a_whole():
    rows = pd.read_csv(ROOT / "tests" / "cases" / "design" / "forms-repeated-titles.csv").iloc[
        :, :2
    ]
    assert len(read_ratings([rows[:25], rows[20:]])) == len(read_ratings(rows))
    long = pd.read_csv(ROOT / "tests" / "cases" / "design" / "top-unused.csv")
    assert read_ratings([long[:40], long]).participants == 40


def test_a_file_for_each_condition_is_no_overlap_for_a_few_equal_rows():
    first = pd.read_csv(ROOT / "tests" / "cases" / "design" / "top-unused.csv")
    second = first.assign(rating=first["rating"].to_numpy()[::-1])
    assert (first == second).all(axis=1).any()
    assert read_ratings([first, second]).participants == 80


def test_long_exports_that_share_a_few_people_overlap():
    long = pd.read_csv(ROOT / "tests" / "cases" / "design" / "four-vignettes.csv")
    ratings = read_ratings([long[:256], long[240:]])
    assert (ratings.participants, len(ratings)) == (60, 480)


def test_a_platform_id_in_two_files_is_one_person():
    first = pd.read_csv(ROOT / "tests" / "cases" / "design" / "top-unused.csv")
    first["participant"] = [f"{int(id[1:]) + 10**20:024x}" for id in first["participant"]]
    second = first.assign(rating=first["rating"].to_numpy()[::-1])
    assert read_ratings([first, second]).participants == 40
    assert read_ratings([first, second], same_people=False).participants == 80
