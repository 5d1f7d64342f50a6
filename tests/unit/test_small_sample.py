"""With few sampled items, tests and intervals have the items' degrees of freedom."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import fairdash
from benchmarks.studies import crossed, vignettes
from fairdash.analyses.model import Model
from fairdash.stats.population import Population, Target
from fairdash.stats.power import simulated_p
from tests.made_up import CASES, FROM_R


def beside_lmer_test(name):
    fit = fairdash.fit_ordinal(fairdash.read_ratings(FROM_R / f"{name}.csv"), ["condition"])
    r = json.loads((FROM_R / f"{name}.json").read_text())
    return fit, r, pd.DataFrame(r["contrasts"])


@pytest.mark.parametrize("name", ["four_nested", "four_crossed"])
def test_it_agrees_with_lmer_test(name):
    """That is a linear model of the same 11-point ratings, so the statistics are only close."""
    fit, r, pairs = beside_lmer_test(name)
    test, contrasts = fit.deviance().iloc[0], fit.contrasts()
    assert test["df_residual"] == pytest.approx(r["df_residual"], abs=0.01)
    assert test["f"] == pytest.approx(r["f"], rel=0.05)
    assert test["p"] == pytest.approx(r["p"], abs=0.005)
    assert_allclose(contrasts["df"], pairs["df"], atol=0.01)
    assert_allclose(contrasts["z"], pairs["t"], atol=0.1)
    assert_allclose(contrasts["p"], pairs["p"], atol=0.02)


def test_where_people_add_most_of_the_variance_the_items_count_for_less():
    fit, r, pairs = beside_lmer_test("four_between")
    assert 6 < fit.deviance()["df_residual"][0] <= r["df_residual"]
    assert fit.contrasts()["df"].between(6, pairs["df"]).all()


@pytest.mark.parametrize(("name", "df"), [("four-vignettes", 3), ("latin-square", 22)])
def test_the_cases_have_the_degrees_of_freedom_of_their_vignettes(name, df):
    ratings = fairdash.read_ratings(CASES.parent / "design" / f"{name}.csv")
    result = Model(factors=ratings.design.varied).run(ratings)
    (test,) = result.data()["deviance"]
    assert (test["term"], test["df_residual"]) == ("condition", pytest.approx(df, rel=0.25))
    assert "Wald F tests" in result.methods
    assert "(F = " in result.sentences[0]


@pytest.mark.parametrize("seed", range(6))
def test_the_term_test_contrast_interval_and_letters_agree(seed):
    ratings = fairdash.read_ratings(vignettes(seed, 30, 4, item_sd=0.8, effect=1.3))
    fit = fairdash.fit_ordinal(ratings, ["decider"])
    pair = fit.contrasts().iloc[0]
    assert fit.deviance()["p"][0] == pytest.approx(pair["p"])
    assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(pair["z"]), pair["df"]))
    reach = stats.t.isf(0.025, pair["df"]) * pair["se"]
    assert pair["high"] - pair["estimate"] == pytest.approx(reach)
    assert (fit.cells()["letters"].nunique() == 2) == (pair["p"] < 0.05)


def test_a_cell_at_the_ceiling_still_has_a_term_test():
    frame = crossed(0, 30, levels=3, item_response_sd=0.7)
    frame.loc[frame["condition"] == "hybrid", "rating"] = 6
    test = fairdash.fit_ordinal(fairdash.read_ratings(frame), ["condition"]).deviance().iloc[0]
    assert test["f"] == pytest.approx(test["chisq"] / 2)
    assert test["p"] < 0.05


def test_listed_terms_can_have_it_too():
    ratings = fairdash.read_ratings(CASES / "sampled-vignettes.csv")
    default = fairdash.fit_ordinal(ratings, ["version"])
    listed = fairdash.fit_ordinal(ratings, ["version"], random=default.random, small_sample=True)
    assert listed.contrasts()["p"][0] == pytest.approx(default.contrasts()["p"][0], abs=1e-3)


@pytest.mark.slow
def test_a_planned_study_of_four_items_a_condition_seldom_finds_nothing_to_be_something():
    population = Population.stated(1, True, 4, 6, 1, item_sd=1)
    for target in (Target(term=(0,)), Target(cells=(0, 1))):
        alarms = sum(simulated_p(population, target, 30, run) < 0.05 for run in range(200))
        assert alarms <= 16


@pytest.mark.slow
def test_a_real_effect_is_still_found():
    studies = (vignettes(seed, 30, 4, item_sd=0.3, effect=1.2) for seed in range(40))
    fits = (fairdash.fit_ordinal(fairdash.read_ratings(frame), ["decider"]) for frame in studies)
    assert np.mean([fit.contrasts()["p"][0] < 0.05 for fit in fits]) >= 0.75
