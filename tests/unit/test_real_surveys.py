"""Other people's exports, read in place, against the counts in their README."""

import numpy as np
import pandas as pd
import pytest

from fairdash import InputError, read_ratings
from fairdash.stats.rank_tests.pairwise import compare_levels
from tests.exports import proposed

VOTING = [*range(94, 98), *range(127, 131)]
# The rating columns, people, ratings, and one item with its counts from low to high.
SURVEYS = {
    "wide-bail-fairness.csv": (range(15, 97, 9), 79, 790, 0, [0, 1, 2, 1, 8, 16, 51]),
    "qualtrics-hiring-fairness.tsv": (range(8, 38), 226, 1130, 0, [8, 18, 9, 1, 1, 0, 1]),
    "qualtrics-voting-labels.csv": (VOTING, 136, 1080, 0, [17, 26, 23, 43, 27]),
    "qualtrics-voting-codes.csv": (VOTING, 136, 1080, 0, [17, 26, 23, 43, 27]),
    "qualtrics-legacy.csv": (range(20, 24), 15, 33, None, None),
    "google-forms-spanish.csv": (range(11, 28), 95, 1484, 0, [4, 28, 33, 24]),
    "microsoft-forms-transport.xlsx": (range(12, 18), 480, 2880, 0, [3, 42, 105, 243, 87]),
    "surveymonkey-film.csv": (range(15, 29), 829, 10677, 0, [1, 8, 44, 151, 610]),
    "stata-anes.dta": (["ideology"], 909, 909, None, None),
    "wide-feature-fairness.csv": (range(42, 52), 196, 1960, 2, [3, 1, 2, 6, 15, 44, 125]),
}


@pytest.mark.parametrize("name", SURVEYS)
def test_counts(public_data, name):
    items, people, count, item, expected = SURVEYS[name]
    scale = [1, 6, 2, 3, 4] if "codes" in name else None
    ratings = read_ratings(public_data / "surveys" / name, items=items, scale=scale)
    assert (ratings.participants, len(ratings)) == (people, count)
    assert len(ratings.levels("scenario")) == len(items)
    if expected:
        answers = ratings.where(scenario=ratings.levels("scenario")[item]).frame["rating"]
        assert list(np.bincount(answers, minlength=len(ratings.scale) + 1)[1:]) == expected


@pytest.mark.parametrize("name", SURVEYS)
def test_left_to_choose_it_is_right_or_asks(public_data, name):
    _, people, count, *_ = SURVEYS[name]
    if any(part in name for part in ("voting", "legacy", "spanish", "anes")):
        with pytest.raises(InputError, match=r"add --(items|rating) "):
            read_ratings(public_data / "surveys" / name)
    else:
        ratings = read_ratings(public_data / "surveys" / name)
        assert (ratings.participants, len(ratings)) == (people, count)


@pytest.mark.parametrize("name", [n for n in SURVEYS if "anes" not in n and "legacy" not in n])
def test_the_data_page_proposes_the_rating_columns(public_data, name):
    lead = next(iter(proposed(public_data / "surveys" / name).roles.measures.values()))
    assert lead == list(SURVEYS[name][0])


def test_the_hiring_study_is_algorithm_by_three_conditions(public_data):
    ratings = proposed(public_data / "surveys" / "qualtrics-hiring-fairness.tsv").ratings
    assert ratings.levels("algorithm") == ["ORIG", "DP-M", "DP-P", "EQO-M", "EQO-P"]
    assert ratings.levels("condition") == ["DIST", "PROC SENS", "PROC NOSENS"]
    test = compare_levels(ratings.where(condition="PROC SENS"), "algorithm", ("DP-M", "DP-P")).pairs
    assert test["p"].item() == pytest.approx(0.019292, abs=5e-7)


def test_nine_measures_of_the_same_features(public_data):
    path = public_data / "surveys" / "wide-bail-fairness.csv"
    ratings = read_ratings(path)
    relevance = ratings.measuring("relevance")
    assert (len(ratings.measures), len(ratings.covariates)) == (9, 8)
    assert (ratings.scale[-1], relevance.scale[-1]) == ("Very Fair", "Strongly Agree")
    raw = pd.read_csv(path).dropna(subset="Education")
    expected = raw["Education Relevance"].map({v: at for at, v in enumerate(relevance.scale, 1)})
    np.testing.assert_array_equal(ratings.where(scenario="Education").frame["relevance"], expected)


def test_codes_out_of_order_are_doubted(public_data):
    ratings = read_ratings(public_data / "surveys" / "qualtrics-voting-codes.csv", items=VOTING)
    assert "gap in the codes" in " ".join(ratings.notes)


def test_the_condition_as_the_block_that_was_answered(public_data):
    levels = {
        "algorithm": ["ORIG", "DP-M", "DP-P", "EQO-M", "EQO-P"] * 6,
        "block": ["DIST"] * 10 + ["PROC SENS"] * 10 + ["PROC NOSENS"] * 10,
    }
    path = public_data / "surveys" / "qualtrics-hiring-fairness.tsv"
    ratings = read_ratings(path, items=range(8, 38), item_factors=levels).where(block="PROC SENS")
    test = compare_levels(ratings, "algorithm", ("DP-M", "DP-P")).pairs
    assert test["p"].item() == pytest.approx(0.019292, abs=5e-7)
