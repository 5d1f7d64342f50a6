"""Every question that the quiz can ask, and how much each would tell."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from fairdash.classification.notions import (
    NOTIONS,
    PEOPLE,
    Floats,
    Labels,
    chance_of_a,
    inequalities,
)

TRUTHS = ("1011010100", "0100000110", "1010000100", "0001101101")
_LEAST_LEAN = 0.05  # |P(A) - P(B)| that some notion must exceed for a question to be worth asking
# Every labelling of the ten people. Row n holds the binary digits of n.
BITS = (np.arange(2**PEOPLE)[:, None] >> np.arange(PEOPLE)[::-1]) & 1
# The terms of the gain's numerator: notion i against notions j and k.
_I, _J, _K = np.array(
    [
        (i, j, k)
        for i in range(len(NOTIONS))
        for j, k in combinations_with_replacement(range(len(NOTIONS)), 2)
        if i not in (j, k)
    ]
).T


@dataclass(frozen=True)
class Question:
    """What truly happened to the ten people, and two algorithms' predictions."""

    truth: Labels
    a: Labels
    b: Labels


def code_of(labels: Labels) -> int:
    """Give the row of `BITS` that holds these labels."""
    return int("".join(map(str, labels)), 2)


class QuestionSpace:
    """Every question that is worth asking, with each notion's chance of blaming algorithm A.

    Questions with the same likelihoods, up to swapping sides, are of one kind. They always have the
    same gain, so it is worked out only once for each kind.
    """

    def __init__(self, error_rate: bool) -> None:
        parts = [_questions_about(int(truth, 2), error_rate) for truth in TRUTHS]
        codes, likelihood = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        self.unpruned = len(codes)
        useful = (np.abs(2 * likelihood - 1) > _LEAST_LEAN).any(axis=1)
        self.codes = codes[useful]
        self.likelihood = likelihood[useful]

        # Round each row, and flip it so that its first lean is towards A, to make equal rows match.
        lean = np.rint((self.likelihood - 0.5) * 1e11).astype(np.int64)
        lean *= np.sign(lean[np.arange(len(lean)), (lean != 0).argmax(axis=1)])[:, None]
        _, first, self.kind, self.kind_sizes = np.unique(
            lean, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        self.kind_likelihood = rows = self.likelihood[first]
        twice = np.where(_J == _K, 1, 2)
        self._numerator = (
            twice * (rows[:, _I] - rows[:, _J]) * (rows[:, _I] - rows[:, _K])
        ).T.copy()
        self._denominator = (
            (rows[:, :, None] * (1 - rows[:, None, :])).reshape(len(rows), -1).T.copy()
        )

    def __len__(self) -> int:
        return len(self.codes)

    def question(self, index: int) -> Question:
        return Question(*(tuple(labels) for labels in BITS[self.codes[index]].tolist()))

    def gains(self, beliefs: Floats) -> Floats:
        """The paper's Delta for each kind of question: a row for each row of beliefs.

        With beliefs p, likelihoods L and P = p·L, Delta is sum(p² (L - P)²) / (P (1 - P)). Both
        halves are polynomials in p, so each is one matrix product.
        """
        gains = (beliefs[:, _I] ** 2 * beliefs[:, _J] * beliefs[:, _K]) @ self._numerator
        gains /= (beliefs[:, :, None] * beliefs[:, None, :]).reshape(
            len(beliefs), -1
        ) @ self._denominator
        return np.asarray(gains)


def question_space(error_rate: bool = False) -> QuestionSpace:
    """Give the space of questions, which is built once and shared by every quiz."""
    return _shared_space(bool(error_rate))


_shared_space = cache(QuestionSpace)


def _questions_about(truth: int, error_rate: bool) -> tuple[NDArray[np.intp], Floats]:
    """Rows of truth, A and B as binary numbers, and each notion's chance of blaming A."""
    codes = np.arange(2**PEOPLE)
    correct = (BITS[truth] == BITS).sum(axis=1)
    codes = codes[_all_four_pairings(codes, np.array(truth)) & (correct > PEOPLE / 2)]
    a, b = (codes[side] for side in np.triu_indices(len(codes), 1))
    positives = BITS.sum(axis=1)
    is_even_match = (positives[a] == positives[b]) & (correct[a] == correct[b])
    a, b = (side[is_even_match & _all_four_pairings(a, b)] for side in (a, b))
    unequal = inequalities(BITS[truth], BITS, error_rate)
    return np.column_stack([np.full(len(a), truth), a, b]), chance_of_a(unequal[a], unequal[b])


def _all_four_pairings(x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether two labellings, set side by side, show each of 11, 10, 01 and 00."""
    return np.asarray(((x & y) > 0) & ((x & ~y) > 0) & ((~x & y) > 0) & ((x | y) < 2**PEOPLE - 1))
