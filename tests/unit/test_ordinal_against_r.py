import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fairdash
from fairdash.stats.tukey import critical_values, critical_z, tukey_p
from tests.made_up import FROM_R, REFERENCE

STUDIES = [REFERENCE / "ratings" / name for name in ("balanced", "gaps")] + [
    FROM_R / name
    for name in (
        "one_factor",
        "yes_or_no",
        "large_variance",
        "three_factors",
        "empty_cell",
        "zero_variance",
        "one_rating_each",
        "yes_or_no_pairs",
        "two_ratings_each",
        "three_ratings_each",
    )
]


def check_against_r(stem):
    r = json.loads(stem.with_suffix(".json").read_text())
    ratings = fairdash.read_ratings(stem.with_suffix(".csv"))
    fit = fairdash.fit_ordinal(ratings, r["factors"], random=["1 | participant"])
    assert fit.log_likelihood == pytest.approx(r["log_likelihood"], abs=0.01)
    sd = np.nan if r["participant_sd"] is None else r["participant_sd"]
    assert_allclose(fit.participant_sd, sd, atol=0.005)

    deviance, expected = fit.deviance(), pd.DataFrame(r["deviance"])
    assert deviance[["term", "df"]].values.tolist() == expected[["term", "df"]].values.tolist()
    assert_allclose(deviance["chisq"], expected["chisq"], atol=0.02)
    assert_allclose(deviance["p"], expected["p"], atol=0.002)

    tables = {
        "coefficients": fit.coefficients().dropna(subset="estimate"),
        "cells": fit.cells(),
        "contrasts": fit.contrasts(),
    }
    for name, table in tables.items():
        expected = pd.DataFrame(r[name])
        assert_allclose(table["estimate"], expected["estimate"], atol=0.005, rtol=0)
        assert_allclose(table["se"], expected["se"], rtol=0.005)
    assert list(tables["coefficients"]["term"]) == [row["term"] for row in r["coefficients"]]

    cells, contrasts = pd.DataFrame(r["cells"]), pd.DataFrame(r["contrasts"])
    for factor in r["factors"]:
        assert list(tables["cells"][factor]) == list(cells[factor])
        for side in "ab":
            assert list(tables["contrasts"][f"{factor}_{side}"]) == list(
                cells[factor][contrasts[side]]
            )
    assert_allclose(tables["contrasts"]["p"], contrasts["p"], atol=0.002, rtol=0)
    if "low" in contrasts:
        assert_allclose(
            tables["contrasts"][["low", "high"]], contrasts[["low", "high"]], atol=0.005
        )
    letters = tables["cells"]["letters"]
    for a, b, p in contrasts[["a", "b", "p"]].dropna().itertuples(index=False):
        assert bool(set(letters[a]) & set(letters[b])) == (p >= 0.05)


@pytest.mark.parametrize("stem", STUDIES, ids=lambda stem: stem.name)
def test_made_up_studies(stem):
    check_against_r(stem)


@pytest.mark.parametrize("name", ["bail", "wine"])
def test_real_studies(public_data, name):
    check_against_r(public_data / "ratings" / name)


def test_tukey_p_is_ptukey():
    for case in json.loads((FROM_R / "tukey.json").read_text()):
        # R's own integration is good to about 1e-5 with 200 cells.
        assert tukey_p(case["z"], case["cells"]) == pytest.approx(case["p"], abs=2e-5)


@pytest.mark.parametrize("df", [1, 2.5, 6, 40, 5000])
def test_tukey_p_with_few_degrees_of_freedom_is_the_studentized_range(df):
    from scipy.stats import studentized_range

    z = np.array([0.5, 2, 3, 5, 9])
    for cells in (2, 3, 14):
        expected = studentized_range.sf(np.sqrt(2) * z, cells, df)
        assert_allclose(tukey_p(z, cells, df), expected, atol=2e-5, rtol=0)


def test_very_many_critical_values_are_interpolated_closely():
    df = np.append(np.geomspace(3, 5000, 100), np.inf)
    assert_allclose(tukey_p(critical_values(tukey_p, 0.05, 14, df), 14, df), 0.05, atol=2e-5)


def test_tukey_keeps_tiny_p_and_inverts():
    from scipy.stats import norm

    assert tukey_p(12.0, 2) == pytest.approx(2 * norm.sf(12), rel=1e-6, abs=0)
    assert critical_z(tukey_p, 0.05, 2) == pytest.approx(norm.isf(0.025))


def test_odds_ratios_are_for_effects_only():
    ratings = fairdash.read_ratings(FROM_R / "one_factor.csv")
    table = fairdash.fit_ordinal(ratings, ["topic"]).coefficients()
    thresholds = table["term"].str.contains("|", regex=False)
    assert table["odds_ratio"][thresholds].isna().all()
    assert_allclose(np.log(table["odds_ratio"][~thresholds]), table["estimate"][~thresholds])
