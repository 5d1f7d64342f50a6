"""Yes/no answers, and two or three ratings a person. clmm's fits are with R's other tests."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import fairdash
from benchmarks.studies import vignettes, yes_no_pairs
from fairdash.analyses.model import Model
from fairdash.stats.models.design_terms import specified
from tests.made_up import CASES, study


def test_yes_no_pairs_give_what_conditional_logit_does():
    answers = pd.read_csv(CASES / "yes-no-pairs.csv").pivot(index="id", columns="decider")["rating"]
    up, down = ((answers["person"] - answers["program"] == way).sum() for way in (1, -1))
    ratings = fairdash.read_ratings(CASES / "yes-no-pairs.csv")
    contrast = fairdash.fit_ordinal(ratings, ["decider"]).contrasts().iloc[0]
    assert (f"{contrast['estimate']:.2f}", f"{contrast['se']:.2f}") == ("1.25", "0.57")
    assert contrast["estimate"] == pytest.approx(np.log(up / down), abs=0.002)
    assert contrast["se"] == pytest.approx(np.sqrt(1 / up + 1 / down), abs=0.002)
    methods = Model(factors=["decider"]).run(ratings).methods
    assert "adaptive Gauss-Hermite quadrature with 25 points" in methods
    assert "Laplace" not in methods


@pytest.mark.parametrize(
    ("points", "each", "expected"),
    [(5, 2, True), (5, 3, True), (5, 4, False), (2, 9, True), (2, 10, False)],
)
def test_when_it_is_used(points, each, expected):
    ratings = fairdash.read_ratings(study(people=30, effects=[0] * each, points=points))
    assert fairdash.fit_ordinal(ratings, ["item"]).uses_quadrature == expected


def test_the_likelihood_with_a_covariate_is_the_integral():
    frame = study(people=60, effects=(0, 1, 0.5), sd=2)
    frame["age"] = np.random.default_rng(0).uniform(18, 70, 60).round()[frame["participant"]]
    ratings = fairdash.read_ratings(frame, covariates=["age"])
    fit = fairdash.fit_ordinal(ratings, ["item"], covariates=["age"])
    *cuts, b, c, slope = fit.coefficients()["estimate"]
    u = np.linspace(-8, 8, 801)
    latent = frame["item"].map({"a": 0, "b": b, "c": c}) + slope * frame["age"]
    latent = latent.to_numpy()[:, None] + fit.participant_sd * u
    bounds, rating = np.array([-np.inf, *cuts, np.inf])[:, None], frame["rating"].to_numpy()
    chances = expit(bounds[rating] - latent) - expit(bounds[rating - 1] - latent)
    density = np.exp(-(u**2) / 2) / np.exp(-(u**2) / 2).sum()
    exact = np.log(chances.reshape(60, 3, -1).prod(axis=1) @ density).sum()
    assert fit.log_likelihood == pytest.approx(exact, abs=1e-4)


def test_a_cell_at_the_ceiling_does_not_mix_two_methods_in_one_test():
    frame = study(people=40, sd=2)
    frame.loc[frame["item"] == "d", "rating"] = 5
    problem = fairdash.fit_ordinal(fairdash.read_ratings(frame), ["item"]).outcome.problem
    assert problem.uses_quadrature
    assert problem.with_every_row().uses_quadrature


def test_beside_items_the_gradient_is_that_of_the_likelihood():
    ratings = fairdash.read_ratings(yes_no_pairs(0, items=8, item_sd=1.5))
    outcome = fairdash.fit_ordinal(ratings, ["decider"]).outcome
    likelihood, at = outcome.problem.mixed(), outcome.parameters + 0.2

    def height(parameters):
        return likelihood.log_likelihood(likelihood.mode(parameters, within=1e-11))

    slopes = [(height(at + step) - height(at - step)) / 2e-5 for step in 1e-5 * np.eye(len(at))]
    assert_allclose(likelihood.gradient(likelihood.mode(at, within=1e-11)), slopes, atol=1e-5)


def test_beside_items_it_finds_the_spread_that_people_were_drawn_with():
    """Laplace's approximation gives about 2.3."""
    ratings = fairdash.read_ratings(yes_no_pairs(0, 4000, sd=3, items=24, item_sd=1))
    fit = fairdash.fit_ordinal(ratings, ["decider"])
    assert fit.random == ["1 | participant", "1 | vignette"]
    assert fit.participant_sd == pytest.approx(3, abs=0.25)


def test_the_designs_terms_keep_the_intercept_by_itself():
    frame = vignettes(0, each=2).drop(columns="vignette")
    ratings = fairdash.read_ratings(frame.assign(rating=(frame["rating"] > 3).astype(int)))
    terms = specified(ratings, ["decider"]).random
    assert list(map(str, terms)) == ["1 | participant", "1 | participant:decider"]
