"""The heatmap, differences, all answers and rank tests, for each kind of answer."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scale_items import ScaleItems
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.ratings.design import Design
from fairdash.ratings.table import CHOICE_SCALE, Ratings
from fairdash.stats.summaries import summarise

EXPECTED = Path(__file__).parent.parent / "r" / "expected"
VIEWS = [Heatmap, Difference, Distribution, Wilcoxon]


def ratings_of(frame, scale=(), **fields):
    factors = [name for name in frame if name not in ("participant", "rating")]
    frame = frame.astype(dict.fromkeys(["participant", *factors], "str"))
    frame = frame.astype(dict.fromkeys(["participant", *factors], "category"))
    design = Design(factors, is_stated=True)
    return Ratings(frame, list(scale), [], Origin("Simulated", "made up"), design=design, **fields)


def slider(highest=100.0, has_ends=True):
    rng = np.random.default_rng(1)
    person = np.arange(60).repeat(2)
    decider = np.resize(["person", "program"], 120)
    share = np.clip(0.5 + 0.15 * (decider == "person") + rng.normal(0, 0.15, 120), 0, 1)
    frame = pd.DataFrame(
        {"participant": person, "rating": highest * share, "decider": decider, "arm": person % 2}
    )
    if not has_ends:
        return ratings_of(frame, kind="continuous")
    return ratings_of(frame, ["0", f"{highest:g}"], kind="continuous", ends=(0, highest))


def choice():
    person = np.arange(80).repeat(2)
    option = np.resize(["A", "B"], 160)
    chosen = (option == np.where(person < 60, "A", "B")).astype(int)
    frame = pd.DataFrame(
        {"participant": person, "rating": chosen, "option": option, "arm": person % 2}
    )
    return ratings_of(frame, CHOICE_SCALE, kind="choice", options="option")


def default_result(view, ratings):
    return view.ask(Form(ratings)).run(ratings)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "ratings",
    [slider(), slider(1), slider(5e6, has_ends=False)],
    ids=["0 to 100", "0 to 1", "an amount"],
)
def test_a_continuous_answer_is_never_cut_into_a_share(view, ratings):
    result = default_result(view, ratings)
    go.Figure(result.chart.figure)
    words = " ".join([result.headline, result.chart.subtitle, result.methods])
    assert "or higher" not in words and "-point scale" not in words
    assert "cut" not in result.chart.origin.scope


@pytest.mark.parametrize(("highest", "decimals"), [(100, 1), (1, 3)])
def test_means_keep_their_units_with_t_intervals_and_sds(highest, decimals):
    ratings = slider(highest)
    result = Heatmap(columns="decider").run(ratings)
    for cell in result.chart.table.to_dict("records"):
        answers = ratings.frame.loc[ratings.frame["decider"] == cell["decider"], "rating"]
        interval = stats.ttest_1samp(answers, 0).confidence_interval()
        expected = (answers.mean(), *interval, answers.std())
        assert [cell[key] for key in ("estimate", "low", "high", "sd")] == pytest.approx(expected)
        assert f"{answers.mean():.{decimals}f} for “{cell['decider']}”" in result.headline


@given(st.lists(st.floats(-1e6, 1e6).map(lambda x: round(x, 3)), min_size=2, max_size=40))
def test_medians_and_histograms_agree_with_numpy(answers):
    frame = pd.DataFrame({"participant": range(len(answers)), "rating": answers, "all": "x"})
    ratings = ratings_of(frame, kind="continuous")
    assert summarise(ratings, [], "median", 1)["estimate"][0] == pytest.approx(np.median(answers))
    bins = measure_of(ratings).spread_in_a_cell(1).table
    edges = [*bins["bin_from"], bins["bin_to"].iloc[-1]]
    assert bins["n"].tolist() == np.histogram(answers, edges)[0].tolist()
    assert bins["n"].sum() == len(answers) and len(bins) <= 22


def test_answers_that_are_all_alike_get_no_interval_without_known_ends():
    frame = pd.DataFrame({"participant": range(6), "rating": 40.0, "all": "x"})
    assert summarise(ratings_of(frame, kind="continuous"), [], "mean", 1)["low"].isna().all()


def test_a_choice_is_counted_once_and_worded_as_a_choice():
    ratings = choice()
    result = Heatmap(columns="option").run(ratings)
    assert result.headline == (
        "The share chosen runs from 75% for “option A” down to 25% for “option B”"
    )
    assert "80 choices from 80 participants" in result.methods
    wilson = stats.binomtest(60, 80).proportion_ci(method="wilson")
    assert result.chart.table.loc[0, ["low", "high"]].tolist() == pytest.approx(list(wilson))
    assert default_result(Wilcoxon, ratings).headline == "“A” is chosen more often than “B”"


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_of_a_choice_can_be_drawn(view):
    result = default_result(view, choice())
    go.Figure(result.chart.figure)
    assert "rated" not in result.headline


@pytest.mark.parametrize(
    "analysis", [Heatmap(columns="arm"), Distribution(bars="arm"), Wilcoxon(factor="arm")]
)
def test_a_view_that_pools_the_options_is_refused(analysis):
    with pytest.raises(InputError, match="filter to one of its levels"):
        analysis.run(choice())
    assert analysis.run(choice().where(option="A")).headline


def test_reliability_is_psychs():
    expected = json.loads((EXPECTED / "reliability.json").read_text())
    reliability = Composite(pd.read_csv(EXPECTED / "reliability.csv")).reliability
    assert reliability.alpha == pytest.approx(expected["alpha"], abs=1e-6)
    # pingouin rounds the interval to three decimals.
    assert [reliability.low, reliability.high] == pytest.approx(
        [expected["low"], expected["high"]], abs=5e-4
    )
    for column in ("item_rest", "alpha_without"):
        assert reliability.items[column].tolist() == pytest.approx(expected[column], abs=1e-6)


def test_a_score_needs_more_than_half_of_its_items():
    answers = pd.DataFrame([[1, 2, 3, np.nan], [1, 2, np.nan, np.nan]], columns=list("abcd"))
    assert Composite(answers).scores().tolist() == pytest.approx([2, np.nan], nan_ok=True)


@pytest.mark.parametrize("view", [*VIEWS, ScaleItems])
def test_items_that_do_not_hang_together_are_named_beside_every_result(view):
    answers = pd.read_csv(EXPECTED / "reliability.csv")
    for items, is_warned in (("abcde", True), ("abc", False)):
        composite = Composite(answers[list(items)], frozenset("b"))
        result = default_result(view, replace(slider(), composite=composite, measure="fairness"))
        for text in (" ".join(result.warnings), result.chart.subtitle):
            assert ("do not hang together" in text) == is_warned
    assert not result.methods or "after reversing “b”" in result.methods


def test_an_item_that_runs_against_the_others_is_pointed_out():
    answers = pd.read_csv(EXPECTED / "reliability.csv")
    result = ScaleItems().run(replace(slider(), composite=Composite(answers), measure="fairness"))
    assert "“e” runs against the others. Check whether it is reversed." in result.sentences
