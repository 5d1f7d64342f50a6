"""The Plan page."""

import pytest

from tests.pages.steps import figures, open_page, press, text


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
