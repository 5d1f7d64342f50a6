import threading

import numpy as np
import pytest

from fairdash.classification import Elicitation
from fairdash.classification.checking import with_further
from fairdash.classification.notions import group_rates
from fairdash.classification.results import quiz_table
from fairdash.origin import Origin
from fairdash.tables.export import to_csv
from fairdash.ui.notions import simulation
from fairdash.ui.session import results
from fairdash.wording.quiz import ANSWER_LABELS
from tests.pages.steps import figures, open_page, origins, press, run, small_tables, text
from tests.unit.test_quiz_results import RELEASED
from tests.unit.test_short_quiz import MISSES, followed


def test_a_whole_quiz_hides_beliefs_until_the_end():
    app = press(open_page("Quiz", method="paper"), "Start")
    for _ in range(20):
        assert not figures(app)
        assert "Equal" not in text(app)
        app = press(app, "Algorithm B")
    expected = Elicitation(
        int(app.session_state["address"].settings["seed"][0]), "B" * 20
    ).posterior
    assert [trace.y[-1] for trace in figures(app)[2].data] == list(expected.values())
    assert "The answers that mattered most" in text(app)


def test_the_default_quiz_is_short_allows_a_tie_and_agrees_with_its_heading():
    app = press(open_page("Quiz"), "Start")
    quiz = followed(MISSES, int(app.session_state["address"].settings["seed"][0]))
    for answer in quiz.answers:
        app = press(app, ANSWER_LABELS[answer])
    page = text(app)
    assert "Your notion: equal misses" in page
    assert "how often defendants who offended again were not flagged" in page
    assert "Equal misses makes the same choice as you" in page
    assert "study's method" not in page
    assert all(f"{name}: groups should match" in page for name in ("false comfort", "flagging"))
    app = open_page("Quiz", method="short", seed="1", answers="")
    assert press(app, "About the same").session_state["address"].settings["answers"] == ["S"]


@pytest.mark.parametrize("method", ["short", "paper"])
def test_a_reason_does_not_pass_to_another_question(method):
    reasons = {"why1": "first", "why2": "second", "why3": "third"}
    app = open_page("Quiz", method=method, seed="1", answers="AAA", explain="text", **reasons)
    app = press(press(app, "Undo"), "Undo")
    assert app.text_input[0].value == "second"
    app = press(app, "Algorithm B")
    assert app.text_input[0].value == ""
    assert "why3" not in app.session_state["address"].settings


def test_undo_and_explanations():
    app = open_page("Quiz", seed="1", answers="AB", explain="text")
    app.text_input[0].set_value("only women")
    app = press(press(run(app), "Algorithm A"), "Undo")
    assert app.text_input[0].value == "only women"
    app = open_page("Quiz", seed="1", explain="choice", attribute="race", metric="FNP")
    assert list(small_tables(app)[0].columns) == ["Share", "White people", "Black people"]
    settings = press(app, "Algorithm A").session_state["address"].settings
    assert settings["why1"] == ["By race: missed, of the true cases"]


def test_undo_keeps_a_picked_explanation():
    app = open_page("Quiz", seed="1", explain="choice", attribute="race", metric="FNP")
    app = press(press(app, "Algorithm A"), "Undo")
    assert [box.value for box in app.selectbox] == ["race", "FNP"]
    settings = press(app, "Algorithm B").session_state["address"].settings
    assert settings["why1"] == ["By race: missed, of the true cases"]


def test_a_quiz_can_be_left_and_resumed():
    app = press(open_page("Quiz", seed="1", answers="ABA"), "Finish now")
    assert "Question 4 of 20" in press(app, "Go on with question 4").get("progress")[0].proto.text
    for page in ("Notions", "Quiz"):
        link = open_page(page, app).main.get("page_link")[0].proto
        assert (link.label, link.query_string) == (
            "Resume your quiz, at question 4",
            "seed=1&answers=ABA",
        )


def test_a_plain_gap_in_misses_is_told_from_equal_accuracy_by_further_questions():
    sides = "BABBAABBABABAAABAAAB"
    app = open_page("Quiz", seed="7", answers=sides)
    assert app.header[0].value == "Your answers fit both equal misses and equal accuracy"
    assert "99% sure" not in text(app)
    app, further = press(app, "Answer 5 more questions"), ""
    for _ in range(5):
        question = with_further(7, sides, further)[1]
        a, b = np.nanstd(group_rates("FNP", question.truth, [question.a, question.b]), axis=1)
        further += "A" if a > b else "B"
        app = press(app, f"Algorithm {further[-1]}")
    assert app.header[0].value == "Your notion: equal misses"
    reloaded = open_page("Quiz", **app.session_state["address"].settings)
    assert text(reloaded) == text(app)
    assert "Question 25 of 25" in press(reloaded, "Undo the last").get("progress")[0].proto.text


def test_a_second_batch_of_results_joins_the_first():
    app = None
    for seeds, expected in (([1, 2], 2), ([2, 3], 3)):
        app = open_page("Notions", app and open_page("Quiz", app), view="results")
        tables = (quiz_table(Elicitation(seed, "AB" * 10), "crime", [""] * 20) for seed in seeds)
        files = [("quiz.csv", to_csv(t, Origin("Observed", "quiz")), "text/csv") for t in tables]
        app.file_uploader[0].set_value(files)
        assert f"of {expected} participants" in text(run(app))
    assert not figures(press(app, "Remove the files"))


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


def test_the_simulation_can_be_stopped(monkeypatch):
    begun, ended = threading.Event(), threading.Event()

    def endless(runs, progress):
        try:
            while not ended.wait(0.01):
                progress(0.25)
                begun.set()
        finally:
            ended.set()

    monkeypatch.setattr(simulation, "simulate", endless)
    monkeypatch.setattr(results, "PATIENCE", 0.3)
    app = open_page("Notions", view="simulation", runs="3000")
    start = next(button for button in app.button if button.label == "Run the simulation")
    app = start.click().run()  # `press` would wait it out
    assert begun.wait(30)
    assert "25% done" in text(app.run())
    app = press(app, "Stop")
    assert ended.wait(30)
    assert "Stopped. Fewer people would be quicker." in text(app)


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
    assert "1 of 2 participants fits equal flagging, and as many fit equal acc" in text(run(app))
    app.text_input[0].set_value("(WHY")
    assert run(app).dataframe[0].value.empty
    app.text_input[0].set_value("WHY")
    assert list(run(app).dataframe[0].value["notion"]) == ["equal flagging"]
