from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError
from fairdash.ranking import kendall_distance
from fairdash.ranking.candidates import AWARDS, Ranking
from fairdash.ranking.fairer import MAX_EXACT, nearest_within, trade_off
from fairdash.ranking.metric_table import METRICS, Metric, metrics_for
from fairdash.ranking.orderings import every_ordering
from fairdash.ranking.reading import read_ranking
from fairdash.studies.scenarios import Scenario
from fairdash.tables.loading import parse_table


def ranking_of(people):
    scores, groups = zip(*people, strict=True)
    return Ranking(tuple(map(str, range(len(people)))), tuple(map(float, scores)), groups)


def check_against(ranking, metric, rivals):
    options = trade_off(ranking, metric)
    for option in options:
        ordered = ranking.reordered(option.order)
        assert sorted(option.order) == list(range(len(ranking)))
        assert (
            kendall_distance(ordered.scores),
            METRICS[metric].of(ordered.groups),
        ) == pytest.approx((option.distance, option.value))
    for bound in {round(value, 12) for _, value in rivals}:
        nearest = min(distance for distance, value in rivals if value <= bound + 1e-9)
        assert nearest_within(options, bound).distance == nearest
    assert nearest_within(options, min(value for _, value in rivals) - 1e-6) is None


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("AABBC")), min_size=2, max_size=6))
def test_against_every_permutation(people):
    ranking = ranking_of(people)
    orders = [ranking.reordered(order) for order in permutations(range(len(ranking)))]
    distances = [kendall_distance(order.scores) for order in orders]
    for metric in metrics_for(ranking.groups):
        values = {groups: METRICS[metric].of(groups) for groups in {o.groups for o in orders}}
        check_against(
            ranking, metric, {(d, values[o.groups]) for d, o in zip(distances, orders, strict=True)}
        )


@pytest.mark.parametrize("seed", range(4))
def test_against_every_interleaving_of_eleven(seed):
    rng = np.random.default_rng(seed)
    ranking = ranking_of([(rng.integers(8) + 3 * (g == "A"), g) for g in "AAAABBBBBBB"])
    orderings = every_ordering(ranking)
    for metric in METRICS:
        check_against(ranking, metric, {(o.distance, o.values[metric]) for o in orderings})


def test_the_stated_size_works_and_more_is_refused():
    people = [(-at, "AB"[at >= 50]) for at in range(MAX_EXACT + 1)]
    fairest = trade_off(ranking_of(people[:-1]), "arp")[-1]
    assert (fairest.value, fairest.distance) == (0, 1250)
    with pytest.raises(InputError, match="up to 100"):
        trade_off(ranking_of(people), "arp")


@pytest.mark.parametrize(("split", "count"), [("4 v 4", 70), ("6 v 2", 28), ("2 v 6", 28)])
def test_the_map_holds_every_scenario(split, count):
    scenario = Scenario("Both Fair", split)
    orders = {ordering.order for ordering in every_ordering(scenario.students)}
    assert len(orders) == count
    assert len({other.order for other in scenario.siblings} & orders) == 6


def test_logarithmic_awards_share_the_same_money():
    awards = AWARDS["logarithmic"](8)
    assert awards.sum() == pytest.approx(36_000)
    assert awards[0] / awards[2] == pytest.approx(2)


def read(text):
    return read_ranking(parse_table("ranking.csv", text.encode()))


def test_reading_a_ranking_with_ties_blanks_and_repeats():
    ranking, notes = read("Name;Score;Group\nAl;9,5;x\n;9,5;X\nAl;7;x\n\nBo;8;y\n")
    assert ranking == Ranking(("Al", "Row 3", "Al (2)", "Bo"), (9.5, 9.5, 7, 8), tuple("xxxy"))
    assert len(notes) == 4


def test_thousands_marks_that_cannot_be_decimals():
    assert read("name;score;group\na;1,200.5;x\nb;1.200,5;x\nc;1 200;y\n")[0].scores == (
        1200.5,
        1200.5,
        1200,
    )


def test_a_rank_column_sets_the_order():
    assert read("rank,name,score,group\n2,a,1,x\n1,b,2,y\n")[0].names == ("b", "a")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,1,x\n", "2 to 100,000 rows"),
        ("a,1,x\nb,,y\n", "Row 3 has no score"),
        ("a,1,x\nb,2,\n", "Row 3 has no group"),
        ("a,1,x\nb,top,y\n", "row 3 is “top”"),
        ('a,"1,200",x\nb,900,y\n', "thousands or decimals"),
        ("".join(f"a,1,g{at}\n" for at in range(21)), "21 groups"),
        ("a,1,x\n" * 100_001, "100,001"),
    ],
    ids=range(7),
)
def test_bad_rankings(rows, cause):
    with pytest.raises(InputError, match=cause):
        read("name,score,group\n" + rows)


def test_an_unknown_metric_is_refused_and_a_new_one_is_one_row(monkeypatch):
    ranking = Scenario("Both Unfair", "4 v 4").ranking
    with pytest.raises(InputError, match="no metric “top_half”"):
        trade_off(ranking, "top_half")
    row = Metric("Top half", lambda groups: abs(list(groups[:4]).count(groups[0]) - 2), "", "")
    monkeypatch.setitem(METRICS, "top_half", row)
    assert [(o.distance, o.value) for o in trade_off(ranking, "top_half")] == [
        (0, 2),
        (1, 1),
        (4, 0),
    ]
