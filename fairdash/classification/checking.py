"""Does another view explain a quiz as well as the study's result? And which questions would tell?

Each reading is followed with a few slips, or, for the study's index, as noisily as it assumes.
Every view starts equally likely, and so does guessing. docs/methods.md has the error rates.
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
from fairdash.classification.readings import INDEX, READINGS, Reading, blames, every_blame, leanings

GUESSING = "guessing"
VIEWS = (*dict.fromkeys(reading.view for reading in READINGS), GUESSING)
CLEAR = 0.95  # the belief that it takes to name one view
ROUND, MOST_FURTHER = 5, 15  # further questions
_RIVAL = 0.1  # of the leader's belief
_SLIPS = (0.02, 0.1, 0.2)
Answered = Sequence[tuple[Question, str]]

# A follower is a reading and a way to err. The noisy ones slip by question: _NOISY stands in for
# that only when questions are picked.
_NOISY = 0.4
_FOLLOWERS = [
    (at, slip)
    for at, reading in enumerate(READINGS)
    for slip in (*_SLIPS, *[_NOISY] * (reading.how == INDEX))
]
_READING, _SLIP = (np.array(column) for column in zip(*_FOLLOWERS, strict=True))
_IN_VIEW = np.array([[READINGS[at].view == view for view in VIEWS] for at in _READING], float)
_PRIOR = _IN_VIEW @ (1 / np.maximum(_IN_VIEW.sum(axis=0), 1))


@dataclass(frozen=True)
class Fit:
    """A view, by its reading that explains the answers best."""

    view: str
    belief: float
    reading: Reading | None = None
    agrees: int = 0
    disagrees: int = 0  # it calls the rest a tie


@dataclass(frozen=True)
class Check:
    fits: list[Fit]  # the likeliest first

    @property
    def clear(self) -> str | None:
        best = self.fits[0]
        return best.view if best.belief > CLEAR and best.view != GUESSING else None

    @property
    def contenders(self) -> list[Fit]:
        """Short of a clear view, there are always two or more, unless guessing is clear."""
        best = self.fits[0].belief
        if best > CLEAR:
            return self.fits[:1]
        return [fit for at, fit in enumerate(self.fits) if at < 2 or fit.belief >= _RIVAL * best]

    def of(self, view: str) -> Fit:
        return next(fit for fit in self.fits if fit.view == view)


def check(answered: Answered) -> Check:
    toward = _toward(answered)
    followers, agreement = _beliefs(toward), blames(toward)
    by_reading = np.bincount(_READING, followers)
    fits = [Fit(GUESSING, max(1 - float(followers.sum()), 0))]
    for view, belief in zip(VIEWS[:-1], (followers @ _IN_VIEW).tolist(), strict=False):
        own = [at for at, reading in enumerate(READINGS) if reading.view == view]
        at = max(own, key=lambda at: round(by_reading[at] / by_reading[own].max(), 9))
        counts = (int((agreement[:, at] == sign).sum()) for sign in (1, -1))
        fits.append(Fit(view, belief, READINGS[at], *counts))
    return Check(sorted(fits, key=lambda fit: -round(fit.belief, 12)))


@lru_cache(maxsize=2_000)  # a projector asks again every few seconds
def check_of(seed: int, sides: str) -> Check:
    return check(quiz_after(seed, sides).answered)


def further_question(seed: int, answered: Answered) -> Question:
    """The one not yet asked on which the views still in the running differ most."""
    space, followers = question_space(), _beliefs(_toward(answered))
    views = followers @ _IN_VIEW
    # Half the prior, so that a question is one on which a view's readings agree. Otherwise someone
    # who reads it in yet another way would seem to go against it.
    within = (followers / (_IN_VIEW @ views) + _PRIOR) / 2
    weights = np.zeros((len(READINGS), len(VIEWS)))
    np.add.at(weights, _READING, (within * (0.5 - _SLIP))[:, None] * _IN_VIEW)
    leans = every_blame() @ weights  # each view's chance of A, less a half
    views[-1] = 1 - views.sum()
    mean = leans @ views
    gains = (leans**2 @ views - mean**2) / (0.25 - mean**2)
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
    """The same whichever side is which."""
    return (truth << 20) + (np.minimum(a, b) << 10) + np.maximum(a, b)


def _toward(answered: Answered) -> Floats:
    """By answer and reading: how much more unfair the chosen algorithm is than the other."""
    rows = [leanings(question) * (1 if side == "A" else -1) for question, side in answered]
    return np.reshape(rows, (len(answered), len(READINGS)))


def _beliefs(toward: Floats) -> Floats:
    """In each follower. What is left of 1 is the belief in guessing."""
    own = toward[:, _READING]
    chances = np.where(_SLIP == _NOISY, expit(own), 0.5 + blames(own) * (0.5 - _SLIP))
    evidence = np.log(2 * chances).sum(axis=0) + np.log(_PRIOR)
    return np.asarray(softmax(np.append(evidence, 0))[:-1])
