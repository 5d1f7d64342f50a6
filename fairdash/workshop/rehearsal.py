"""A simulated audience to rehearse with. It is never stored, so it cannot mix with a real one."""

from functools import lru_cache

import numpy as np

from fairdash.classification import Elicitation, choice_probabilities
from fairdash.classification.notions import NOTIONS
from fairdash.origin import Origin
from fairdash.studies.published import CELL
from fairdash.studies.sample import ranking_sample
from fairdash.workshop.programme import ANSWERS, QUIZ, RANKING, VOTE, Programme
from fairdash.workshop.results import RoomResults
from fairdash.workshop.store import answer_table

PEOPLE = 30


@lru_cache(maxsize=8)
def rehearsal(programme: Programme) -> RoomResults:
    """Ratings are drawn from the simulated sample. Notions and votes are random."""
    rng = np.random.default_rng(0)
    sample = ranking_sample().frame.groupby(CELL)["rating"].agg(list)
    rows = []
    for number in range(1, PEOPLE + 1):
        quiz, notion = Elicitation(number), str(rng.choice(NOTIONS))
        for at, step in enumerate(programme.steps(number, number)):
            if step.activity == RANKING:
                answer = str(rng.choice(sample[tuple(step.item.split("|"))]))
            elif step.activity == QUIZ:
                chance = choice_probabilities(*vars(quiz.question).values())[notion]
                quiz.answer(answer := "A" if rng.random() < chance else "B")
            else:
                answer = str(rng.choice(ANSWERS[VOTE]))
            rows.append((number, number, at, step.activity, step.item, answer, "", False))
    origin = Origin("Simulated", f"a rehearsal with {PEOPLE} made-up people")
    return RoomResults(programme, answer_table(rows), origin)
