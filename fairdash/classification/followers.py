"""How the short quiz models the people who take it, and weighs each model against their answers.

A follower has a first reading (see `readings.py`), and a habit for the questions on which that
reading calls a tie: to say "about the same", to toss a coin, or to go by a reading of another view.
Everybody slips now and then. One more model, guessing, answers anything at random.
"""

import numpy as np

from fairdash.classification.checking import VIEWS
from fairdash.classification.notions import Floats
from fairdash.classification.readings import READINGS, SINGLING_OUT, Reading

SAME = "S"  # The answer "about the same".
ANSWERS = ("A", "B", SAME)
SLIP = 0.1
_HABITS = {"same": 0.45, "coin": 0.15, "second": 0.4}  # How common each habit is taken to be.
_GUESSES = np.array([0.4, 0.4, 0.2])  # A guesser's chance of each answer.
_GUESSERS = 0.05

# For each reading, a row with 1 under its view.
IN_VIEW = np.array([[reading.view == view for view in VIEWS[:-1]] for reading in READINGS], float)


def _prior() -> Floats:
    by_reading = IN_VIEW @ (1 / IN_VIEW.sum(axis=0)) / IN_VIEW.shape[1]
    seconds = (1 - IN_VIEW @ IN_VIEW.T) * by_reading
    # Objecting to singling out, and otherwise to unequal flagging, is a way of holding DP. No
    # question could tell the two apart, so it is not a model of its own.
    seconds[READINGS.index(Reading(SINGLING_OUT))] *= 1 - IN_VIEW[:, VIEWS.index("DP")]
    seconds *= _HABITS["second"] / seconds.sum(axis=1, keepdims=True)
    fixed = np.tile([_HABITS["same"], _HABITS["coin"]], (len(READINGS), 1))
    return np.asarray((1 - _GUESSERS) * by_reading[:, None] * np.hstack([seconds, fixed]))


# Beliefs have a row for each first reading. There is a column for each second reading, and then for
# saying "about the same" and for tossing a coin. What is left of 1 is the belief in guessing.
PRIOR = _prior()


def updated(beliefs: Floats, blames: Floats, answer: str) -> Floats:
    """The beliefs after one answer. `blames` has each reading's verdict on that question."""
    position = ANSWERS.index(answer)
    by_reading = (blames == (1, -1, 0)[position]).astype(float)
    same_and_coin = [1.0, 0.0] if answer == SAME else [0.0, 0.5]
    on_a_tie = np.append(by_reading, same_and_coin)
    meant = np.where(blames[:, None] == 0, on_a_tie, by_reading[:, None])
    joint = beliefs * _with_slips(meant, 1)
    return np.asarray(joint / (joint.sum() + _guessing(beliefs) * _GUESSES[position]))


def by_view(beliefs: Floats) -> Floats:
    """The belief in each of `VIEWS`."""
    return np.append(beliefs.sum(axis=1) @ IN_VIEW, _guessing(beliefs))


def information(beliefs: Floats, blames_a: Floats, blames_b: Floats) -> Floats:
    """How much each question would tell of a person's view: their mutual information.

    The other two arguments have a row for each question, with 1 under each reading that blames that
    algorithm.
    """
    firsts = beliefs.sum(axis=1)
    seconds, coins = beliefs[:, :-2], beliefs[:, -1]
    ties = 1 - blames_a - blames_b
    views = np.maximum(firsts @ IN_VIEW, 1e-300)
    meant = [
        (side * firsts + ties * (side @ seconds.T + coins / 2)) @ IN_VIEW
        for side in (blames_a, blames_b)
    ]
    meant.append(np.maximum(views - meant[0] - meant[1], 0))
    guessing = _guessing(beliefs)
    total = np.zeros(len(ties))
    for joint, guess in zip((_with_slips(each, views) for each in meant), _GUESSES, strict=True):
        chance = joint.sum(axis=1) + guessing * guess
        total += (joint * np.log(joint / views)).sum(axis=1) - chance * np.log(chance)
    return total + guessing * float(_GUESSES @ np.log(_GUESSES))


def _with_slips(meant: Floats, whole: Floats | float) -> Floats:
    """The chance of giving an answer, from that of meaning it. A slip gives either other answer."""
    return np.asarray((1 - SLIP) * meant + SLIP / 2 * (whole - meant))


def _guessing(beliefs: Floats) -> float:
    return max(1 - float(beliefs.sum()), 0)
