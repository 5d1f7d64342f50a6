"""A simulated audience to rehearse with. It is never stored, so it cannot mix with a real one."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from fairdash.classification import choice_probabilities
from fairdash.classification.followers import ANSWERS, SAME, SLIP
from fairdash.classification.notions import NOTIONS
from fairdash.classification.readings import READINGS, Reading, blames, unfairness_gaps
from fairdash.origin import Origin
from fairdash.rooms.programme import MODELS, QUIZ, Programme
from fairdash.rooms.questionnaire import Case
from fairdash.rooms.quizzes import RoomQuiz
from fairdash.rooms.results import RoomResults
from fairdash.rooms.store import answer_table

PEOPLE = 30
_CHANCE_OF_RECONSIDERING = 0.4  # When a paced room asks a question again.


@lru_cache(maxsize=8)
def rehearsal(
    programme: Programme, likely_ratings: Callable[[Case], Sequence[int]] | None = None
) -> RoomResults:
    """The results of made-up participants who answer everything.

    A rating is drawn from `likely_ratings(case)` if that is given. Other ratings and all votes
    are uniformly random. In the quiz, each participant follows one notion, with noise.
    """
    rng = np.random.default_rng(0)
    rows = []
    for number in range(1, PEOPLE + 1):
        seed = number
        sides = ""
        notion = str(rng.choice(NOTIONS))
        for index, step in enumerate(programme.steps(number, seed)):
            choices = programme.choices(step.activity)
            if step.activity == QUIZ:
                quiz = RoomQuiz(programme, seed, sides)
                if quiz.is_over:
                    continue
                answer = _quiz_answer(quiz, notion, rng)
                sides += answer
            elif likely_ratings and step.item in programme.cases:
                answer = str(rng.choice(likely_ratings(programme.cases[step.item])))
            else:
                answer = str(rng.choice(choices))
            rows.append((number, seed, index, 1, step.activity, step.item, answer, "", False))
            if programme.paced or step.activity == MODELS:
                if rng.random() < _CHANCE_OF_RECONSIDERING:
                    answer = str(rng.choice(choices))
                rows.append((number, seed, index, 2, step.activity, step.item, answer, "", False))
    origin = Origin("Simulated", f"a rehearsal with {PEOPLE} made-up people")
    return RoomResults(programme, answer_table(rows), origin)


def _quiz_answer(quiz: RoomQuiz, notion: str, rng: np.random.Generator) -> str:
    if quiz.programme.quiz_method == "paper":
        chance_of_a = choice_probabilities(*vars(quiz.question).values())[notion]
        return "A" if rng.random() < chance_of_a else "B"
    if rng.random() < SLIP:
        return str(rng.choice(ANSWERS))
    verdict = blames(unfairness_gaps(quiz.question))[READINGS.index(Reading(notion, "gap"))]
    return {1: "A", -1: "B", 0: SAME}[int(verdict)]
