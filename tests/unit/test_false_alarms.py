"""The defaults claim nothing that is not there, and still find what is."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from benchmarks.false_alarms import DESIGNS, calls_an_effect_clear, doubts_the_straight_line
from benchmarks.studies import ages, factorial
from fairdash.analyses.form import Form
from fairdash.analyses.model import Model
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.stats.ordinal.linearity import linearity_p
from tests.made_up import CASES


def test_a_draft_of_no_effects_calls_nothing_clear():
    ratings = fairdash.read_ratings(CASES / "no-effects.csv")
    tests = fairdash.fit_ordinal(ratings, ratings.design.varied).deviance()
    assert tests["p"].min() < 0.05 < tests["p_holm"].min() == pytest.approx(7 * tests["p"].min())
    pool, _ = fairdash.Study(ratings).findings
    assert len(pool.pooled) == 7
    assert pool.claim.startswith("There was no clear effect")
    assert pool.how_sure.startswith("Not clear")
    get_evidence = evidence_sharing_fits()
    for finding in pool.pooled:
        evidence = get_evidence(finding, ratings)
        assert not evidence.effect.is_clear
        assert evidence.conclusion.how_sure.startswith("Not clear")
        assert evidence.test.startswith("There is no clear sign")
        assert "The model tests 7 effects" in evidence.test


def test_nor_does_the_pages_headline_or_any_sentence_under_it():
    ratings = fairdash.read_ratings(CASES / "no-effects.csv")
    result = Model.ask(Form(ratings)).run(ratings)
    claims = ("is rated", "runs from", "depend on", "changes with")
    assert not any(claim in result.headline for claim in claims)
    assert all(said.startswith("There is no clear sign") for said in result.sentences[:7])
    assert "Holm's adjustment over the 7 terms" in result.methods


def test_a_pair_that_stands_out_only_by_itself_is_not_the_headline():
    for seed in range(50):
        ratings = fairdash.read_ratings(factorial(seed, effect=0.35))
        result = Model(factors=["decider", "stakes", "topic"], model="plain", of="decider").run(
            ratings
        )
        test = result.data()["deviance"][0]
        if test["p"] < 0.04 and test["p_holm"] > 0.05:
            break
    assert result.headline.startswith("There is no clear sign that “decider” matters, once all 7")


def test_a_draft_still_finds_a_real_effect():
    assert calls_an_effect_clear(fairdash.read_ratings(factorial(0, effect=1)))


def test_a_covariate_does_not_raise_the_bar_for_the_factor():
    ratings = fairdash.read_ratings(ages(0))
    tests = fairdash.fit_ordinal(ratings, ["condition"], covariates=["age"]).deviance()
    assert list(tests["p_holm"]) == list(tests["p"])


def test_an_age_that_is_linear_gets_no_warning():
    ratings = fairdash.read_ratings(CASES / "linear-in-age.csv")
    result = Model(factors=["explanation"], covariates=["age"]).run(ratings)
    assert not [said for said in result.warnings if "straight line" in said]
    assert "poorly" not in result.details["curve.age"].content.title


def test_a_curve_is_caught_in_a_small_study():
    studies = (fairdash.read_ratings(ages(seed, 40, bend=4)) for seed in range(10))
    assert sum(map(doubts_the_straight_line, studies)) >= 9


def test_the_straight_line_is_tested_against_a_model_with_two_bends():
    frame = ages(0, 60).assign(age=np.random.default_rng(0).integers(18, 76, 720))
    knots = np.quantile(frame["age"], [1 / 3, 2 / 3], method="lower")
    frame["young"], frame["old"] = (np.maximum(frame["age"] - knot, 0) for knot in knots)
    ratings = fairdash.read_ratings(frame, covariates=(names := ["age", "young", "old"]))
    straight, bent = (
        fairdash.fit_ordinal(ratings, ["condition"], covariates=used, random="1 | participant")
        for used in (["age"], names)
    )
    expected = stats.chi2.sf(2 * (bent.log_likelihood - straight.log_likelihood), 2)
    found = linearity_p(straight.outcome, straight.outcome.problem, "age")
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_covariate_of_two_values_cannot_bend():
    frame = ages(0).assign(age=lambda rows: np.where(rows["age"] < 45, 30.0, 60.0))
    ratings = fairdash.read_ratings(frame, covariates=["age"])
    outcome = fairdash.fit_ordinal(ratings, ["condition"], covariates=["age"]).outcome
    assert pd.isna(linearity_p(outcome, outcome.problem, "age"))


@pytest.mark.parametrize("name", DESIGNS)
def test_each_of_the_benchmarks_designs_is_read_and_tested(name, tmp_path):
    """The benchmark raises an error for a file that is misread, or that cannot be tested."""
    assert sum(DESIGNS[name].raises_an_alarm(seed, tmp_path) for seed in range(3)) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Linear age", "Four vignettes in each condition", "Yes/no pairs"])
def test_false_alarms_are_rare(name, tmp_path):
    assert sum(DESIGNS[name].raises_an_alarm(seed, tmp_path) for seed in range(100)) <= 8
