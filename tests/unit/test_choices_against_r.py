"""Marginal means, AMCEs and the tests of choices, against R. `tests/r/choices.R` made the files."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.choice_studies import as_ratings, named_options
from benchmarks.choices import immigration
from fairdash import marginal_means
from fairdash.stats.choices.main_effects import MainEffects
from fairdash.stats.choices.option_shares import OptionShares
from fairdash.stats.choices.subgroups import Subgroups
from tests.made_up import ROOT

FOLDER = ROOT / "tests" / "r" / "choices"
MEASURES = ROOT / "tests" / "cases" / "measures"
THREE = ["audit", "owner", "errors"]
CONJOINTS = ["conjoint", "unequal_tasks", "restricted", "rare_level", "few_people", "blanks"]


def from_r(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def profiles(name):
    if name != "conjoint":
        return as_ratings(pd.read_csv(FOLDER / f"{name}.csv"), THREE)
    frame = pd.read_csv(MEASURES / "conjoint.csv").drop(columns="question_index")
    frame = frame.rename(columns={"id": "participant", "answer": "rating"})
    return as_ratings(frame, list(frame.columns[:6]))


def options(name):
    return named_options(pd.read_csv(FOLDER / f"{name}.csv"))


def assert_same(table, records, tolerance=1e-8):
    expected = pd.DataFrame(records)
    pd.testing.assert_frame_equal(
        table[list(expected)], expected, check_dtype=False, rtol=0, atol=tolerance
    )


def with_chisq(terms, inflation=1):
    """Undo Hotelling's scaling, which gives the Wald statistic that R prints."""
    covariance_df = terms["df_residual"] + terms["df"] - 1
    chisq = terms["f"] * terms["df"] * covariance_df / terms["df_residual"]
    return terms.assign(chisq=inflation * chisq)


@pytest.mark.parametrize("name", CONJOINTS)
def test_means_effects_and_pairs_match_survey(name):
    ratings, r = profiles(name), from_r(name)
    means = marginal_means(ratings, ratings.design.varied)
    assert list(means) == ["factor", "level", "estimate", "se", "low", "high", "n"]
    assert_same(means, r["means"])
    fit = MainEffects(ratings, ratings.design.varied)
    assert_same(fit.effects, r["effects"])
    assert_same(fit.pairs, r["pairs"])
    assert fit.restrictions == ([("owner", "errors")] if name == "restricted" else [])


@pytest.mark.parametrize("name", sorted(set(CONJOINTS) - {"rare_level"}))
def test_each_attribute_has_surveys_wald_statistic(name):
    ratings = profiles(name)
    fit, r = MainEffects(ratings, ratings.design.varied), from_r(name)
    inflation = (len(fit.ratings) - 1) / (len(fit.ratings) - len(r["effects"]) - 1)
    assert_same(with_chisq(fit.terms, inflation), r["terms"], 1e-6)


def test_where_everybody_met_every_level_the_test_is_hotellings():
    rng = np.random.default_rng(1)
    answers = rng.normal([0, 0.3, 0.5], 1, (35, 3))
    frame = pd.DataFrame({"participant": np.arange(35).repeat(3), "item": list("abc") * 35})
    ratings = as_ratings(frame.assign(rating=answers.ravel()), ["item"], "continuous")
    fit = MainEffects(ratings, ["item"])
    gaps = answers[:, 1:] - answers[:, :1]
    t_squared = 35 * gaps.mean(0) @ np.linalg.solve(np.cov(gaps.T), gaps.mean(0))
    t_squared *= (105 - 3) / (105 - 1)  # The allowance for three coefficients.
    assert fit.terms["p"][0] == pytest.approx(stats.f.sf(t_squared * 33 / (2 * 34), 2, 33))
    paired = stats.ttest_rel(answers[:, 0], answers[:, 1])
    assert fit.pairs["p"][0] == pytest.approx(paired.pvalue)
    assert tuple(fit.pairs.loc[0, ["low", "high"]]) == pytest.approx(paired.confidence_interval())


@pytest.mark.parametrize("name", ["unequal_tasks", "within_groups"])
def test_subgroups_match_survey(name):
    fit, r = Subgroups(profiles(name), THREE, "group"), from_r(name)
    assert_same(fit.differences, r["differences"])
    assert_same(with_chisq(fit.terms), r["subgroup_terms"], 1e-6)


def test_the_immigration_study_matches_survey(public_data):
    ratings = immigration(public_data)
    r = json.loads((public_data / "choices" / "immigration.json").read_text())
    table = marginal_means(ratings, ratings.design.varied)
    expected = pd.DataFrame(r["means"])
    assert len(table) == len(expected) == 50
    assert_same(expected[["factor", "level"]].merge(table), r["means"], 1e-6)
    assert MainEffects(ratings, ratings.design.varied).restrictions == [
        ("Education", "Job"),
        ("CountryOfOrigin", "ReasonForApplication"),
    ]


@pytest.mark.parametrize(
    ("name", "across", "tolerance"),
    [
        ("once_two_by_two", "Fisher", 1e-8),
        ("once_large", "Chi-square", 1e-8),
        ("once_sparse", "Fisher, simulated", 0.01),  # Three standard errors of the simulation.
    ],
)
def test_single_choices_match_r(name, across, tolerance):
    fit, r = OptionShares(options(name), ["condition"]), from_r(name)
    assert fit.terms["test"][1] == across
    assert fit.terms["p"][0] == pytest.approx(r["even"], abs=1e-9)
    assert fit.terms["p"][1] == pytest.approx(r["across"], abs=tolerance)
    assert fit.pairs["p"][0] == pytest.approx(r["first_pair"], abs=1e-9)
    assert list(fit.shares.loc[0, ["low", "high"]]) == pytest.approx(r["interval"])


@pytest.mark.parametrize("name", ["several_between", "several_within"])
def test_repeated_choices_match_survey(name):
    fit, r = OptionShares(options(name), ["condition"]), from_r(name)
    assert list(fit.terms["p"]) == pytest.approx([r["even"], r["across"]], abs=1e-9)
    by_t_test = 2 * stats.t.sf(abs(r["first_pair"]), r["first_pair_df"])
    assert fit.pairs["p"][0] == pytest.approx(by_t_test, abs=1e-9)
