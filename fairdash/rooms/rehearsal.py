"""A simulated audience to rehearse with. It is never stored, so it cannot mix with a real one."""

from functools import lru_cache

import numpy as np

from fairdash.classification import Elicitation, choice_probabilities
from fairdash.classification.notions import NOTIONS
from fairdash.origin import Origin
from fairdash.rooms.programme import QUIZ, RANKING, Programme
from fairdash.rooms.results import RoomResults
from fairdash.rooms.store import answer_table
from fairdash.studies.two_papers.published import CELL
from fairdash.studies.two_papers.rankings.sample import ranking_sample

PEOPLE = 30


@lru_cache(maxsize=8)
def rehearsal(programme: Programme) -> RoomResults:
    """The paper's rankings are rated as in the simulated sample. All else is random."""
    rng = np.random.default_rng(0)
    sample = ranking_sample().frame.groupby(CELL)["rating"].agg(list)
    rows = []
    for number in range(1, PEOPLE + 1):
        quiz, notion = Elicitation(number), str(rng.choice(NOTIONS))
        for at, step in enumerate(programme.steps(number, number)):
            choices = programme.choices(step.activity)
            if step.activity == RANKING:
                answer = str(rng.choice(sample[tuple(step.item.split("|"))]))
            elif step.activity == QUIZ:
                chance = choice_probabilities(*vars(quiz.question).values())[notion]
                quiz.answer(answer := "A" if rng.random() < chance else "B")
            else:
                answer = str(rng.choice(choices))
            rows.append((number, number, at, 1, step.activity, step.item, answer, "", False))
            if programme.paced:
                again = str(rng.choice(choices)) if rng.random() < 0.4 else answer
                rows.append((number, number, at, 2, step.activity, step.item, again, "", False))
    origin = Origin("Simulated", f"a rehearsal with {PEOPLE} made-up people")
    return RoomResults(programme, answer_table(rows), origin)
