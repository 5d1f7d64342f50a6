import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import fairdash
from fairdash.stats.summaries import default_cut, difference, distribution, summarise
from tests.made_up import study


def read(frame):
    return fairdash.read_ratings(frame, scale=range(1, 6))


@given(st.integers(0, 10_000), st.integers(2, 5))
def test_values_match_pandas_and_lie_in_their_intervals(seed, cut):
    frame = study(seed, repeats=2).sample(frac=0.6, random_state=seed)
    by_item = frame.groupby("item")["rating"]
    expected = {
        "share": by_item.apply(lambda r: (r >= cut).mean()),
        "mean": by_item.mean(),
        "median": by_item.median(),
    }
    ratings = read(frame)
    for measure, values in expected.items():
        table = summarise(ratings, ["item"], measure, cut)
        assert_allclose(table["estimate"], values)
        assert table["estimate"].between(table["low"], table["high"]).all()
        assert list(table["n"]) == list(by_item.size())


def test_with_one_answer_each_the_intervals_are_wilsons_and_students():
    frame = study(effects=(0,), people=40)
    share = summarise(read(frame), [], "share", 4).iloc[0]
    wilson = stats.binomtest(int((frame["rating"] >= 4).sum()), 40).proportion_ci(method="wilson")
    assert_allclose(share[["low", "high"]], wilson)
    mean = summarise(read(frame), [], "mean", 4).iloc[0]
    assert_allclose(
        mean[["low", "high"]], stats.ttest_1samp(frame["rating"], 0).confidence_interval()
    )


@pytest.mark.parametrize("measure", ["share", "mean"])
def test_copying_everyones_answer_does_not_narrow_the_interval(measure):
    frame = study(effects=(0,), people=40)
    once, often = (summarise(read(f), [], measure, 4) for f in (frame, pd.concat([frame] * 10)))
    assert (often["high"] - often["low"]).item() >= 0.999 * (once["high"] - once["low"]).item()


@pytest.mark.parametrize("measure", ["share", "mean"])
def test_intervals_cover_the_truth_with_repeated_answers(measure):
    design = {"effects": (0, 1), "sd": 2.0, "repeats": 5}
    frame = study(1, people=25 * 600, **design)
    ratings = read(frame.assign(run=frame["participant"] // 25))
    truth = summarise(ratings, ["item"], measure, 4)["estimate"]
    levels = summarise(ratings.where(item="a"), ["run"], measure, 4)
    gaps = difference(ratings, ["run"], measure, 4, "item", ("a", "b"))
    for table, value in ((levels, truth[0]), (gaps, truth[0] - truth[1])):
        assert 0.93 <= ((table["low"] <= value) & (value <= table["high"])).mean() <= 0.985


def test_unanimous_cells_keep_some_doubt_and_one_person_gives_none():
    frame = study().assign(rating=5)
    for measure in ("share", "mean"):
        table = summarise(read(frame), ["item"], measure, 4)
        assert (table["low"] < table["estimate"]).all()
    assert summarise(read(frame[:4]), ["item"], "mean", 4)["low"].isna().all()


def test_difference_needs_both_sides_in_a_cell():
    frame = study()
    with pytest.raises(fairdash.InputError, match="No cell has ratings of both"):
        difference(read(frame.assign(copy=frame["item"])), ["copy"], "mean", 4, "item", ("a", "b"))


def test_distribution_keeps_unused_levels():
    frame = pd.DataFrame({"participant": [1, 2, 3], "rating": [1, 4, 4]})
    assert list(distribution(read(frame), [])["n"]) == [1, 0, 0, 2, 0]


def test_means_are_in_the_scales_own_numbers():
    ratings = fairdash.read_ratings(pd.DataFrame({"participant": [1, 2, 3], "rating": [0, 1, 2]}))
    assert summarise(ratings, [], "mean", 2)["estimate"].item() == 1


@pytest.mark.parametrize(("points", "cut"), [(2, 2), (5, 4), (6, 4), (7, 5)])
def test_default_cut_is_above_the_middle(points, cut):
    frame = pd.DataFrame({"participant": np.arange(points), "rating": np.arange(points) + 1})
    assert default_cut(fairdash.read_ratings(frame)) == cut
