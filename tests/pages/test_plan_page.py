"""The Plan page."""

import numpy as np
import pandas as pd
import pytest

from tests.made_up import CASES
from tests.pages.steps import figures, open_page, press, text, upload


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


def test_a_plan_says_when_it_leaves_out_something_that_was_varied():
    note = "The study also varied “advantage”"
    assert note in text(open_page("Plan", view="fitted", factors="scenario"))
    assert "also varied" not in text(open_page("Plan", view="fitted"))


@pytest.mark.slow
def test_a_stated_effect_can_be_a_standardised_difference():
    settings = {"view": "stated", "answer": "continuous", "d": "1.2", "most": "20", "runs": "100"}
    app = open_page("Plan", **settings)
    labels = [box.label for box in app.number_input]
    assert "Standardised difference, d" in labels
    assert not {"Odds ratio", "Points on the scale"} & set(labels)
    # The t test's power with ten people in each condition is 72%.
    curve = next(trace for trace in figures(press(app, "Simulate"))[0].data if trace.error_y.array)
    assert (curve.x[-1], curve.y[-1]) == (20, pytest.approx(0.72, abs=0.1))


def test_a_slider_of_four_factors_is_simulated_from_three():
    person, *levels = np.indices((12, 2, 2, 2, 2)).reshape(5, -1)
    rng = np.random.default_rng(0)
    names = ["decider", "stakes", "appeal", "audit"]
    frame = pd.DataFrame(dict(zip(names, np.take(["this", "that"], levels), strict=True)))
    frame["participant"] = person
    frame["rating"] = rng.normal(rng.normal(50, 10, 12)[person], 10).round(1)
    app = open_page("Plan", upload(frame.to_csv(index=False).encode()), view="fitted")
    assert "at most three factors. This one uses “decider”" in text(app)
    assert "as in these ratings, people differ in how high they rate" in text(app)
    assert "Simulate" in [button.label for button in app.button]


def test_a_choice_is_told_what_plan_can_do():
    app = upload((CASES.parent / "measures" / "conjoint.csv").read_bytes())
    assert "This measure is a choice" in text(open_page("Plan", app, view="fitted"))
