"""Which order of an uploaded file is audited, and when the playground asks."""

import numpy as np
import pandas as pd
import pytest

from fairdash.importing.files.loading import load_table
from fairdash.ranking.columns import Columns
from fairdash.ranking.metrics import selection_ratio
from fairdash.ranking.order import Order, UnclearOrder, possible_orders, settle_order
from fairdash.ranking.reading import read_ranking, tied_at_the_cut, with_new_rank
from tests.made_up import ROOT

THREE_MODELS = ROOT / "tests" / "cases" / "shortlists" / "three-models.csv"
MIXED = [3, 8, 1, 6, 2, 7, 5, 4]


def table_of(**columns):
    return load_table(pd.DataFrame({"name": list("abcdefgh"), "group": list("xy" * 4), **columns}))


def names(table, chosen=None, sort=None):
    return "".join(read_ranking(table, order=settle_order(table, chosen, sort))[0].names)


@pytest.mark.parametrize("sort", [None, "score"])
def test_three_scores_bring_a_question(sort):
    with pytest.raises(UnclearOrder, match="“score_current”, “score_reweighted”, “score_parity”"):
        settle_order(load_table(THREE_MODELS), sort=sort)


def test_a_lone_score_is_the_order():
    frame = pd.read_csv(THREE_MODELS).drop(columns=["score_reweighted", "score_parity"])
    ranking, _ = read_ranking(load_table(frame))
    assert selection_ratio(ranking.codes, 200) == pytest.approx(0.39, abs=0.005)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"score": MIXED}, "bfdghaec"),
        ({"TestScore": MIXED, "age": MIXED[::-1]}, "bfdghaec"),
        ({"probability": np.divide(MIXED, 10)}, "bfdghaec"),
        ({"score": [9, 9, 8, 7, 7, 3, 2, 1]}, "abcdefgh"),
        ({"rank": MIXED}, "ceahgdfb"),
        ({"rank": MIXED, "score": np.negative(MIXED)}, "ceahgdfb"),
        ({"hired": [0, 1] * 4}, "abcdefgh"),
    ],
)
def test_files_that_leave_no_doubt(columns, expected):
    assert names(table_of(**columns)) == expected


@pytest.mark.parametrize(
    ("columns", "doubt"),
    [
        ({"rank": MIXED, "score": MIXED}, "different orders"),
        ({"rank_old": MIXED, "rank_new": MIXED[::-1]}, "more than one rank"),
        ({"risk_score": MIXED}, "a high or a low"),
        ({"score": range(8)}, "from low “score” to high"),
        ({"score": [8, 7, 5, 6, 4, 2, 3, 1]}, "a ranking of their own"),
        ({"model_b": MIXED}, "“model_b” could be one"),
    ],
)
def test_files_that_could_mean_two_things(columns, doubt):
    with pytest.raises(UnclearOrder, match=doubt):
        read_ranking(table_of(**columns))


def test_what_is_stated_settles_it():
    table = table_of(rank=MIXED, score=MIXED)
    assert names(table, sort="given") == names(table, {"rank": 2}) == "ceahgdfb"
    assert names(table, sort="score") == names(table, {"rank": None}) == "bfdghaec"
    assert names(table, {"rank": None}, "given") == "abcdefgh"


def test_every_offered_order_is_the_one_then_audited():
    table = table_of(rank=MIXED, risk=MIXED[::-1], age=range(20, 28))
    orders = possible_orders(table, {})
    assert len({order.in_words(table) for order in orders}) == 7
    for order in orders:
        chosen = {"score": order.columns.score, "rank": order.columns.rank}
        assert settle_order(table, chosen, "score" if order.by_score else "given") == order


def test_a_score_that_is_best_when_low_stays_in_the_download():
    table = table_of(risk=MIXED)
    order = settle_order(table, {"rank": 2})
    download = with_new_rank(table, order.columns, read_ranking(table, order=order)[0])
    assert list(download["risk"]) == list(map(str, sorted(MIXED)))


def test_a_tie_that_the_shortlist_divides():
    table, order = table_of(score=[2, 5, 2, 9, 2, 1, 1, 0]), Order(Columns(0, 2, 1), by_score=True)
    ties = [tied_at_the_cut(table, order, top) for top in (2, 3, 4, 5, 8)]
    assert ties == [None, (3, 5), (3, 5), None, None]
