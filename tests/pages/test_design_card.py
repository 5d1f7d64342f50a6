"""The card on the Data page, on which an author states a design; and the same on the Study page."""

import json

import pytest

from tests.made_up import ROOT
from tests.pages.steps import add_file, figures, open_page, press, run, text, upload, working_copy
from tests.pages.test_data_page import can_accept, control, part, ratings

CASES = ROOT / "tests" / "cases"


def case(name, app=None):
    return add_file((CASES / name).read_bytes(), name.rpartition("/")[2], app)


def open_study(app):
    return working_copy(app).current.study


def test_one_click_states_the_proposed_design_for_every_page():
    app = case("design/latin-square.csv")
    assert "\n90 people each rated 12 vignettes, under 3 conditions\n" in text(app)
    assert not app.warning and not any(folded.proto.expanded for folded in app.expander)
    assert json.loads(app.session_state["reading"].saved)["sampled"] == ["vignette"]
    design = open_study(app := press(app, "Use these ratings")).ratings.design
    assert (design.varied, design.sampled, design.is_stated) == (["condition"], ["vignette"], True)
    assert "by condition;" in text(app)
    assert "12 vignettes are a sample" in text(open_page("Comparisons", app))


def test_a_column_moves_between_varied_and_sampled():
    app = case("design/four-vignettes.csv")
    run(control(app, "multiselect", "What was varied").select("vignette"))
    assert (ratings(app).design.varied, ratings(app).design.sampled) == (
        ["condition", "vignette"],
        [],
    )
    assert "by vignette and condition" in text(app)
    run(control(app, "multiselect", "What was sampled").select("vignette"))
    assert (ratings(app).design.varied, ratings(app).design.sampled) == (
        ["condition"],
        ["vignette"],
    )


def test_the_design_follows_a_renamed_factor():
    app = case("design/four-vignettes.csv")
    run(control(app, "multiselect", "What was sampled").unselect("vignette"))
    run(control(app, "text_input", "Call it").set_value("decider"))
    assert (ratings(app).design.varied, ratings(app).design.sampled) == (["decider"], [])


def test_picking_what_was_measured_leaves_the_other_answers_out_of_the_design():
    app = case("design/outcome-as-factor.csv")
    assert "not sure of 3 columns" in app.warning[0].value
    run(control(app, "selectbox", "What was measured").select_index(1))
    assert (ratings(app).measure, ratings(app).design.varied) == ("believable", ["Case", "Group"])
    run(control(app, "multiselect", "What was varied").select("sure_of_self"))
    assert ratings(app).design.varied == ["Case", "Group", "sure_of_self"]


def test_who_answered_is_asked_when_ids_repeat_among_people():
    rows = "".join(f"{at % 6},{at % 5 + 1},{(at + 2) % 5 + 1}\n" for at in range(30))
    app = add_file(f"id,fair_bail,fair_pay\n{rows}".encode())
    assert "Does “id” say who answered?" in text(app)
    run(control(app, "selectbox", "Who answered").select_index(0))
    assert ratings(app).participants == 30 and not app.warning


def test_the_ends_of_a_scale_are_asked_for():
    app = case("design/top-unused.csv")
    assert "Did the scale run from 1 to 6?" in text(app)
    run(control(app, "number_input", "Highest point").set_value(7))
    assert not app.warning and "5 or higher" in text(app)
    assert (ratings(app).frame["rating"] >= 5).mean() == 0.225


def test_blocks_are_named_once_for_every_measure():
    app = case("design/blocks-with-two-measures.csv")
    assert "Give each a name" in text(app)
    run(control(app, "text_input", "Name for Condition 1").set_value("a person"))
    run(control(app, "text_input", "Name for Condition 2").set_value("a program"))
    assert ratings(app).measuring("trust").levels("condition") == ["a person", "a program"]


def test_impossible_ages_are_shown_and_can_be_kept():
    app = case("design/impossible-ages.csv")
    menu = control(app, "multiselect", "Are these real values of “age”?")
    assert menu.value == ["-99", "1987"] and "1987" not in ratings(app).levels("age")
    run(menu.unselect("1987"))
    assert ("1987" in ratings(app).levels("age"), "-99" in ratings(app).levels("age")) == (
        True,
        False,
    )


def test_a_check_is_offered_with_each_conditions_answer():
    app = part(case("design/check-by-arm.csv"), "Leave out")
    run(control(app, "checkbox", "their condition's answer").check())
    assert ratings(app).participants == 51
    run(control(app, "toggle", "differs by condition").set_value(False))
    assert "would leave out 83%" in text(app) and not can_accept(app)


