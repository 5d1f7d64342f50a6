"""What the views of choices and of main effects say, with filters and awkward studies."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.choice_studies import as_ratings, choices, conjoint, named_options, vignettes
from fairdash.analyses.choices import ChoiceModel
from fairdash.analyses.form import Form
from fairdash.analyses.main_effects import main_effects_result
from fairdash.charts.chart import Chart
from fairdash.errors import InputError
from fairdash.findings.replay import replayed
from fairdash.stats.marginal_means import marginal_means
from tests.unit.test_choices_against_r import MEASURES, THREE, profiles


def by_default(ratings, **where):
    return ChoiceModel.ask(Form(ratings)).model_copy(update={"where": where}).run(ratings)


def votes(**counts):
    picked = np.repeat(list(counts), list(counts.values()))
    return named_options(pd.DataFrame({"participant": range(len(picked)), "choice": picked}))


def terms_of(result):
    return result.details["terms"].content.table.set_index("term")


def check_whole(result):
    """Every part can be made, the figures are valid, and the headline's figures are drawn."""
    contents = [result.chart, *(detail.content for detail in result.details.values())]
    for content in contents:
        if isinstance(content, Chart):
            go.Figure(content.figure)
    labels = " ".join(t for trace in result.chart.figure["data"] for t in trace.get("text", []))
    assert set(re.findall(r"\d+%", result.headline)) <= set(re.findall(r"\d+%", labels))
    json.dumps(result.data())
    for term in [[], *([factor] for factor in result.data()["factors"])]:
        assert not re.search(r"\bnan\b|p = –", str(result.conclude(term)))


def test_the_loans_choice():
    export = pd.read_csv(MEASURES / "loans.csv", skiprows=[1, 2])
    frame = export[["ResponseId", "condition", "choice"]]
    result = by_default(named_options(frame.rename(columns={"ResponseId": "participant"})))
    assert result.headline == "“Model A” got 76.5% of the choices, against 23.5% for “Model B”"
    assert result.details["cells"].content.table["chosen"].tolist() == [153, 47]
    assert terms_of(result)["p"]["option"] == pytest.approx(stats.binomtest(153, 200).pvalue)
    assert result.conclude(["option"]).above == {("Model A", "Model B")}
    assert result.conclude(["condition"]).how_sure.startswith("Not clear")
    check_whole(result)


@pytest.mark.parametrize(
    ("counts", "headline"),
    [
        ((60, 25, 15), "“A” got 60% of the choices, against 25% for “B”, which came next"),
        ((45, 45, 10), "“A” got 45% of the choices, against 10% for “C”"),
        ((36, 33, 31), "No option was clearly ahead: “A” got 36% of the choices, and “B” got 33%"),
    ],
)
def test_an_option_is_only_set_against_one_that_it_clearly_beats(counts, headline):
    assert by_default(votes(**dict(zip("ABC", counts, strict=True)))).headline == headline


def test_a_filter_on_the_options_tests_only_among_those_that_are_left():
    result = by_default(votes(A=11, B=9, C=80), option=["A", "B"])
    assert result.chart.table["estimate"].tolist() == [0.11, 0.09]
    assert terms_of(result)["p"]["option"] == pytest.approx(stats.binomtest(11, 20).pvalue)
    assert result.chart.figure["layout"]["shapes"] == []


def test_one_option_is_compared_across_conditions_against_all_the_rest():
    picked = ["A"] * 20 + ["B"] * 5 + ["C"] * 5 + ["A"] * 6 + ["B"] * 24
    frame = pd.DataFrame({"participant": range(60), "arm": np.repeat(["told", "plain"], 30)})
    result = by_default(named_options(frame.assign(choice=picked)), option=["A"])
    p = terms_of(result)["p"]
    assert np.isnan(p["option"])
    assert p["arm"] == pytest.approx(stats.fisher_exact([[20, 10], [6, 24]]).pvalue)
    assert result.headline == (
        "The choice depended on “arm”: “A” got 67% with “told”, against 20% with “plain”"
    )


def test_a_covariate_is_not_dropped_without_a_word():
    result = ChoiceModel(factors=["option"], covariates=["age"]).run(votes(A=6, B=4))
    assert result.warnings == ["For a choice, covariates and random terms are not used."]


def test_repeating_each_choice_adds_no_evidence():
    frame = pd.DataFrame({"participant": range(20), "choice": ["A"] * 13 + ["B"] * 7})
    result = by_default(named_options(pd.concat([frame] * 10)))
    assert terms_of(result)["p"]["option"] > 0.15


