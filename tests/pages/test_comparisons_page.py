"""The model on Comparisons and Plan, for an author's own study."""

import threading

import pandas as pd
import pytest

from benchmarks.studies import vignettes
from fairdash import progress
from fairdash.stats.ordinal import optimizer
from fairdash.ui.session import results
from tests.made_up import BALANCED, REFERENCE
from tests.pages.steps import charts, open_page, press, run, text, upload

EVERYTHING = (REFERENCE / "mixed" / "everything.csv").read_bytes()


def test_it_opens_on_one_chart_from_the_designs_model():
    app = open_page("Comparisons", upload(EVERYTHING))
    assert [chart["title"][:19] for chart in charts(app)] == ["No clear difference"]
    assert "Each person rated 6 vignettes under each “decider”" in text(app)
    assert (len(app.dataframe), len(app.warning)) == (0, 0)


def test_the_terms_change_without_a_formula_and_travel_in_the_link():
    app = open_page("Comparisons", upload(EVERYTHING), model="own")
    next(box for box in app.checkbox if "vignettes differ" in box.label).uncheck()
    app = run(app)
    assert "“human” is rated above “algorithm”" in text(app)
    assert "The design also calls for letting the vignettes differ" in text(app)
    assert app.query_params["random"] == ["1 | participant", "1 + decider | participant"]


def test_a_slope_by_level_is_answered_in_view():
    app = open_page("Comparisons", upload(EVERYTHING), covariates="distance:decider")
    assert "distance × decider" in next(
        menu.options for menu in app.multiselect if menu.label == "Adjust for"
    )
    assert "the effect of “distance” changes with “decider”: the share" in text(app).lower()


@pytest.mark.parametrize(
    ("detail", "shown"),
    [
        ("curve.distance", "falls with “distance”"),
        ("people", "lean toward “human”, and the rest"),
        ("fit", "No clear sign of a poor fit"),
        ("odds", "No clear sign against proportional odds"),
        ("random", "How much people and items differ"),
        ("gaps", "in the expected share"),
    ],
)
def test_a_link_unfolds_its_detail(detail, shown):
    app = open_page("Comparisons", upload(EVERYTHING), covariates="distance", detail=detail)
    assert shown in text(app)
    assert "does not apply" not in text(app)


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({}, 91),
        ({"of": "scenario"}, 21),
        ({"of": "scenario", "within": "advantage"}, 42),
        ({"of": "scenario", "control": "Both Fair", "units": "odds"}, 6),
    ],
)
def test_families_on_the_sample(settings, rows):
    app = open_page("Comparisons", detail="contrasts", **settings)
    assert len(app.dataframe[0].value) == rows


def test_the_wilcoxon_tests_warn_of_sampled_items():
    app = open_page("Comparisons", upload(EVERYTHING), view="wilcoxon")
    assert "“algorithm” is rated below “human”" in text(app)
    assert "12 vignettes are a sample" in app.warning[0].value


def test_a_long_fit_shows_progress_and_stops(monkeypatch):
    app = open_page("Data", upload(BALANCED.read_bytes()))
    climb, held, ended = optimizer._climb, threading.Event(), threading.Event()

    def slowly(*arguments):
        try:
            while not held.wait(0.01):
                progress.report("step 7")
        finally:
            ended.set()
        return climb(*arguments)

    monkeypatch.setattr(optimizer, "_climb", slowly)
    monkeypatch.setattr(results, "PATIENCE", 0.3)
    app.switch_page("pages/Comparisons.py").run()
    assert "s so far" in text(app)
    app = press(app, "Stop")
    assert ended.wait(30)
    assert "Stopped." in text(app)
    held.set()
    assert charts(press(app, "Start again"))


@pytest.mark.slow
def test_the_plan_varies_items_with_the_designs_model():
    content = pd.DataFrame.to_csv(vignettes(0, 20, 3, item_sd=1.5), index=False).encode()
    settings = {"view": "fitted", "vary": "items", "items": "8", "most": "20", "runs": "100"}
    app = press(open_page("Plan", upload(content), **settings), "Simulate")
    assert "the vignettes differ in how high they are rated" in text(app)
    assert "8 vignettes" in charts(app)[0]["title"]
    assert "With 20 participants" in charts(app)[0]["subtitle"]


def test_a_long_table_comes_a_page_at_a_time():
    app = open_page("Comparisons", level="(each in turn)", tables="contrasts")
    assert len(app.dataframe[-1].value) == 12 * 91 and "Rows 1 to" not in text(app)
    pairs = 7 * 12 * (7 * 12 - 1) // 2
    settings = {"factors": ["scenario", "condition"], "of": "(every cell)", "detail": "contrasts"}
    app = open_page("Comparisons", **settings)
    assert len(app.dataframe[-1].value) == 2_000 and f"Rows 1 to 2,000 of {pairs:,}" in text(app)