def test_a_key_that_is_added_later_is_joined_and_rows_are_reversed_by_it():
    app = case("design/flip-by-version-key.csv", case("design/flip-by-version.csv"))
    assert "240 of 240 rows found a match" in text(app)
    run(control(part(app, "Scale"), "selectbox", "By the column").set_value("frame"))
    run(control(app, "multiselect", "run the other way where").select("loses help"))
    means = ratings(app).frame.groupby("applicant")["rating"].mean()
    assert means.round(3).tolist() == [3.608, 2.433]


def test_the_columns_of_a_join_are_asked_for():
    app = add_file(
        b"form,frame\n1,a\n2,b\n3,a\n4,b\n", "key.csv", case("design/flip-by-version.csv")
    )
    control(app, "selectbox", "In the ratings").set_value("version")
    run(control(app, "selectbox", "In the second table").set_value("form"))
    assert ratings(press(app, "Join them")).levels("frame") == ["a", "b"]


def test_accented_words_stand_beside_the_menu_of_encodings():
    app = case("design/pounds-cp1252.csv")
    assert "“£30,000+”" in control(app, "selectbox", "spelt right").label.replace("\\", "")
    run(control(app, "selectbox", "spelt right").set_value("cp1251"))
    assert "Ј30,000+" in ratings(app).levels("income")  # noqa: RUF001
    assert not any("spelt right" in menu.label for menu in case("design/weights.csv").selectbox)


def test_two_coders_over_three_scenarios_have_one_kappa():
    assert "of 120; Cohen's kappa" in text(case("design/coders-per-scenario.csv"))


@pytest.fixture
def first_wave():
    return upload((CASES / "waves" / "first.csv").read_bytes(), "first.csv")


def test_another_survey_with_the_same_codes_starts_afresh(first_wave):
    app = case("waves/another-survey.csv", first_wave)
    assert ratings(app).levels(ratings(app).design.varied[0])[:2] == ["Exam grading", "Parole"]
    assert "Read with the settings" not in text(app)


@pytest.mark.parametrize(
    ("name", "button", "first", "count"),
    [
        ("rows-retyped.csv", "Go by this file", "Medical triage", 4),
        ("rows-retyped.csv", "keep the saved names", "Bail", 4),
        ("row-added.csv", "Read the new questions", "Bail", 5),
        ("row-added.csv", "Leave them out", "Bail", 4),
    ],
)
def test_changed_questions_are_put_to_the_author(first_wave, name, button, first, count):
    app = case(f"waves/{name}", first_wave)
    assert not can_accept(app)
    levels = ratings(press(app, button)).levels("decision")
    assert (levels[0], len(levels), can_accept(app)) == (first, count, True)


def test_a_study_saved_without_a_design_asks_for_one_when_it_is_edited():
    app = add_file((ROOT / "tests" / "stored" / "study-1.fairdash").read_bytes(), "old.fairdash")
    claims = [finding.claim for finding in open_study(app).findings]
    app = open_page("Study", app)
    assert "does not state its design yet" in text(app)
    control(app, "multiselect", "What was varied").set_value(["condition", "item"])
    study = open_study(app := press(app, "State the design"))
    assert (study.ratings.design.varied, study.ratings.design.is_stated) == (
        ["condition", "item"],
        True,
    )
    assert (len(study.findings), study.findings[1].claim) == (len(claims), "My own words")
    assert "does not state its design yet" not in text(app)
    assert figures(open_page("Preferences", app))


def test_a_scale_is_confirmed_changed_and_kept_beside_a_slider_and_a_choice():
    app = case("measures/loans.csv")
    assert ratings(app).composite.reversed == {"This model is biased"}
    run(control(app, "multiselect", "Its items").unselect((11, 16, 21)))
    run(control(app, "text_input", "Name of the scale").set_value("justice"))
    assert len(ratings(app).composite.items) == 3
    assert ratings(app).composite.reversed == {"This model is biased"}
    for index, kind in ((1, "continuous"), (2, "choice")):
        run(control(app, "selectbox", "What was measured").select_index(index))
        assert ratings(app).kind == kind
    held = open_study(press(app, "Use these ratings")).ratings
    assert held.design.varied == ["option", "condition"]
    assert held.measuring("justice").design.varied == ["model", "condition"]
