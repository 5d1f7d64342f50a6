"""Your models: from a file of predictions to a room that is asked about them."""

import pandas as pd
import pytest

from fairdash.auditing import reading
from fairdash.rooms.store import RoomStore
from tests.pages.steps import add_file, charts, open_page, origins, press, run, text
from tests.unit.test_audit import MODELS, THREE_MODELS

WORDS = ["applicants", "repaid", "did not repay", "were approved", "were refused"]


@pytest.fixture(autouse=True)
def database(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", url := f"sqlite:///{tmp_path}/rooms.db")
    return url


def confirming():
    app = open_page("Playground", source="models", predictions="file")
    app.file_uploader[0].set_value([("models.csv", THREE_MODELS.read_bytes(), "text/csv")])
    app = run(app)
    for box, words in zip(app.text_input, WORDS, strict=True):
        box.set_value(words)
    return run(app)


def confirmed():
    app = confirming()
    app.radio[-1].set_value(True)
    return press(run(app), "Show who each model")


def test_the_example_is_labelled_simulated_and_says_that_the_notions_conflict():
    app = open_page("Playground", source="models")
    assert origins(app) == ["Simulated", "Simulated"]
    assert "no model can meet all six notions at once" in text(app)


def test_nothing_is_shown_until_the_author_says_whether_a_yes_helps():
    app = press(confirming(), "Show who each model")
    assert "helps the person or harms them" in text(app)
    assert not charts(app)


def test_a_moved_threshold_changes_the_headline_without_reading_the_rows(monkeypatch):
    app = confirmed()
    monkeypatch.setattr(reading, "_rows_of", None)
    frame = pd.read_csv(THREE_MODELS).query("repaid == 1")
    # At 0.5 the gap is 6 points, with a standard error of 3. At 0.6 it is 12, with one of 4.
    for position, doubt in ((50, ", a gap that could be chance"), (60, "")):
        app.select_slider[0].set_value(position)
        app = run(app)
        refused = (frame[MODELS[0]] < position / 100).groupby(frame["group"]).mean()
        assert charts(app)[0]["title"] == (
            f"Of 100 {refused.idxmax()} applicants who repaid, {100 * refused.max():.0f} were "
            f"refused; of 100 {refused.idxmin()} applicants, {100 * refused.min():.0f}{doubt}"
        )
    assert app.session_state["address"].settings["thresholds"] == ["0.6", "0.5", "0.5"]


def test_a_room_gets_the_words_and_the_models_and_nothing_else(database):
    app = open_page("Workshop", press(confirmed(), "Ask a room"), models="true")
    assert "Write the story" in text(app)
    app.text_area[0].set_value("We must choose a model for small loans.")
    app = press(run(app), "Create the room")
    [key] = app.session_state["new keys rooms"]
    programme = RoomStore(database).room_with_key(key).programme
    assert programme.activities == ["quiz", "models"]
    assert (programme.quiz_method, programme.words.given_no) == ("short", "were refused")
    assert sorted(each.model for each in programme.decision.candidates) == sorted(MODELS)


def test_the_data_page_points_predictions_here_and_can_be_overruled():
    app = add_file(THREE_MODELS.read_bytes(), "models.csv")
    assert "like a model's predictions" in text(app)
    assert "like a model's predictions" not in text(press(app, "It is a survey"))
    app = press(add_file(THREE_MODELS.read_bytes(), "models.csv"), "Open it under Your models")
    assert "models.csv: 2,000 rows" in text(app)
    assert app.multiselect[1].value == MODELS
