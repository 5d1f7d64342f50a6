import json
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fairdash import InputError
from fairdash.classification import Elicitation, choice_probabilities
from fairdash.classification.elicitation import matched_notion, most_informative, updated
from fairdash.classification.examples import EXAMPLES, side_by_side
from fairdash.classification.notions import NOTIONS, group_rates, inequality
from fairdash.classification.questions import TRUTHS, question_space
from fairdash.classification.simulation import simulate
from tests.made_up import REFERENCE

AUTHORS = json.loads((REFERENCE / "elicitation.json").read_text())


def likelihood(question):
    return np.array(list(choice_probabilities(question.truth, question.a, question.b).values()))


def delta(beliefs, chances):
    joints = (chances * beliefs, (1 - chances) * beliefs)
    return sum((j**2).sum(axis=-1) / j.sum(axis=-1) for j in joints) - (beliefs**2).sum()


@pytest.mark.parametrize("case", AUTHORS["tests"], ids=range(len(AUTHORS["tests"])))
def test_rates_entropies_and_choices_match_the_authors(case):
    chances = choice_probabilities(case["truth"], case["predictions_A"], case["predictions_B"])
    for notion, expected in case["notions"].items():
        assert chances[notion] == pytest.approx(expected["p_A_more_discriminatory"], abs=1e-9)
        for side in "AB":
            rates = group_rates(notion, case["truth"], case[f"predictions_{side}"])
            assert_allclose(rates, np.array(expected[f"group_rates_{side}"], float), atol=1e-9)
            assert inequality(rates) == pytest.approx(expected[f"entropy_{side}"], abs=1e-9)


@pytest.mark.parametrize("sequence", AUTHORS["sequences"], ids=lambda s: s["simulated_notion"])
def test_posteriors_and_gains_match_the_authors(sequence):
    beliefs = np.full(4, 0.25)
    for step in sequence["steps"]:
        labels = (step[part] for part in ("truth", "predictions_A", "predictions_B"))
        chances = np.array(list(choice_probabilities(*labels).values()))
        if step["selection_gain"] is not None:
            gains = question_space().gains(beliefs[None])[0]
            assert np.abs(gains - step["selection_gain"]).min() < 1e-9
        beliefs = updated(beliefs, chances, step["chosen_as_more_discriminatory"] == "A")
        assert_allclose(beliefs, [step["posterior_after"][n] for n in NOTIONS], atol=1e-9, rtol=0)


def test_the_size_of_the_space():
    space = question_space()
    assert (space.unpruned, len(space), len(space.kind_sizes)) == (37_160, 29_833, 1_564)
    assert space is question_space(False)


def test_the_space_by_brute_force():
    count = 0
    for truth in TRUTHS:
        alike = {}
        for labels in product("01", repeat=10):
            pairs = list(zip(truth, labels, strict=True))
            if len(set(pairs)) == 4 and (right := sum(a == b for a, b in pairs)) > 5:
                alike.setdefault((right, labels.count("1")), []).append(labels)
        for group in alike.values():
            count += sum(len(set(zip(a, b, strict=True))) == 4 for a, b in combinations(group, 2))
    assert count == question_space().unpruned


@settings(max_examples=15)
@given(st.integers(0, 10**9), st.text("AB", min_size=20, max_size=20))
def test_each_question_is_the_best_one_not_yet_asked(seed, answers):
    quiz, asked = Elicitation(seed), []
    for side in answers:
        beliefs, chances = np.array(list(quiz.posterior.values())), likelihood(quiz.question)
        if asked:
            gain = delta(beliefs, chances) + 1e-12
            better = (delta(beliefs, question_space().likelihood) > gain).sum()
            assert better == sum(delta(beliefs, earlier) > gain for earlier in asked)
        asked.append(chances)
        quiz.answer(side)
        joint = beliefs * (chances if side == "A" else 1 - chances)
        assert_allclose(list(quiz.posterior.values()), joint / joint.sum())
    questions = [step.question for step in quiz.history]
    assert len({(q.truth, frozenset([q.a, q.b])) for q in questions}) == 20
    assert Elicitation(seed, answers).history == quiz.history


def test_a_saved_quiz_never_changes():
    question = Elicitation(2019, "ABBABAABBA").question
    assert ["".join(map(str, part)) for part in vars(question).values()] == [
        "1011010100",
        "0001111100",
        "1010101100",
    ]


def test_undo_returns_to_the_same_question():
    quiz = Elicitation(5, "ABA")
    quiz.undo()
    assert (quiz.question, quiz.answers) == (Elicitation(5, "AB").question, "AB")


@pytest.mark.parametrize("notion", range(4))
def test_a_consistent_follower_is_always_found(notion):
    for seed in range(10):
        quiz = Elicitation(seed)
        for _ in range(20):
            quiz.answer("A" if likelihood(quiz.question)[notion] >= 0.5 else "B")
        assert matched_notion(quiz.posterior) == NOTIONS[notion]
        assert len(most_informative(quiz.history)) == 3


def test_always_choosing_a_is_no_better_than_guessing():
    quizzes = [Elicitation(seed, "A" * 20) for seed in range(100)]
    assert sum(matched_notion(quiz.posterior) is not None for quiz in quizzes) < 30
    assert len({quiz.history[0].question for quiz in quizzes}) > 95


def test_error_rate_disagrees_with_accuracy_on_some_questions():
    labels = ("1011010100", "1110000000", "0011011001")
    usual, other = choice_probabilities(*labels), choice_probabilities(*labels, error_rate=True)
    assert [usual[notion] == other[notion] for notion in NOTIONS] == [True, False, True, True]


def test_the_playgrounds_own_rates_and_its_corner_cases():
    truth, flags = [1, 0, 0, 1, 1, 0, 0, 1, 1, 0], [0, 1, 0, 1, 1, 0, 0, 0, 0, 0]
    assert_allclose(group_rates("FPP", truth, flags), [1 / 2, np.nan, 0, 0])
    assert_allclose(group_rates("FOP", truth, flags), [1 / 2, np.nan, 0, 2 / 3])
    assert inequality(np.zeros(4)) == inequality(np.full(4, np.nan)) == 0


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_shows_a_conflict(name):
    table = side_by_side(EXAMPLES[name])
    assert set(table[table["blamed"] & table["notion"].isin(NOTIONS)]["algorithm"]) == {"A", "B"}


def test_bad_input():
    with pytest.raises(InputError, match="b must be ten labels"):
        choice_probabilities([0] * 10, [1] * 10, [2] * 10)
    with pytest.raises(InputError, match="“A” or “B”"):
        Elicitation(1).answer("C")


@pytest.mark.slow
def test_simulation_agrees_with_an_independent_one():
    """Both have 1,000 runs a notion, so a share's difference has a standard error of 2.2 points."""
    summary = simulate(1000).summary
    assert_allclose(summary["matched_after_20"], [0.64, 0.26, 0.77, 0.58], atol=0.05)
    assert_allclose(summary["median_questions_adaptive"], [12, 25, 8, 15], atol=2)
    assert_allclose(summary["median_questions_random"], [159, 309, 84, 209], rtol=0.12)
    rng = np.random.default_rng(1)
    guessed = [Elicitation(seed, rng.choice(["A", "B"], 20)).posterior for seed in range(1000)]
    in_the_quiz = [np.mean([matched_notion(p) == notion for p in guessed]) for notion in NOTIONS]
    assert_allclose(summary["matched_by_random_answers"], in_the_quiz, atol=0.035)
