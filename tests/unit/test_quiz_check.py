"""The quiz's check against plain readings."""

from itertools import combinations
from statistics import mean

import pytest

from benchmarks.quiz_readings import known_reading, take_quiz
from fairdash.classification import Elicitation
from fairdash.classification.checking import check, with_further
from fairdash.classification.notions import GROUPS
from fairdash.classification.questions import question_space
from fairdash.classification.readings import READINGS, SINGLING_OUT, Reading, every_blame
from fairdash.classification.results import quiz_table, read_results
from fairdash.importing.files.loading import parse_table
from fairdash.origin import Origin
from fairdash.tables.export import to_csv
from fairdash.wording.quiz import by_the_study
from fairdash.wording.stories import STORIES

SIDES = "BABBAABBABABAAABAAAB"  # for seed 7, always the wider gap in miss rates


def miss_rates(truth, flagged):
    cases = ([at for at in group if truth[at]] for group in GROUPS.values())
    return [mean(1 - flagged[at] for at in own) for own in cases if own]


BY_HAND = {
    Reading("FNP", "gap"): lambda *q: max(miss_rates(*q)) - min(miss_rates(*q)),
    Reading("FNP", "average gap"): lambda *q: mean(
        abs(a - b) for a, b in combinations(miss_rates(*q), 2)
    ),
    Reading("DP", "race"): lambda _, flagged: abs(sum(flagged[:5]) - sum(flagged[5:])),
    Reading(SINGLING_OUT): lambda _, flagged: (
        sum(any(flagged[at] for at in g) for g in GROUPS.values()) == 1
    ),
}


@pytest.mark.parametrize("reading", BY_HAND, ids=str)
def test_readings_against_plain_arithmetic(reading):
    for index in range(0, len(question_space()), 97):
        q = question_space().question(index)
        lean = round(BY_HAND[reading](q.truth, q.a) - BY_HAND[reading](q.truth, q.b), 9)
        assert every_blame()[index, READINGS.index(reading)] == (lean > 0) - (lean < 0)


@pytest.mark.slow
def test_followers_of_plain_readings_are_seldom_told_a_wrong_view():
    runs = [
        (reading.view, take_quiz(known_reading(at), slip, seed=2 * at + bool(slip)))
        for at, reading in enumerate(READINGS)
        for slip in (0, 0.1)
    ]
    study, first, last = (
        mean(said[at] not in (None, view) for view, said in runs) for at in range(3)
    )
    assert max(first, last) <= 0.05 < 0.15 < study
    assert mean(said[2] == view for view, said in runs) > 0.8


def test_coin_tosses_are_seldom_given_a_notion():
    assert sum(bool(take_quiz(lambda _: 0.0, 0, seed)[1]) for seed in range(40)) <= 2


def test_further_questions_are_new_and_do_not_change_between_releases():
    answered, _ = with_further(7, SIDES, "ABABABABABABABA")
    assert len({(q.truth, frozenset((q.a, q.b))) for q, _ in answered}) == 35
    assert "".join(map(str, answered[20][0].a + answered[34][0].b)) == "11100000000001011011"


def test_a_download_keeps_further_answers_and_the_studys_result():
    quiz, further = Elicitation(7, SIDES), with_further(7, SIDES, "AB")[0][20:]
    table = quiz_table(quiz, "crime", [""] * 22, further=further)
    (found,) = read_results([parse_table("q.csv", to_csv(table, Origin("Observed", "quiz")))])
    assert "".join(table["more_discriminatory"]) == SIDES + "AB"
    assert found.notions(0.8).tolist() == ["EP"]
    told = check(with_further(7, SIDES, "AB")[0]).clear or "none"
    assert found.people["told"].tolist() == [told] != ["EP"]


def test_a_tie_names_each_notion():
    tied = {"DP": 0.1, "EP": 0.4, "FDP": 0.4, "FNP": 0.1}
    assert "equal accuracy and equal false alarms at 40%" in by_the_study(tied, STORIES["crime"])
