"""The adaptive quiz of Srivastava et al. 2019, which finds the notion of fairness that a person
holds."""

import operator
import random
import secrets
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fairdash.classification.notions import NOTIONS, Floats
from fairdash.classification.questions import Question, question_space
from fairdash.errors import InputError, quoted

QUESTIONS = 20  # the length of the study's quiz
MATCH = 0.8  # the belief above which the study says that someone holds a notion
PRIOR = dict.fromkeys(NOTIONS, 1 / len(NOTIONS))


@dataclass(frozen=True)
class Step:
    """One question, its answer, and the belief in each notion afterwards."""

    question: Question
    answer: str
    posterior: dict[str, float]


class Elicitation:
    """One person's quiz. It asks the most informative question each time.

    The same seed and answers always give the same quiz.
    """

    def __init__(
        self, seed: int | None = None, answers: Iterable[str] = (), *, error_rate: bool = False
    ) -> None:
        try:
            self.seed = secrets.randbelow(10**9) if seed is None else operator.index(seed)
        except TypeError as error:
            raise InputError(f"The seed must be a whole number, not {quoted([seed])}.") from error
        self.history: list[Step] = []
        self._space = question_space(error_rate)
        self._asked: list[tuple[int, bool]] = []  # each question, and whether its sides are swapped
        self._ask()
        for side in answers:
            self.answer(side)

    @property
    def question(self) -> Question:
        index, swapped = self._asked[-1]
        question = self._space.question(index)
        return Question(question.truth, question.b, question.a) if swapped else question

    @property
    def posterior(self) -> dict[str, float]:
        return dict(self.history[-1].posterior if self.history else PRIOR)

    @property
    def answers(self) -> str:
        return "".join(step.answer for step in self.history)

    @property
    def answered(self) -> list[tuple[Question, str]]:
        return [(step.question, step.answer) for step in self.history]

    def answer(self, side: str) -> None:
        """Record which algorithm, "A" or "B", was called more discriminatory."""
        if side not in ("A", "B"):
            raise InputError(f"An answer is “A” or “B”, not {quoted([side])}.")
        index, swapped = self._asked[-1]
        chose_first = side == ("B" if swapped else "A")
        beliefs = updated(self._beliefs, self._space.likelihood[index], chose_first)
        posterior = dict(zip(NOTIONS, beliefs.tolist(), strict=True))
        self.history.append(Step(self.question, side, posterior))
        self._ask()

    def after(self, side: str) -> "Elicitation":
        """A copy with one more answer."""
        other = copy(self)
        other.history = list(self.history)
        other._asked = list(self._asked)
        other.answer(side)
        return other

    def undo(self) -> None:
        if not self.history:
            raise InputError("There is no answer to undo.")
        self.history.pop()
        self._asked.pop()

    @property
    def _beliefs(self) -> Floats:
        return np.array(list(self.posterior.values()))

    def _ask(self) -> None:
        """Pick the next question, at random among those with the highest gain."""
        space = self._space
        asked = [index for index, _ in self._asked]
        candidates = np.ones(len(space), dtype=bool)
        if asked:
            gains = space.gains(self._beliefs[None])[0]
            is_used_up = np.bincount(space.kind[asked], minlength=len(gains)) == space.kind_sizes
            gains[is_used_up] = -1
            # Ties are common; the margin keeps rounding from deciding them.
            candidates = (gains >= gains.max() * (1 - 1e-9))[space.kind]
            candidates[asked] = False
        best = np.flatnonzero(candidates)
        if not best.size:
            raise InputError("Every question has been asked.")
        # Python promises that random() never changes for a seed, which saved quizzes rely on.
        draw = random.Random(f"{self.seed}:{len(asked)}").random
        self._asked.append((int(best[int(draw() * len(best))]), draw() < 0.5))


@lru_cache(maxsize=25_000)  # every stage of the full quiz, for 1,000 people
def quiz_after(seed: int, sides: str) -> Elicitation:
    """Give the quiz after these answers, from a cache, since a full room cannot replay every quiz.

    The result is shared, so callers must not call its `answer` or `undo`.
    """
    return quiz_after(seed, sides[:-1]).after(sides[-1]) if sides else Elicitation(seed)


def updated(beliefs: Floats, chance_of_a: Floats, chose_a: bool | NDArray[np.bool_]) -> Floats:
    """Update beliefs by Bayes' rule after one answer. The last axis holds the notions."""
    joint = beliefs * np.where(chose_a, chance_of_a, 1 - chance_of_a)
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def matched_notion(posterior: Mapping[str, float], threshold: float = MATCH) -> str | None:
    """Give the notion whose belief is above `threshold`, or None."""
    best = max(posterior, key=posterior.__getitem__)
    return best if posterior[best] > threshold else None


def most_informative(history: Sequence[Step]) -> list[int]:
    """The three steps that did most for the winning notion, by the change in its log odds."""
    last = history[-1].posterior
    notion = max(last, key=last.__getitem__)
    beliefs = [PRIOR, *(step.posterior for step in history)]
    odds = [p[notion] / sum(p[other] for other in NOTIONS if other != notion) for p in beliefs]
    change = np.diff(np.log(odds))
    return [
        position
        for position in np.argsort(-change, kind="stable")[:3].tolist()
        if change[position] > 0
    ]
