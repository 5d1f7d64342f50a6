import json
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError
from fairdash.charts.palette import BLUE, GOLD, GREEN, colours
from fairdash.importing.files.loading import parse_table
from fairdash.origin import Origin
from fairdash.ranking import exposure_ratio, kendall_distance
from fairdash.ranking.candidates import AWARDS, Ranking
from fairdash.ranking.columns import Columns, guess_columns
from fairdash.ranking.fairer import MAX_EXACT, trade_off
from fairdash.ranking.greedy import det_const_sort, part_way
from fairdash.ranking.metric_table import METRICS, Metric, metrics_for
from fairdash.ranking.metrics import group_codes, selection_ratio
from fairdash.ranking.order import Order
from fairdash.ranking.orderings import every_ordering
from fairdash.ranking.proposal import search
from fairdash.ranking.reading import read_ranking, with_new_rank
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.tables.export import to_csv
from tests.made_up import ROOT

REFERENCE = json.loads((ROOT / "tests/reference/reranking.json").read_text())


def ranking_of(people):
    scores, groups = zip(*people, strict=True)
    return Ranking(tuple(map(str, range(len(people)))), tuple(map(float, scores)), groups)


def check_against(ranking, metric, rivals):
    found = trade_off(ranking, metric)
    assert found.is_exact
    for option in found.options:
        ordered = ranking.reordered(option.order)
        assert sorted(option.order) == list(range(len(ranking)))
        assert (kendall_distance(ordered.scores), metric.of(ordered.groups)) == pytest.approx(
            (option.distance, option.value)
        )
    sign = -1 if metric.fairest else 1
    for bound in {round(value, 12) for _, value in rivals}:
        nearest = min(distance for distance, value in rivals if sign * (value - bound) <= 1e-9)
        assert found.nearest_within(bound).distance == nearest
    assert found.nearest_within(sign * (min(sign * value for _, value in rivals) - 1e-6)) is None


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("AABBC")), min_size=2, max_size=6))
def test_against_every_permutation(people):
    ranking = ranking_of(people)
    orders = [ranking.reordered(order) for order in permutations(range(len(ranking)))]
    distances = [kendall_distance(order.scores) for order in orders]
    for metric in metrics_for(ranking.groups, top=2).values():
        values = {groups: metric.of(groups) for groups in {o.groups for o in orders}}
        check_against(
            ranking, metric, {(d, values[o.groups]) for d, o in zip(distances, orders, strict=True)}
        )


@pytest.mark.parametrize("seed", range(4))
def test_against_every_interleaving_of_eleven(seed):
    rng = np.random.default_rng(seed)
    ranking = ranking_of([(rng.integers(8) + 3 * (g == "A"), g) for g in "AAAABBBBBBB"])
    metrics = metrics_for(ranking.groups, top=4)
    orderings = every_ordering(ranking, metrics)
    for key, metric in metrics.items():
        check_against(ranking, metric, {(o.distance, o.values[key]) for o in orderings})


def test_the_stated_size_is_exact_and_more_is_not():
    people = [(-at, "AB"[at >= 50]) for at in range(MAX_EXACT + 1)]
    found = trade_off(ranking_of(people[:-1]), METRICS["arp"])
    assert (found.is_exact, found.options[-1].value, found.options[-1].distance) == (True, 0, 1250)
    assert not trade_off(ranking_of(people), METRICS["arp"]).is_exact


@pytest.mark.parametrize("seed", range(5))
def test_a_proposal_is_the_least_change_to_the_readers_own_ranking(seed):
    rng = np.random.default_rng(seed)
    ranking = ranking_of(
        list(zip(rng.permutation(6), rng.permutation(list("AAABBB")), strict=True))
    )
    orders = list(permutations(range(6)))
    for metric in metrics_for(ranking.groups, top=3).values():
        found = search(ranking, metric)
        assert found.value == metric.of(ranking.groups)
        bound = found.default_bound
        swaps = [
            sum(a > b for a, b in combinations(order, 2))
            for order in orders
            if metric.is_within(metric.of(ranking.codes[list(order)]), bound)
        ]
        best = found.from_here.nearest_within(bound)
        assert (best and best.distance) == min(swaps, default=None)
        assert not best or metric.is_within(best.value, found.value)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=60), st.floats(0.01, 1))
def test_greedy_orders_keep_everybody_and_each_groups_own_order(groups, strength):
    codes = group_codes(groups)
    for order in (det_const_sort(codes), part_way(codes, strength)):
        assert sorted(order) == list(range(len(codes)))
        assert all((np.diff(order[codes[order] == code]) > 0).all() for code in set(codes))


@pytest.mark.parametrize("case", REFERENCE["reranked"], ids=lambda case: len(case["groups"]))
def test_det_const_sort_and_exposure_are_fairranktunes(case):
    assert det_const_sort(group_codes(case["groups"])).tolist() == case["order"]
    assert exposure_ratio(case["groups"]) == pytest.approx(case["exposure_ratio"], abs=1e-12)


def test_500_people_in_four_groups_are_made_fair_by_every_metric():
    rng = np.random.default_rng(1)
    groups = rng.choice(4, 500, p=[0.4, 0.3, 0.2, 0.1])
    ranking = ranking_of(list(zip(rng.normal(-0.5 * groups), map(str, groups), strict=True)))
    aims = {"ndkl": 0.03, "arp": 0.02, "exposure": 0.95, "four_fifths": 0.8}
    for key, metric in metrics_for(ranking.groups, top=50).items():
        found = trade_off(ranking, metric)
        best = found.nearest_within(aims[key])
        new = ranking.reordered(best.order)
        assert metric.is_within(metric.of(new.groups), aims[key])
        assert sum(a < b for a, b in combinations(new.scores, 2)) == best.distance
        assert found.options[0].distance == 0 < best.distance