def test_options_that_were_offered_unequally_are_not_tested_against_an_even_split():
    offered = ["A", "B", "A", "C"] * 40  # Each wins half of its contests, but A has twice as many.
    chosen = [1, 0, 0, 1, 0, 1, 1, 0] * 10 + [1, 0, 1, 0, 0, 1, 0, 1] * 10
    frame = pd.DataFrame({"participant": np.arange(160) // 4, "option": offered, "rating": chosen})
    result = by_default(as_ratings(frame, ["option"], options="option"))
    assert result.chart.table["estimate"].tolist() == [0.5] * 3
    assert result.headline == "No attribute made a clear difference to what was chosen"


def test_a_conjoint_opens_on_all_its_attributes():
    ratings = profiles("conjoint")
    analysis = ChoiceModel.ask(Form(ratings))
    assert len(analysis.factors) == 6
    assert replayed(analysis, ratings) == analysis
    result = analysis.run(ratings)
    assert result.headline == (
        "Profiles were chosen 63% of the time when “audit” was “yearly”, against 35% for “none”"
    )
    assert "an even chance, 50%" in result.chart.subtitle
    assert result.conclude(["audit"]).above == {("audit yearly", "audit none")}
    assert result.conclude(["reasons"]).how_sure.startswith("Not clear")
    check_whole(result)
    assert "even chance" not in by_default(ratings, audit=["none"]).chart.subtitle


def test_subgroups_are_compared_where_they_differ():
    frame = profiles("within_groups").frame
    frame.loc[(frame["group"] == "young") & (frame["errors"] == "few"), "rating"] = 1
    result = ChoiceModel(factors=THREE, by="group").run(as_ratings(frame, THREE))
    assert result.headline.startswith(
        "“errors” mattered differently by “group”: with “few”, profiles were chosen 100% of the "
        "time for “young”"
    )
    assert result.conclude(["owner"]).how_sure.startswith("Not clear")
    check_whole(result)


def test_a_rare_level_that_always_won_is_not_certain():
    ratings = conjoint(0, 100, 3, [2, 2])
    frame = ratings.frame.astype({"attribute1": str})
    frame.loc[frame.index[frame["rating"] == 1][:15:3], "attribute1"] = "rare"
    result = by_default(as_ratings(frame, ratings.design.varied))
    rare = result.chart.table.set_index("level").loc["rare"]
    assert (rare["estimate"], rare["n"]) == (1, 5)
    assert rare["low"] < 0.5
    assert result.headline.startswith("No attribute")


def test_an_attribute_that_decides_every_choice_is_clear():
    frame = pd.DataFrame({"participant": np.arange(200) // 10, "audit": ["no", "yes"] * 100})
    result = by_default(as_ratings(frame.assign(rating=[0, 1] * 100), ["audit"]))
    assert "100% of the time when “audit” was “yes”, against 0%" in result.headline


def test_attributes_that_always_go_together_get_no_effect():
    frame = profiles("unequal_tasks").frame
    result = by_default(as_ratings(frame.assign(twin=frame["audit"]), [*THREE, "twin"]))
    assert terms_of(result)["p"].isna().tolist() == [True, False, False, True]
    assert "“audit” and “twin” cannot be told apart" in result.warnings[0]
    check_whole(result)


def test_a_vignette_study_shows_the_share_from_the_cut_or_the_mean():
    for kind, cut, outcome in [("ordinal", None, 4), ("ordinal", 2, 2), ("continuous", 2, None)]:
        ratings = vignettes(1, 30, 6, kind)
        result = main_effects_result(ratings, ratings.design.varied, cut=cut)
        answers = ratings.frame["rating"] >= outcome if outcome else ratings.frame["rating"]
        shown = result.chart.table.query("factor == 'frame'")["estimate"]
        assert list(shown) == pytest.approx(list(answers.groupby(ratings.frame["frame"]).mean()))
        check_whole(result)


def test_results_with_sampled_items_say_that_they_hold_for_those_only():
    ratings = vignettes(1, 30, 6)
    frame = ratings.frame.assign(vignette=pd.Categorical(list("abcdef") * 30))
    ratings = replace(ratings, frame=frame, design=replace(ratings.design, sampled=["vignette"]))
    result = main_effects_result(ratings, ratings.design.varied)
    for text in (result.warnings[0], result.chart.subtitle, result.conclude([]).limits):
        assert "for these 6 vignettes only" in text


def test_levels_stay_text_in_the_chart():
    frame = profiles("unequal_tasks").frame.astype({"group": str, "audit": str})
    frame = frame.replace({"old": "<a href='x'>old</a>", "none": "<i>none</i>"})
    result = ChoiceModel(factors=THREE, by="group").run(as_ratings(frame, THREE))
    assert not re.search("<a |<i>", json.dumps(result.chart.figure))


@pytest.mark.parametrize(
    ("factors", "arguments", "message"),
    [
        ([], {}, "at least one factor"),
        (["colour"], {}, "no factor “colour”"),
        (["audit", "audit"], {}, "named twice"),
        (["audit"], {"cut": 2}, "Only ordinal ratings have a cut"),
        (["audit"], {"alpha": 5}, "alpha must lie"),
    ],
)
def test_bad_arguments_are_refused(factors, arguments, message):
    with pytest.raises(InputError, match=message):
        marginal_means(profiles("few_people"), factors, **arguments)


@settings(max_examples=6)
@given(st.integers(0, 999), st.integers(1, 14), st.integers(1, 3), st.booleans())
def test_any_small_study_gets_a_whole_result(seed, people, times, is_filtered):
    ratings = choices(seed, people, times, 3, 2)
    where = {"option": ratings.levels("option")[:2]} if is_filtered else {}
    check_whole(ChoiceModel(factors=ratings.design.varied, where=where).run(ratings))
    ratings = conjoint(seed, people, times, [1, 2, 4])
    by = "group" if is_filtered and people > 1 else None
    check_whole(ChoiceModel(factors=ratings.design.varied, by=by).run(ratings))
