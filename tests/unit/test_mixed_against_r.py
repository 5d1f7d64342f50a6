"""Slopes, crossed and nested intercepts, covariates and follow-up contrasts, against R."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fairdash
from fairdash.stats.ordinal.fit_checks import proportional_odds
from tests.made_up import BALANCED, FROM_R, REFERENCE

STUDIES = [REFERENCE / "mixed" / name for name in ("slopes", "items", "levels", "everything")] + [
    FROM_R / name
    for name in (
        "three_slopes",
        "nested_topics",
        "covariate_slope",
        "both_slopes_yes_or_no",
        "many_items",
    )
]


def assert_like(table, expected):
    expected = pd.DataFrame(expected)
    assert_allclose(table["estimate"], expected["estimate"], atol=0.01, rtol=0)
    assert_allclose(table["se"], expected["se"], rtol=0.01)
    if "p" in expected:
        assert_allclose(table["p"], expected["p"], atol=0.002, rtol=0)
    if "low" in expected:
        assert_allclose(table[["low", "high"]], expected[["low", "high"]], atol=0.01, rtol=0)


@pytest.mark.parametrize("stem", STUDIES, ids=lambda stem: stem.name)
def test_richer_models(stem):
    r = json.loads(stem.with_suffix(".json").read_text())
    ratings = fairdash.read_ratings(stem.with_suffix(".csv"), covariates=r["covariates"])
    fit = fairdash.fit_ordinal(
        ratings, r["factors"], covariates=r["covariates"], random=r["random"]
    )
    assert fit.random == r["random"]
    assert fit.log_likelihood == pytest.approx(r["log_likelihood"], abs=0.01)

    ours, theirs = (
        pd.DataFrame(table).set_index(["group", "term"]).sort_index().astype(float)
        for table in (fit.random_effects(), r["random_effects"])
    )
    assert list(ours.index) == list(theirs.index)
    assert_allclose(ours, theirs, atol=0.01, rtol=0)

    deviance, expected = fit.deviance(), pd.DataFrame(r["deviance"])
    assert deviance[["term", "df"]].values.tolist() == expected[["term", "df"]].values.tolist()
    assert_allclose(deviance["chisq"], expected["chisq"], atol=0.05, rtol=0)
    assert list(fit.coefficients()["term"]) == [row["term"] for row in r["coefficients"]]
    for name in ("coefficients", "cells", "contrasts"):
        assert_like(getattr(fit, name)(), r[name])
    if "averaged" in r:
        first = r["factors"][0]
        assert_like(fit.cells(of=first), r["averaged"])
        control = ratings.levels(first)[1]
        assert_like(fit.contrasts(of=first, control=control), r["against_the_second"])


@pytest.mark.parametrize(("key", "within"), [("averaged", None), ("separately", "advantage")])
def test_contrasts_of_one_factor(key, within):
    expected = pd.DataFrame(json.loads((REFERENCE / "followups.json").read_text())[key])
    fit = fairdash.fit_ordinal(
        fairdash.read_ratings(BALANCED), ["scenario", "advantage"], random=["1 | participant"]
    )
    table, place = fit.contrasts(of="scenario", within=within), [within] * bool(within)
    assert (
        table[["scenario_a", "scenario_b", *place]].values.tolist()
        == expected[["a", "b", *place]].values.tolist()
    )
    assert_allclose(table["estimate"], expected["estimate"], atol=0.005, rtol=0)
    assert_allclose(table["se"], expected["se"], rtol=0.005)
    assert_allclose(table["p"], expected["p"], atol=0.002, rtol=0)

    cells = fit.cells(of="scenario", within=within)
    letters = dict(
        zip(map(tuple, cells[["scenario", *place]].values), cells["letters"], strict=True)
    )
    for a, b, p, *level in expected[["a", "b", "p", *place]].values:
        assert bool(set(letters[a, *level]) & set(letters[b, *level])) == (p >= 0.05)


def test_proportional_odds_is_clmm2s_nominal_test():
    r = json.loads((FROM_R / "divisive.json").read_text())
    outcome = fairdash.fit_ordinal(
        fairdash.read_ratings(FROM_R / "divisive.csv"), "topic", random="1 | participant"
    ).outcome
    test = proportional_odds(outcome, outcome.problem).iloc[0]
    assert (test["chisq"], test["df"]) == (pytest.approx(r["chisq"], abs=0.05), r["df"])


def test_items_stop_an_arbitrary_split_of_real_features_from_mattering(public_data):
    """With intercepts for people alone, most such splits come out significant."""
    frame = pd.read_csv(public_data / "ratings" / "bail.csv")
    rng, p = np.random.default_rng(0), {"1 | participant": [], None: []}
    for _ in range(20):
        half = rng.choice(frame["feature"].unique(), 5, replace=False)
        ratings = fairdash.read_ratings(
            frame.assign(half=np.where(frame["feature"].isin(half), "a", "b")),
            design=["half"],
            sampled=["feature"],
        )
        for random, found in p.items():
            found.append(fairdash.fit_ordinal(ratings, ["half"], random=random).deviance()["p"][0])
    assert (np.array(p["1 | participant"]) < 0.05).sum() > 10
    assert (np.array(p[None]) < 0.05).sum() <= 4