def test_the_four_fifths_ratio_compares_rates_and_not_counts():
    assert selection_ratio("AABAAAABBB", 3) == pytest.approx((1 / 4) / (2 / 6))
    assert selection_ratio("AABC", 2) == 0
    assert selection_ratio("AABC", 4) == 1


def test_a_group_named_after_a_colour_has_it():
    assert colours(["Green", "Yellow team", "other"]) == {
        "Green": GREEN,
        "Yellow team": GOLD,
        "other": BLUE,
    }
    assert len(set(colours(["light blue", "dark blue", "x"]).values())) == 3


@pytest.mark.parametrize(("split", "count"), [("4 v 4", 70), ("6 v 2", 28), ("2 v 6", 28)])
def test_the_map_holds_every_scenario(split, count):
    scenario = Scenario("Both Fair", split)
    orders = {ordering.order for ordering in every_ordering(scenario.students, {})}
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
    assert ranking == Ranking(("Al", "Row 3", "Bo", "Al (2)"), (9.5, 9.5, 8, 7), tuple("xxyx"))
    assert len(notes) == 6


def test_thousands_marks_that_cannot_be_decimals():
    assert read("name;score;group\na;1,200.5;x\nb;1.200,5;x\nc;1 200;y\n")[0].scores == (
        1200.5,
        1200.5,
        1200,
    )


def test_a_rank_column_sets_the_order():
    assert read("rank,name,score,group\n2,a,1,x\n1,b,2,y\n")[0].names == ("b", "a")


def test_columns_are_found_by_their_words_or_chosen():
    text = "Applicant ID,Position,Gender,Race,Test score,Ranking\na,cook,f,x,1,2\nb,clerk,m,y,2,1\n"
    ranking, notes = read(text)
    assert ranking == Ranking(("b", "a"), (2, 1), ("m", "f"))
    assert notes[-1] == "Columns not used: “Position”, “Race”."
    table = parse_table("ranking.csv", text.encode())
    assert read_ranking(table, order=Order(Columns(1, None, 3)))[0] == Ranking(
        ("cook", "clerk"), (2, 1), ("x", "y")
    )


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


def test_a_new_metric_is_one_row(monkeypatch):
    ranking = Scenario("Both Unfair", "4 v 4").ranking
    row = Metric("Top half", lambda groups: abs(list(groups[:4]).count(groups[0]) - 2), "", "")
    monkeypatch.setitem(METRICS, "top_half", row)
    assert [
        (o.distance, o.value)
        for o in trade_off(ranking, metrics_for(ranking.groups)["top_half"]).options
    ] == [
        (0, 2),
        (1, 1),
        (4, 0),
    ]


@pytest.mark.parametrize("seed", range(25))
def test_a_long_shortlists_change_is_the_least_of_every_way_to_fill_it(seed):
    rng = np.random.default_rng(seed)
    groups = rng.choice(list("ABCD"), 60, p=rng.dirichlet([4] * 4))
    scores = rng.normal(-0.7 * group_codes(groups))
    ranking = ranking_of(list(zip(scores, map(str, groups), strict=True))).in_score_order()
    top = int(rng.integers(1, 61))
    places = [np.flatnonzero(ranking.codes == code) for code in set(ranking.codes)]
    ways = []
    for counts in product(*(range(len(own) + 1) for own in places)):
        if sum(counts) == top:
            rates = [count / len(own) for count, own in zip(counts, places, strict=True)]
            chosen = sorted(
                np.concatenate([own[:n] for own, n in zip(places, counts, strict=True)])
            )
            ways.append((sum(at - n for n, at in enumerate(chosen)), min(rates) / max(rates)))
    found = trade_off(ranking, metrics_for(groups, top)["four_fifths"])
    highest = max(ratio for _, ratio in ways)
    assert found.is_exact and found.options[-1].value == pytest.approx(highest)
    for bound in [*np.arange(101) / 100, highest]:
        least = min((swaps for swaps, ratio in ways if ratio >= bound - 1e-9), default=None)
        assert getattr(found.nearest_within(bound), "distance", None) == least


def test_a_download_keeps_the_authors_own_table_and_adds_the_new_rank():
    table = parse_table("r.csv", b"name,Group,rank,office\nA,x,2,Rome\nA,y,3,Oslo\n,x,1,Lima")
    columns = guess_columns(table)
    ranking, _ = read_ranking(table, order=Order(columns))
    assert with_new_rank(table, columns, ranking.reordered([2, 0, 1])).to_dict("list") == {
        "new_rank": [1, 2, 3],
        "name": ["A", "", "A"],
        "Group": ["y", "x", "x"],
        "rank": ["3", "1", "2"],
        "office": ["Oslo", "Lima", "Rome"],
    }


def test_a_second_reranking_carries_its_own_label():
    content = b"name,group,rank\nA,x,1\nB,y,2\nC,x,3"
    for aim in ("NDKL", "ARP"):
        table = parse_table("r.csv", content)
        columns = guess_columns(table)
        ranking, _ = read_ranking(table, order=Order(columns))
        content = to_csv(with_new_rank(table, columns, ranking), Origin("Computed", f"for {aim}"))
    last = parse_table("r.csv", content)
    assert last.names == ["new_rank (2)", "new_rank", "name", "group", "rank", "data_origin"]
    assert last.values(5) == ["Computed: for ARP"]
