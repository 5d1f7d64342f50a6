import pytest

from fairdash.classification import Elicitation
from tests.pages.steps import figures, open_page, origins, press, run, small_tables, text
from tests.unit.test_quiz_results import RELEASED


def test_a_whole_quiz_hides_beliefs_until_the_end():
    app = press(open_page("Quiz"), "Start")
    for _ in range(20):
        assert not figures(app)
        assert "Equal" not in text(app)
        app = press(app, "Algorithm B")
    expected = Elicitation(
        int(app.session_state["address"].settings["seed"][0]), "B" * 20
    ).posterior
    assert [trace.y[-1] for trace in figures(app)[0].data] == list(expected.values())
    assert "The answers that mattered most" in text(app)


def test_undo_and_explanations():
    app = open_page("Quiz", seed="1", answers="AB", explain="text")
    app.text_input[0].set_value("only women")
    app = press(press(run(app), "Algorithm A"), "Undo")
    assert app.text_input[0].value == "only women"
    app = open_page("Quiz", seed="1", explain="choice", attribute="race", metric="FNP")
    assert list(small_tables(app)[0].columns) == ["Share", "White people", "Black people"]
    settings = press(app, "Algorithm A").session_state["address"].settings
    assert settings["why1"] == ["By race: missed, of the true cases"]


def test_one_answer_is_no_match():
    assert "No single notion" in text(open_page("Quiz", seed="1", answers="A", done="true"))


def test_a_mangled_quiz_link_starts_afresh_with_a_notice():
    assert "does not apply" in text(open_page("Quiz", seed="1", answers="AXB"))


def test_the_study_view_is_published_numbers_only():
    app = open_page("Notions")
    assert origins(app) == ["Published"] * 7


def test_the_playground_shows_undefined_rates():
    app = open_page("Notions", view="playground", truth="1" * 10, a="0" * 10, b="1" * 10)
    assert small_tables(app)[0].loc[2, "White men"] == "A:\u00a0undefined\nB:\u00a00%"
    assert "Every notion calls it a tie" in text(app)


def test_the_simulation_waits_to_be_asked():
    app = open_page("Notions", view="simulation", runs="200")
    assert not figures(app)
    assert origins(press(app, "Run the simulation")) == ["Simulated"] * 2


@pytest.mark.parametrize(("flu", "verdict"), [("3", "as they did"), ("2", "same"), ("1", "unlike")])
def test_the_conclusion_comes_after_the_choice(flu, verdict):
    app = open_page("Notions", view="stakes", flu=flu)
    assert "never released" not in text(app)
    shown = text(press(app, "Algorithm 2"))
    assert "never released" in shown
    assert verdict in shown


def test_loaded_results_can_be_searched():
    app = open_page("Notions", view="results")
    app.file_uploader[0].set_value(
        [("r.csv", RELEASED.format("(1, 0, 0, 0)").encode(), "text/csv")]
    )
    assert "1 of 2 participants fit" in text(run(app))
    app.text_input[0].set_value("(WHY")
    assert run(app).dataframe[0].value.empty
    app.text_input[0].set_value("WHY")
    assert list(run(app).dataframe[0].value["notion"]) == ["DP"]
