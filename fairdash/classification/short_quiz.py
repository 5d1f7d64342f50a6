"""The default quiz. Each question is the one that best tells all the readings apart.

It allows "about the same", and stops as soon as it is sure. Stored rooms and links hold only a seed
and the answers, so the same ones must always give the same questions.
"""

import random
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fairdash.classification import followers
from fairdash.classification.checking import Answered, Check, check_of_readings
from fairdash.classification.followers import ANSWERS, SAME
from fairdash.classification.notions import Floats
from fairdash.classification.questions import Question, question_space
from fairdash.classification.readings import READINGS, blames, every_blame, unfairness_gaps
from fairdash.errors import InputError, quoted

MOST_QUESTIONS = 24
_SURE = 0.985  # The belief at which it stops.
# Weighing every kind of question would take too long in a full room. The pool has the kinds that
# tell most at the start, and a few that divide each pair of readings.
_BEST_AT_THE_START = 500
_FOR_EACH_PAIR = 10
_SWAPPED = {"A": "B", "B": "A", SAME: SAME}


@dataclass(frozen=True)
class ShortQuiz:
    """One person's quiz after some answers. `short_quiz` makes one."""

    seed: int
    answered: tuple[tuple[Question, str], ...] = ()
    path: str = ""  # The answers, as they would be if no question's sides had been swapped.

    @property
    def answers(self) -> str:
        return "".join(answer for _, answer in self.answered)

    @property
    def is_over(self) -> bool:
        return _kinds_asked(self.path)[-1] is None

    @property
    def question(self) -> Question:
        return self._next[0]

    @cached_property
    def check(self) -> Check:
        return check_answers(self.answered)

    def after(self, answer: str) -> "ShortQuiz":
        """The quiz with one more answer: "A" or "B" is more discriminatory, or "S" for the same."""
        if answer not in ANSWERS:
            raise InputError(f"An answer is “A”, “B” or “{SAME}”, not {quoted([answer])}.")
        question, is_swapped = self._next
        step = _SWAPPED[answer] if is_swapped else answer
        return ShortQuiz(self.seed, (*self.answered, (question, answer)), self.path + step)

    @cached_property
    def _next(self) -> tuple[Question, bool]:
        """A question of the best kind, and whether it blames the other side from its kind."""
        kind = _kinds_asked(self.path)[-1]
        if kind is None:
            raise InputError("The quiz is over, so it takes no more answers.")
        pool = _pool()
        # Python promises that random() never changes for a seed.
        draw = random.Random(f"{self.seed}:short:{len(self.path)}").random
        index = int(pool.questions[kind][int(draw() * len(pool.questions[kind]))])
        question = question_space().question(index)
        is_reversed = not np.array_equal(every_blame()[index], pool.blames[kind])
        if draw() < 0.5:
            return Question(question.truth, question.b, question.a), not is_reversed
        return question, is_reversed


@lru_cache(maxsize=25_000)
def short_quiz(seed: int, answers: str) -> ShortQuiz:
    """The quiz after these answers, such as "ABSA". It is cached, since a room asks many times."""
    return short_quiz(seed, answers[:-1]).after(answers[-1]) if answers else ShortQuiz(seed)


def check_answers(answered: Answered) -> Check:
    """Weigh every view against these answers, as the short quiz does."""
    beliefs = followers.PRIOR
    agreement = np.zeros((len(answered), len(READINGS)))
    for row, (question, answer) in enumerate(answered):
        verdicts = blames(unfairness_gaps(question))
        beliefs = followers.updated(beliefs, verdicts, answer)
        agrees = verdicts == (1, -1, 0)[ANSWERS.index(answer)]
        agreement[row] = np.where(agrees, 1, -np.abs(verdicts))
    return check_of_readings(beliefs.sum(axis=1), agreement)


@dataclass(frozen=True, eq=False)
class _Pool:
    """Kinds of question. All readings give the same verdicts on every question of one kind."""

    blames: Floats  # A row for each kind.
    blames_a: Floats
    blames_b: Floats
    questions: list[NDArray[np.intp]]  # For each kind, its places in the space of questions.


@cache
def _pool() -> _Pool:
    every = every_blame()
    first_verdicts = every[np.arange(len(every)), (every != 0).argmax(axis=1)]
    kinds, kind_of = np.unique(
        (every * first_verdicts[:, None]).astype(np.int8), axis=0, return_inverse=True
    )
    worth = followers.information(
        followers.PRIOR, (kinds == 1).astype(float), (kinds == -1).astype(float)
    )
    ranked = np.argsort(-worth.round(6), kind="stable")
    kept = set(ranked[:_BEST_AT_THE_START].tolist())
    for one, other in combinations(range(len(READINGS)), 2):
        if READINGS[one].view != READINGS[other].view:
            apart = np.abs(kinds[ranked, one] - kinds[ranked, other])
            kept.update(ranked[np.argsort(-apart, kind="stable")[:_FOR_EACH_PAIR]].tolist())
    chosen = kinds[sorted(kept)].astype(float)
    questions = [np.flatnonzero(kind_of == kind) for kind in sorted(kept)]
    return _Pool(chosen, (chosen == 1).astype(float), (chosen == -1).astype(float), questions)


@lru_cache(maxsize=50_000)
def _kinds_asked(path: str) -> tuple[int | None, ...]:
    """The kind of each question so far, and then of the next, which is None at the end.

    The kinds do not depend on the seed, so everybody who answers alike shares this work.
    """
    pool = _pool()
    asked = [kind for kind in _kinds_asked(path[:-1]) if kind is not None] if path else []
    beliefs = followers.PRIOR
    for kind, answer in zip(asked, path, strict=True):
        beliefs = followers.updated(beliefs, pool.blames[kind], answer)
    if len(path) == MOST_QUESTIONS or followers.by_view(beliefs).max() > _SURE:
        return (*asked, None)
    worth = followers.information(beliefs, pool.blames_a, pool.blames_b)
    worth[asked] = -1
    # The margin keeps round-off from deciding a tie.
    return (*asked, int(np.flatnonzero(worth >= worth.max() - 1e-9)[0]))
