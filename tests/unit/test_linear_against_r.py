"""The linear model beside lmerTest and emmeans. `tests/r/linear.R` makes the harder cases."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fairdash
from tests.continuous import continuous
from tests.made_up import FROM_R, REFERENCE

HARDER = [
    "unbalanced",
    "empty_cell",
    "three_factors",
    "covariate",
    "zero_variance",
    "few_items",
    "nested_items",
    "correlated_slopes",
    "slopes_by_factor",
    "one_rating_each",
    "large_variance",
]


@cache
def harder(name):
    r = json.loads((FROM_R / "linear" / f"{name}.json").read_text())
    ratings = continuous(pd.read_csv(FROM_R / "linear" / f"{name}.csv"))
    random = r["random"] or None
    return fairdash.fit_linear(ratings, r["factors"], covariates=r["covariates"], random=random), r


def assert_agree(ours, rows, unit):
    """Compare every number that R gave, ten times more closely than the reference asks."""
    theirs = pd.DataFrame(rows)
    assert len(ours) == len(theirs)
    for column in theirs.select_dtypes("number").columns.drop(["a", "b"], errors="ignore"):
        if column == "p":
            tolerance = {"rtol": 0, "atol": 2e-4}
        elif column in ("estimate", "low", "high"):
            tolerance = {"rtol": 0, "atol": 2e-3 * unit}
        else:
            tolerance = {"rtol": 2e-3 if column.startswith("df") else 1e-3}
        assert_allclose(ours[column], theirs[column], err_msg=column, **tolerance)


def by_term(table, rows):
    """Put our rows in R's order. R may name an interaction's parts in another order."""
    ours = {frozenset(term.split(":")): row for row, term in enumerate(table["term"])}
    return table.iloc[[ours[frozenset(row["term"].split(":"))] for row in rows]]


@pytest.mark.parametrize("name", ["slider", "scale"])
def test_the_reference_studies(name):
    r = json.loads((REFERENCE / "measures" / f"{name}.json").read_text())
    frame = pd.read_csv(REFERENCE / "measures" / f"{name}.csv")
    if name == "scale":
        items = frame.filter(like="fair").assign(fair_3=8 - frame["fair_3"])
        frame = frame[["participant", "decider"]].assign(rating=items.mean(axis=1))
    fit = fairdash.fit_linear(continuous(frame), r["factors"], random=r["random"])
    assert fit.random == r["random"]
    assert list(fit.terms()["term"]) == [row["term"] for row in r["terms"]]
    assert list(fit.random_effects()["group"]) == [row["group"] for row in r["random_effects"]]
    for table in ("terms", "cells", "contrasts", "random_effects"):
        assert_agree(getattr(fit, table)(), r[table], fit.residual_sd)


@pytest.mark.parametrize("name", HARDER)
def test_the_fit_and_its_f_tests(name):
    fit, r = harder(name)
    assert fit.log_likelihood == pytest.approx(r["log_likelihood"], abs=1e-3)
    assert len(fit.terms()) == len(r["terms"])
    assert_agree(by_term(fit.terms(), r["terms"]), r["terms"], 1)
    sds = sorted(row["sd"] for row in r["random_effects"])
    assert_allclose(sorted(fit.random_effects()["sd"]), sds, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("name", HARDER)
def test_means_contrasts_and_coefficients(name):
    fit, r = harder(name)
    unit = fit.residual_sd
    assert_agree(fit.cells(), r["cells"], unit)
    assert_agree(fit.contrasts().dropna(subset="estimate"), r["contrasts"], unit)
    coefficients = fit.coefficients().dropna(subset="estimate")
    assert len(coefficients) == len(r["coefficients"])
    assert_agree(by_term(coefficients, r["coefficients"]), r["coefficients"], unit)
    if name != "empty_cell":
        factor = fit.factors[0]
        against_first = fit.contrasts(of=factor, control=fit.ratings.levels(factor)[0])
        assert_agree(against_first, r["against_first"], unit)


def test_each_levels_slope_is_emtrends():
    fit, r = harder("slopes_by_factor")
    assert list(fit.slopes()["level"]) == ["a1", "a2", "b1", "b2", "b3"]
    assert_agree(fit.slopes(), r["slopes"], unit=0.1)


def test_what_the_ratings_cannot_support_is_said():
    assert "Nobody rated “a2 · b2”" in harder("empty_cell")[0].warnings[0]
    assert "participant variance is zero" in harder("zero_variance")[0].warnings[0]
    assert harder("zero_variance")[0].random == harder("one_rating_each")[0].random == []


def test_two_cells_share_a_letter_exactly_when_r_finds_no_difference():
    fit, r = harder("three_factors")
    letters = fit.cells()["letters"]
    pairs = zip(*np.triu_indices(len(letters), 1), strict=True)
    shared = [bool(set(letters[a]) & set(letters[b])) for a, b in pairs]
    assert shared == [row["p"] >= 0.05 for row in r["contrasts"]]
    assert len(set(shared)) == 2
