"""Simulated quiz takers: does choosing the questions help, and what do random answers give?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from fairdash.classification.elicitation import MATCH, QUESTIONS, updated
from fairdash.classification.notions import NOTIONS, Floats
from fairdash.classification.questions import question_space
from fairdash.progress import report, stage

ADAPTIVE_QUESTIONS = 50
RANDOM_QUESTIONS = 600
RANDOM_ANSWERS = "random answers"
_BATCH = 50  # runs whose gains fit in the processor's cache


@dataclass(frozen=True)
class Simulation:
    """How simulated people's beliefs grow with the questions, and how soon they are matched."""

    runs: int
    bands: pd.DataFrame  # notion, method, questions, and the belief's low, median and high
    summary: pd.DataFrame  # a row a notion


def _report(done: float) -> None:
    with stage("Simulating"):
        report(f"{done:.0%} done")


def simulate(runs: int, seed: int = 0, progress: Callable[[float], object] = _report) -> Simulation:
    """Simulate `runs` noisy followers of each notion, and as many people who answer at random.

    Followers take the quiz with chosen questions, and again with random ones. `progress` is called
    often with the share of the work that is done, which by default goes to `fairdash.progress`.
    """
    rng = np.random.default_rng(seed)
    total = runs * (QUESTIONS + len(NOTIONS) * ADAPTIVE_QUESTIONS)
    done = 0

    def count_answers(answers: int) -> None:
        nonlocal done
        done += answers
        progress(done / total)

    guessing = adaptive_paths(None, runs, QUESTIONS, rng, count_answers)
    bands, rows = [], []
    for position, notion in enumerate(NOTIONS):
        adaptive = adaptive_paths(position, runs, ADAPTIVE_QUESTIONS, rng, count_answers)[
            :, :, position
        ]
        # Random questions need no search, so they count for nothing in the share that is done.
        random = _random_paths(position, runs, rng, lambda: count_answers(0))
        methods = {"adaptive": adaptive, "random": random, RANDOM_ANSWERS: guessing[:, :, position]}
        for method, paths in methods.items():
            low, median, high = np.quantile(paths, [0.25, 0.5, 0.75], axis=0)
            band = {"questions": np.arange(paths.shape[1]) + 1, "low": low, "median": median}
            bands.append(pd.DataFrame({"notion": notion, "method": method, **band, "high": high}))
        rows.append(
            {
                "notion": notion,
                "matched_after_20": (adaptive[:, QUESTIONS - 1] > MATCH).mean(),
                "median_questions_adaptive": _median_questions(adaptive),
                "median_questions_random": _median_questions(random),
                "matched_by_random_answers": (guessing[:, -1, position] > MATCH).mean(),
            }
        )
    return Simulation(runs, pd.concat(bands, ignore_index=True), pd.DataFrame(rows))


def adaptive_paths(
    notion: int | None,
    runs: int,
    steps: int,
    rng: np.random.Generator,
    on_batch: Callable[[int], None] = lambda answers: None,
) -> Floats:
    """Simulate the adaptive quiz, and give the beliefs by run, question and notion.

    `notion` is the position of the one that is followed. If it is None, the answers are coin
    tosses. `on_batch` is given the number of answers in each batch of runs, as it ends.
    """
    space = question_space()
    paths = np.empty((runs, steps, len(NOTIONS)))
    for start in range(0, runs, _BATCH):
        batch = paths[start : start + _BATCH]
        run = np.arange(len(batch))
        beliefs = np.full((len(batch), len(NOTIONS)), 1 / len(NOTIONS))
        unasked = np.tile(space.kind_sizes, (len(batch), 1))
        asked = np.empty((steps, len(batch)), dtype=np.intp)
        for step in range(steps):
            if step:
                gains = space.gains(beliefs)
                earlier = (run, asked[:step])
                gains[earlier] = np.where(unasked[earlier], gains[earlier], -1)
                asked[step] = gains.argmax(axis=1)
            else:
                asked[step] = rng.choice(space.kind, len(batch))
            unasked[run, asked[step]] -= 1
            chance = space.kind_likelihood[asked[step]]
            chose_a = rng.random(len(batch)) < (0.5 if notion is None else chance[:, notion])
            batch[:, step] = beliefs = updated(beliefs, chance, chose_a[:, None])
        on_batch(len(batch) * steps)
    return paths


def _random_paths(
    notion: int, runs: int, rng: np.random.Generator, on_batch: Callable[[], None]
) -> Floats:
    """The belief in the true notion, by run and question, when questions are drawn at random."""
    space = question_space()
    asked = [rng.choice(len(space), RANDOM_QUESTIONS, replace=False) for _ in range(runs)]
    paths = np.empty((runs, RANDOM_QUESTIONS))
    for start in range(0, runs, _BATCH):
        batch = slice(start, start + _BATCH)
        chance = space.likelihood[np.array(asked[batch])]
        chose_a = rng.random(chance.shape[:2]) < chance[:, :, notion]
        evidence = np.log(np.where(chose_a[:, :, None], chance, 1 - chance)).cumsum(axis=1)
        paths[batch] = softmax(evidence, axis=2)[:, :, notion]
        on_batch()
    return paths


def _median_questions(paths: Floats) -> float:
    """The median number of questions until a belief passes `MATCH`. It is infinite if most never
    do."""
    passed = paths > MATCH
    return float(np.median(np.where(passed.any(axis=1), passed.argmax(axis=1) + 1, np.inf)))
