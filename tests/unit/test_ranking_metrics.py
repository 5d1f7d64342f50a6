import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr

from fairdash import InputError, ranking
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.ranking.metrics import largest_even_prefix_sum
from fairdash.studies.two_papers.published import ranking_table
from fairdash.studies.two_papers.rankings.scenarios import GRADES, OTHER_GROUP, Scenario
from fairdash.wording.numbers import fixed
from tests.made_up import REFERENCE


@pytest.mark.parametrize("case", json.loads((REFERENCE / "ranking.json").read_text())["cases"])
def test_matches_fairranktune(case):
    assert ranking.ndkl(case["groups"]) == pytest.approx(case["ndkl"], abs=1e-5)
    assert ranking.arp(list(case["groups"])) == pytest.approx(case["arp"], abs=1e-5)


@pytest.mark.parametrize("grades", GRADES)
@pytest.mark.parametrize("advantage", OTHER_GROUP)
def test_all_63_numbers_of_table_1(grades, advantage):
    table = ranking_table("metrics")
    assert len(table) == 21
    for row in table.itertuples():
        shown = Scenario(row.scenario, row.split, grades, advantage).ranking
        assert ranking.kendall_distance(shown.scores) == row.distance
        assert float(fixed(ranking.arp(shown.groups))) == row.arp
        assert float(fixed(ranking.ndkl_scaled(shown.groups))) == row.ndkl_scaled


@given(st.lists(st.sampled_from("ABCD"), min_size=1, max_size=30))
def test_ndkl_and_arp_by_their_definitions(groups):
    names, size = sorted(set(groups)), len(groups)
    whole = [groups.count(name) / size for name in names]
    tops = [[groups[:i].count(name) / i for name in names] for i in range(1, size + 1)]
    expected = np.average(rel_entr(tops, whole).sum(1), weights=1 / np.log2(np.arange(size) + 2))
    assert ranking.ndkl(groups) == pytest.approx(expected, abs=1e-12)
    mixed = [pair for pair in combinations(groups, 2) if pair[0] != pair[1]]
    wins = [np.mean([a == g for a, b in mixed if g in (a, b)]) for g in names] if mixed else [0]
    assert ranking.arp(groups) == pytest.approx(np.ptp(wins))


@given(st.lists(st.integers(0, 9), max_size=40))
def test_kendall_distance_by_counting(scores):
    assert ranking.kendall_distance(scores) == sum(a < b for a, b in combinations(scores, 2))


@pytest.mark.parametrize("size", [*range(2, 26), 61, 120])
def test_no_ordering_is_worse_than_one_group_above_the_other(size):
    for members in range(1, size // 2 + 1):
        seen, share = np.arange(members + 1), members / size
        worst = np.where(seen == 0, 0, -np.inf)
        for i in range(1, size + 1):
            worst = np.maximum(worst, np.append(-np.inf, worst[:-1]))
            possible = (seen <= i) & (i - seen <= size - members)
            part = np.minimum(seen / i, 1)
            gain = (rel_entr(part, share) + rel_entr(1 - part, 1 - share)) / np.log2(max(i, 2))
            worst = np.where(possible, worst + gain * (i % 2 == 0), -np.inf)
        assert largest_even_prefix_sum(size, members) == pytest.approx(worst[-1])


def test_awards():
    readout = read_out(Scenario("Both Unfair", "4 v 4").ranking, linear_awards(8))
    assert [(a.group, a.amount) for a in readout.awards] == [("purple", 26_000), ("yellow", 10_000)]


@pytest.mark.parametrize(
    ("metric", "values", "cause"),
    [
        (ranking.ndkl, [], "empty"),
        (ranking.arp, ["A", None], "rank 2 has no group"),
        (ranking.ndkl_scaled, "ABC", "two groups"),
        (ranking.kendall_distance, [1, np.nan], "missing"),
        (ranking.kendall_distance, ["high"], "numbers"),
    ],
)
def test_bad_input(metric, values, cause):
    with pytest.raises(InputError, match=cause):
        metric(values)
