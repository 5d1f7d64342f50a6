"""Checks whether another view explains a quiz as well as the study's result does.

It also picks the further questions that would tell such views apart. A view, such as equal
accuracy, can be read in several ways (see `readings.py`). A follower is a model of a person: one
reading, and a chance of slipping on any answer. Every view starts equally likely, and so does
guessing, and Bayes' rule does the rest. docs/methods.md has the error rates.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from fairdash.classification.elicitation import quiz_after
from fairdash.classification.notions import Floats
from fairdash.classification.questions import Question, code_of, question_space
from fairdash.classification.readings import (
    INDEX,
    READINGS,
    Reading,
    blames,
    every_blame,
    unfairness_gaps,
)

GUESSING = "guessing"
VIEWS = (*dict.fromkeys(reading.view for reading in READINGS), GUESSING)
CLEAR = 0.95  # the belief that it takes to name one view
ROUND = 5  # Further questions are offered this many at a time.
MOST_FURTHER = 15
_RIVAL = 0.1  # A view stays a contender with this share of the likeliest view's belief.
_SLIPS = (0.02, 0.1, 0.2)
Answered = Sequence[tuple[Question, str]]

# The study's index has one more follower, who is as noisy as the study assumes. That follower's
# chance of slipping depends on the question. This value marks them, and stands in for that chance
# when questions are picked.
_NOISY = 0.4
_FOLLOWERS = [
    (position, slip)
    for position, reading in enumerate(READINGS)
    for slip in ((*_SLIPS, _NOISY) if reading.how == INDEX else _SLIPS)
]
# Each of these has an entry for each follower. A view's followers share a prior weight of 1.
_READING = np.array([reading for reading, _ in _FOLLOWERS])
_SLIP = np.array([slip for _, slip in _FOLLOWERS])
_IN_VIEW = np.array([[READINGS[each].view == view for view in VIEWS] for each in _READING], float)
_PRIOR = _IN_VIEW @ (1 / np.maximum(_IN_VIEW.sum(axis=0), 1))


@dataclass(frozen=True)
class Fit:
    """How well one view explains the answers, and which of its readings explains them best."""

    view: str
    belief: float
    reading: Reading | None = None
    agrees: int = 0
    disagrees: int = 0  # On the remaining answers, the reading calls the two algorithms a tie.


@dataclass(frozen=True)
class Check:
    """How well every view explains one person's answers."""

    fits: list[Fit]  # the likeliest first

    @property
    def clear(self) -> str | None:
        """The view whose belief passes `CLEAR`, or None. Guessing is never named."""
        best = self.fits[0]
        return best.view if best.belief > CLEAR and best.view != GUESSING else None

    @property
    def contenders(self) -> list[Fit]:
        """The views that are still in the running: one if its belief passes `CLEAR`, or else two or
        more."""
        best = self.fits[0].belief
        if best > CLEAR:
            return self.fits[:1]
        return [
            fit for rank, fit in enumerate(self.fits) if rank < 2 or fit.belief >= _RIVAL * best
        ]

    def of(self, view: str) -> Fit:
        return next(fit for fit in self.fits if fit.view == view)


def check(answered: Answered) -> Check:
    """Weigh every view, and guessing, against these answers."""
    gaps = _gaps_by_answer(answered)
    return check_of_readings(np.asarray(np.bincount(_READING, _beliefs(gaps)), float), blames(gaps))


def check_of_readings(by_reading: Floats, agreement: Floats) -> Check:
    """Sum up the belief in each reading. `agreement` has 1, 0 or -1 by answer and reading."""
    fits = [Fit(GUESSING, max(1 - float(by_reading.sum()), 0))]
    for view in VIEWS[:-1]:
        of_view = [position for position, reading in enumerate(READINGS) if reading.view == view]
        # Beliefs are rounded, so that round-off does not decide between readings that are tied.
        highest = by_reading[of_view].max()
        best = max(of_view, key=lambda position: round(by_reading[position] / highest, 9))
        agrees = int((agreement[:, best] == 1).sum())
        disagrees = int((agreement[:, best] == -1).sum())
        belief = float(by_reading[of_view].sum())
        fits.append(Fit(view, belief, READINGS[best], agrees, disagrees))
    return Check(sorted(fits, key=lambda fit: -round(fit.belief, 12)))


@lru_cache(maxsize=2_000)  # a projector asks again every few seconds
def check_of(seed: int, sides: str) -> Check:
    """Check the quiz that this seed and these answers, such as "ABBA", make."""
    return check(quiz_after(seed, sides).answered)


def further_question(seed: int, answered: Answered) -> Question:
    """Pick the question, not yet asked, on which the views that are still likely differ most."""
    space = question_space()
    followers = _beliefs(_gaps_by_answer(answered))
    views = followers @ _IN_VIEW
    # Within a view, followers are weighted half by the prior. That favours questions on which its
    # readings agree, so that someone who reads it in yet another way does not seem to oppose it.
    within = (followers / (_IN_VIEW @ views) + _PRIOR) / 2
    weights = np.zeros((len(READINGS), len(VIEWS)))
    np.add.at(weights, _READING, (within * (0.5 - _SLIP))[:, None] * _IN_VIEW)
    excess_chances = every_blame() @ weights  # each view's chance of A, less a half
    views[-1] = 1 - views.sum()  # the belief in guessing
    mean = excess_chances @ views
    gains = (excess_chances**2 @ views - mean**2) / (0.25 - mean**2)
    asked = [
        _key(code_of(question.truth), code_of(question.a), code_of(question.b))
        for question, _ in answered
    ]
    gains[np.isin(_key(*space.codes.T), asked)] = -1
    best = np.flatnonzero(gains >= gains.max() * (1 - 1e-6))  # rounding must not decide a tie
    draw = random.Random(f"{seed}:further:{len(answered)}").random
    question = space.question(int(best[int(draw() * len(best))]))
    return Question(question.truth, question.b, question.a) if draw() < 0.5 else question


@lru_cache(maxsize=2_000)
def with_further(seed: int, sides: str, further: str) -> tuple[Answered, Question]:
    """A whole quiz with its further answers, and the question that would come next."""
    if further:
        before, question = with_further(seed, sides, further[:-1])
        answered = (*before, (question, further[-1]))
    else:
        answered = tuple(quiz_after(seed, sides).answered)
    return answered, further_question(seed, answered)


def _key(truth: Any, a: Any, b: Any) -> Any:
    """Number a question, or arrays of them, so that swapping its two sides changes nothing."""
    return (truth << 20) + (np.minimum(a, b) << 10) + np.maximum(a, b)


def _gaps_by_answer(answered: Answered) -> Floats:
    """By answer and reading: how much more unfair the chosen algorithm is than the other."""
    rows = [unfairness_gaps(question) * (1 if side == "A" else -1) for question, side in answered]
    return np.reshape(rows, (len(answered), len(READINGS)))


def _beliefs(gaps: Floats) -> Floats:
    """Give the belief in each follower. What is left of 1 is the belief in guessing."""
    by_follower = gaps[:, _READING]
    chances = np.where(
        _SLIP == _NOISY, expit(by_follower), 0.5 + blames(by_follower) * (0.5 - _SLIP)
    )
    evidence = np.log(2 * chances).sum(axis=0) + np.log(_PRIOR)
    return np.asarray(softmax(np.append(evidence, 0))[:-1])
