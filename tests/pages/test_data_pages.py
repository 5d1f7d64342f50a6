"""The Data and Plan pages."""

import pytest

from tests.exports import PLATFORMS, as_csv
from tests.made_up import ROOT
from tests.pages.steps import figures, open_page, press, run, small_tables, text, upload

QUALTRICS = PLATFORMS["qualtrics"][0]


def control(app, kind, label):
    return next(widget for widget in app.get(kind) if widget.label.startswith(label))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_export_needs_no_clicks(platform):
    app = upload(PLATFORMS[platform][0])
    assert not app.error
    assert len(figures(open_page("Preferences", app))[0].data[1].text) == 2


def test_nothing_personal_is_shown():
    app = upload(QUALTRICS)
    shown = text(app) + "".join(table.value.to_csv() for table in app.dataframe)
    assert "Reason 2" in shown
    assert not any(secret in shown for secret in ("R_", "192.0.2", "example.com"))


def test_corrections_show_at_once_and_outlast_a_page_change():
    app = upload(QUALTRICS)
    assert "10 ratings from 5 participants" in text(app)
    control(app, "checkbox", "Unfinished").check()
    control(app, "text_input", "Name the factors").set_value("topic")
    app = open_page("Data", open_page("Preferences", run(app)))
    assert "8 ratings from 4 participants" in text(app)
    assert ["topic", "2"] in small_tables(app)[0][["Factor", "Levels"]].values.tolist()


def test_an_unknown_order_is_asked_for():
    app = upload(b"id,rating\n1,warm\n2,cold\n3,hot\n")
    assert "cannot be told" in app.warning[0].value
    assert "Simulated: sample" in text(app)
    control(app, "multiselect", "Scale").set_value(["cold", "warm", "hot"])
    assert list(run(app).dataframe[0].value["rating"]) == ["2", "1", "3"]


def test_saved_settings_beside_the_export():
    saved = (ROOT / "tests" / "stored" / "import-settings-1.json").read_bytes()
    app = upload(saved, "s.json", upload(b"[]", "bad.json", upload(QUALTRICS)))
    assert "6 ratings from 3 participants" in text(run(app))
    assert ["topic", "2"] in small_tables(app)[0][["Factor", "Levels"]].values.tolist()


def test_comments_and_coders():
    rows = [
        [1, 1, "far too harsh", "a", "a"],
        [2, 5, "seems fine", "b", "b"],
        [3, 4, "harsh but ok", "a", "b"],
    ]
    app = upload(as_csv([["participant", "rating", "comment", "one", "two"], *rows]))
    control(app, "text_input", "Search").set_value("HARSH")
    control(app, "multiselect", "Two coders").set_value([3, 4])
    shown = text(run(app))
    assert "2 of 3 comments" in shown
    assert "kappa is 0.40" in shown


def test_the_plan_opens_on_the_formula():
    assert "80% power takes 36 participants" in text(open_page("Plan"))


@pytest.mark.parametrize(
    "settings",
    [{"view": "stated", "odds": "1"}, {"view": "fitted", "target": "contrast", "size": "0"}],
)
@pytest.mark.slow
def test_simulating_on_demand(settings):
    app = open_page("Plan", most="24", runs="100", **settings)
    assert not figures(app)
    app = press(app, "Simulate")
    assert "raise a false alarm" in text(app)
    assert "Simulated: 100 studies of each size" in text(app)


def test_a_small_effect_size_is_shown_as_given():
    box = open_page("Plan", f2="0.004").number_input[0]
    assert box.proto.format % box.value == "0.004"
