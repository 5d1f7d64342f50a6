"""The transcription of the 2024 paper, checked from within."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from fairdash.stats.tukey import tukey_p
from fairdash.studies.two_papers.published import CELL, printed_p, printed_shares, ranking_table
from fairdash.studies.two_papers.rankings import evidence
from fairdash.studies.two_papers.rankings.estimates import printed_estimates

ROWS = {
    "design": 12,
    "metrics": 21,
    "coefficients": 48,
    "variances": 12,
    "terms": 36,
    "contrasts": 76,
}


@pytest.mark.parametrize("name", ROWS)
def test_every_row_is_there_with_its_table(name):
    table = ranking_table(name)
    assert len(table) == ROWS[name]
    assert table["table"].str.fullmatch(r"(Table|Figure) \d+").all()


def within_rounding(z, estimate, se, half_unit):
    """Whether estimate / se can be z, given that all three were rounded."""
    low = (estimate.abs() - half_unit) / (se + half_unit) - half_unit
    high = (estimate.abs() + half_unit) / (se - half_unit) + half_unit
    return z.abs().between(low, high) & (np.sign(z) == np.sign(estimate))


def test_contrast_z_is_estimate_over_se_and_p_is_tukeys():
    table = ranking_table("contrasts")
    half_unit = np.where(table["table"] == "Table 9", 0.005, 0.0005)
    assert within_rounding(table["z"], table["estimate"], table["se"], half_unit).all()
    low, high = tukey_p(table["z"].abs() + half_unit, 14), tukey_p(table["z"].abs() - half_unit, 14)
    printed_to = {"Table 7": 5e-5, "Table 8": 5e-5, "Table 9": 5e-3}
    slack = (
        table["table"].map(printed_to).fillna(table["condition"].astype(int).gt(8) * 5e-8 + 1e-11)
    )
    # One p of 0.00000004 is printed as 0.0000001, the least that its table's decimals can show.
    high = np.where(table["table"] == "Table 26", np.maximum(high, 1e-7), high)
    assert table["p"].between(low - slack, high + slack).all()


def test_coefficients_fit_once_the_misprints_are_read():
    table = ranking_table("coefficients")
    as_printed = within_rounding(table["z"], table["estimate"], table["se"], 0.005)
    se, z = (table[f"{name}_reading"].fillna(table[name]) for name in ("se", "z"))
    assert within_rounding(z, table["estimate"], se, 0.005).all()
    assert table["se_reading"].count() == 2
    assert as_printed[table["se_reading"].isna()].all()

    p, ours = printed_p(table["p"]), np.maximum(2 * stats.norm.sf(z.abs()), 2e-16)
    fits = np.isclose(p, ours, rtol=0.05, atol=np.where(p >= 0.005, 0.007, 0.0002 * (p > 1e-3)))
    assert table.loc[~fits, ["condition", "scenario", "usable"]].values.tolist() == [
        ["7", "NDKL Fair 2", False]
    ]


def test_term_p_follows_from_chi_square():
    table = ranking_table("terms")
    assert_allclose(printed_p(table["p"]), stats.chi2.sf(table["chisq"], table["df"]), atol=0.008)


def test_sd_is_the_root_of_the_variance():
    table = ranking_table("variances")
    assert_allclose(np.sqrt(table["variance"]), table["sd"], atol=0.009)


def test_sixty_shares_with_no_conflict_each_a_count_of_forty():
    shares = printed_shares()
    assert len(shares) == len(shares.drop_duplicates(CELL)) == 60
    assert_allclose(shares["share"] * 40, (shares["share"] * 40).round())


@pytest.mark.parametrize("condition", range(1, 13))
def test_one_set_of_cell_means_fits_all_of_a_conditions_estimates(condition):
    found = printed_estimates(str(condition))
    cells = sorted({cell for target in found for cell in target.weights})
    weights = np.array([[target.weights.get(cell, 0) for cell in cells] for target in found])
    printed = [target.printed for target in found]
    assert_allclose(weights @ np.linalg.lstsq(weights, printed)[0], printed, atol=0.005)


def test_demographics_are_counts_of_480():
    people = ranking_table("demographics")["participants_percent"] * 4.8
    assert_allclose(people, people.round(), atol=0.025)


def test_tallies_add_up_except_where_noted():
    table = ranking_table("tallies")
    adds_up = table[["ndkl", "arp", "neither"]].sum(axis=1) == table["contrasts"]
    assert list(adds_up) == list(table["reading"].isna())


def test_the_words_of_the_findings_hold():
    assert (evidence.score_order_effects()["estimate"] > 0).all()
    assert evidence.contrast_winners()["nearer_won"].all()
    pairs = evidence.printed_grade_pairs()
    gaps = (
        (pairs["similar"] - pairs["dissimilar"]).groupby([pairs["split"], pairs["verdict"]]).mean()
    )
    assert (gaps["6 v 2"] < 0).all()
    assert (gaps[:, "significant"] > 0).all()
