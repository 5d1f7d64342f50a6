import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import fairdash
from fairdash.analyses.wilcoxon import sentences as words
from fairdash.stats.holm import holm
from fairdash.stats.rank_tests.pairwise import compare_levels
from fairdash.studies import ranking_sample
from tests.made_up import FROM_R, REFERENCE, study

CASES = json.loads((REFERENCE / "wilcoxon.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_matches_r(case):
    result = (fairdash.signed_rank if case["paired"] else fairdash.rank_sum)(case["x"], case["y"])
    assert result.statistic == case["statistic"]
    assert result.p == pytest.approx(case["p"], rel=1e-6, abs=0)
    assert result.method == case["method"]


def test_effect_sizes_match_pingouin():
    import pingouin

    x, y = CASES[2]["x"], CASES[2]["y"]
    assert fairdash.signed_rank(x, y).effect == pytest.approx(pingouin.wilcoxon(x, y)["RBC"].item())
    assert fairdash.rank_sum(x, y).effect == pytest.approx(pingouin.mwu(x, y)["RBC"].item())


@given(*[st.lists(st.integers(1, 6), min_size=1, max_size=20)] * 2)
def test_w_counts_the_pairs_won(x, y):
    won = sum((a > b) + (a == b) / 2 for a in x for b in y)
    assert fairdash.rank_sum(x, y).statistic == won
    assert_allclose(fairdash.rank_sum(x, y).p, fairdash.rank_sum(y, x).p)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [([1, 2], [1], "needs pairs"), (["a"], [1], "numbers only"), ([np.nan], [1], "not missing")],
)
def test_bad_input(x, y, cause):
    with pytest.raises(fairdash.InputError, match=cause):
        fairdash.signed_rank(x, y)


@pytest.mark.parametrize(("factor", "test"), [("topic", "signed rank"), ("team", "rank sum")])
def test_all_pairs_match_r_whatever_the_row_order(factor, test):
    r = json.loads((FROM_R / "ranks.json").read_text())[factor]
    frame = pd.read_csv(FROM_R / "ranks.csv").sample(frac=1, random_state=1)
    result = compare_levels(fairdash.read_ratings(frame), factor)
    assert result.pairs["method"].str.contains(test).all()
    assert list(result.pairs["statistic"]) == r["statistic"]
    assert_allclose(result.pairs["p"], r["p"], rtol=1e-6)
    assert_allclose(result.pairs["p_holm"], r["p_holm"], rtol=1e-6)
    assert result.overall.statistic == pytest.approx(r["overall"]["statistic"])
    assert result.overall.p == pytest.approx(r["overall"]["p"])
    assert "were averaged" in " ".join(words.about_the_tests(result))


def test_one_pair_keeps_its_direction():
    result = compare_levels(fairdash.read_ratings(study(people=40)), "item", ("d", "a"))
    pair = result.pairs.iloc[0]
    assert (pair["a"], pair["higher"], pair["p_holm"]) == ("d", "d", pair["p"])
    assert words.headline(result) == "“d” is rated above “a”"


def test_untestable_pairs_say_so_and_the_rest_finish():
    frame = study()
    frame.loc[frame["item"] == "b", "rating"] = frame.loc[frame["item"] == "a", "rating"].to_numpy()
    frame = frame[(frame["item"] != "d") | (frame["participant"] == 0)]
    result = compare_levels(fairdash.read_ratings(frame), "item")
    pairs = result.pairs.set_index(["a", "b"])
    assert "identical" in pairs.loc[("a", "b"), "note"]
    assert "Fewer than two" in pairs.loc[("a", "d"), "note"]
    assert list(pairs.dropna(subset="p_holm").index) == [("a", "c"), ("b", "c")]
    assert [bool(letters) for letters in result.levels["letters"]] == [True, True, True, False]


def test_one_person_in_both_groups_does_not_make_it_paired():
    frame = study(people=30, effects=(0, 1))
    keep = (frame["participant"] % 2 == (frame["item"] == "a")) | (frame["participant"] == 0)
    pair = compare_levels(fairdash.read_ratings(frame[keep]), "item").pairs.iloc[0]
    assert "rank sum" in pair["method"]
    assert pair["n_a"] + pair["n_b"] == 29
    assert "1 who rated both" in pair["note"]


def test_a_pair_of_numbers_matches_levels_as_where_does():
    by_number, by_text = (
        compare_levels(ranking_sample(), "condition", pair).pairs for pair in ((7, 8), ("7", "8"))
    )
    assert by_number.equals(by_text)


@given(st.integers(0, 10_000))
def test_means_tie_exactly_when_their_fractions_do(seed):
    rng = np.random.default_rng(seed)
    answers = [[rng.integers(1, 8, rng.choice([3, 6, 7])) for _ in range(25)] for _ in "xy"]
    exact = [[Fraction(int(own.sum()), len(own)) for own in side] for side in answers]
    whole = [[int(42 * mean) for mean in side] for side in exact]  # no round-off at all
    rounded = [[sum(own / len(own)) for own in side] for side in answers]
    for test in (fairdash.signed_rank, fairdash.rank_sum):
        assert test(*rounded) == test(*whole)


def test_a_small_real_difference_is_no_tie():
    assert fairdash.signed_rank([1e6 + 1e-6, 2e-20, 3], [1e6, 1e-20, 1]).statistic == 6


@pytest.mark.parametrize("seed", range(40))
def test_p_values_are_scipys(seed):
    rng = np.random.default_rng(seed)
    size, other = rng.integers([4, 1], 60)
    x, y, z = (rng.normal(shift, 1, n) for shift, n in ((0, size), (seed % 3, size), (1, other)))
    if seed % 2:
        x, y, z = x.round(), y.round() + 0.5 * (seed % 4 == 1), z.round()
    paired, apart = fairdash.signed_rank(x, y), fairdash.rank_sum(x, z)
    method = "exact" if "exact" in paired.method else "approx"
    assert paired.p == pytest.approx(
        stats.wilcoxon(x, y, correction=True, method=method).pvalue, rel=1e-9
    )
    method = "exact" if "exact" in apart.method else "asymptotic"
    assert (apart.statistic, apart.p) == pytest.approx(
        tuple(stats.mannwhitneyu(x, z, method=method)), rel=1e-9
    )


def test_holm_leaves_out_a_test_that_has_no_p():
    p = pd.Series([0.04, np.nan, 0.01, 0.03], index=list("abcd"))
    assert_allclose(holm(p)[list("abcd")], [0.06, np.nan, 0.03, 0.06])
    assert holm(p[["b"]]).isna().all()


def test_a_summary_loads_no_slow_library():
    code = """import sys, fairdash
from fairdash import studies
from fairdash.stats.summaries import summarise
summarise(studies.ranking_sample(), ["scenario", "advantage"], "share", 4)
print({"pingouin", "scipy.stats"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
