"""Other people's exports, read in place, against the counts in their README."""

import numpy as np
import pytest

from fairdash import read_ratings
from fairdash.ratings.proposal import rating_blocks
from fairdash.ratings.reading import hints
from fairdash.ratings.roles import participant_column
from fairdash.ratings.settings import ImportSettings
from fairdash.stats.pairwise import compare_levels
from fairdash.tables.loading import load_table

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


@pytest.mark.parametrize("name", [name for name in SURVEYS if "anes" not in name])
def test_the_rating_columns_are_among_those_proposed(public_data, name):
    table = load_table(public_data / "surveys" / name, hints(ImportSettings()))
    blocks = rating_blocks(table, participant_column(table, ImportSettings()))
    assert any(set(SURVEYS[name][0]) <= set(block.positions) for block in blocks)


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
