"""A covariate's slope that differs between the levels of a factor."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import fairdash
from benchmarks.studies import vignettes
from fairdash.stats.models.design_terms import specified
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.expected_shares import cell_shares
from fairdash.stats.population import Population, Target
from tests.made_up import CASES, FROM_R

SLOPE = ["share_given:decider"]


@pytest.fixture(scope="module")
def frame():
    table = pd.read_csv(CASES.parent / "measures" / "slope-by-condition.csv")
    return table.drop(columns="trial_number").rename(columns={"id": "participant"})


@pytest.fixture(scope="module")
def ratings(frame):
    return fairdash.read_ratings(frame, factors=["decider"], covariates=["share_given"])


@pytest.fixture(scope="module")
def fit(ratings):
    return fairdash.fit_ordinal(ratings, ["decider"], covariates=SLOPE, random=[])


def test_the_known_slopes_and_their_test(fit):
    slopes = fit.slopes().set_index("level")["estimate"]
    assert slopes.to_dict() == pytest.approx({"person": 0.11, "program": 0.62}, abs=0.005)
    test = fit.terms().iloc[-1]
    assert (test["term"], round(test["chisq"], 1), test["df"]) == ("decider:share_given", 81.0, 1)
    assert fit.covariates == ["share_given"]
    assert fit.term_columns == [["decider"], ["share_given"], ["decider", "share_given"]]


def test_the_ordinal_model_is_clmms():
    r = json.loads((FROM_R / "linear" / "ordinal_slopes.json").read_text())
    table = pd.read_csv(FROM_R / "linear" / "ordinal_slopes.csv")
    ratings = fairdash.read_ratings(table, factors=["a", "b"], covariates=["x"])
    fit = fairdash.fit_ordinal(ratings, ["a", "b"], covariates="b*x", random="1 | participant")
    assert fit.log_likelihood == pytest.approx(r["log_likelihood"], abs=0.01)
    chisq = fit.terms().set_index("term")["chisq"].to_dict()
    assert chisq == pytest.approx(r["chisq"], abs=0.05)
    ours, theirs = fit.coefficients(), pd.DataFrame(r["coefficients"])
    assert list(ours["term"]) == list(theirs["term"])
    assert_allclose(ours["estimate"], theirs["estimate"], atol=0.01)
    assert_allclose(ours["se"], theirs["se"], rtol=0.01)


@pytest.mark.parametrize("value", [0, 7])
def test_expected_shares_follow_each_levels_own_slope(fit, value):
    coefficients = fit.coefficients()["estimate"].to_numpy()
    gap, slope, steeper = coefficients[-3:]
    latent = np.array([slope * value, gap + (slope + steeper) * value])
    shares = cell_shares(fit.outcome, fit.grid, 3, ("share_given", value))
    assert_allclose(shares.values, expit(latent - coefficients[1]))


def test_a_linear_models_lines_are_each_levels_own_regression(frame, ratings):
    fit = fairdash.fit_linear(ratings, ["decider"], covariates=SLOPE, random=[])
    groups = [frame[frame["decider"] == level] for level in ratings.levels("decider")]
    lines = [np.polyfit(rows["share_given"], rows["rating"], 1) for rows in groups]
    assert_allclose(fit.slopes()["estimate"], [slope for slope, _ in lines])
    at_seven = fit.outcome.estimates.combine(fit.mean_weights("share_given", 7))[0]
    assert_allclose(at_seven, [np.polyval(line, 7) for line in lines])


@pytest.mark.parametrize(
    "covariates", [["decider:share_given"], ["share_given * decider"], ["share_given", *SLOPE]]
)
def test_the_ways_to_write_it(ratings, covariates):
    expected = ModelSpec(("decider",), ("share_given",), slopes_by=(("share_given", "decider"),))
    assert ModelSpec.of(ratings, ["decider"], covariates) == expected


def test_a_slope_that_cannot_differ_is_refused(frame, ratings):
    with pytest.raises(fairdash.InputError, match="only by one of the model's factors"):
        fairdash.fit_ordinal(ratings, ["decider"], covariates=["share_given:stakes"])
    fixed = frame.assign(share_given=frame["share_given"].mask(frame["decider"] == "person", 5))
    ratings = fairdash.read_ratings(fixed, factors=["decider"], covariates=["share_given"])
    with pytest.raises(fairdash.InputError, match="within each level of “decider”"):
        fairdash.fit_linear(ratings, ["decider"], covariates=SLOPE)


def test_where_people_meet_both_levels_their_own_slopes_may_differ_and_items_give_f_tests():
    table = vignettes(0, item_sd=0.7)
    table["x"] = np.random.default_rng(0).normal(size=len(table))
    ratings = fairdash.read_ratings(table, covariates=["x"])
    fit = fairdash.fit_ordinal(ratings, ["decider"], covariates=["x:decider"])
    assert "0 + scale(x) | participant:decider" in map(str, fit.asked.random)
    tests = fit.terms().set_index("term")
    assert tests["f"]["decider:x"] == pytest.approx(fit.coefficients()["z"].iloc[-1] ** 2)
    assert tests["f"]["x"] == pytest.approx(tests["chisq"]["x"], rel=0.1, abs=0.05)


@pytest.mark.parametrize(("size", "expected"), [(1, [0.11, 0.62]), (0, [0.365, 0.365])])
def test_a_simulation_keeps_or_removes_the_difference(ratings, size, expected):
    population = Population.fitted(ratings, specified(ratings, ["decider"], SLOPE, []))
    population = population.scaled(Target("decider:share_given"), size)
    drawn = population.draw(1500, np.random.default_rng(0))
    again = fairdash.fit_ordinal(drawn, ["decider"], covariates=SLOPE, random=[])
    assert_allclose(sorted(again.slopes()["estimate"]), expected, atol=0.04)
