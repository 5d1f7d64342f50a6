"""How often the quiz names a wrong view, for simulated followers of each reading."""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.timing import at_most
from fairdash.classification.checking import MOST_FURTHER, ROUND, check, further_question
from fairdash.classification.elicitation import QUESTIONS, Elicitation, matched_notion
from fairdash.classification.notions import NOTIONS, Floats, group_rates
from fairdash.classification.questions import Question
from fairdash.classification.readings import READINGS, blames, unfairness_gaps

Gap = Callable[[Question], float]  # how much more unfair a person finds algorithm A than B
# Ways to read a notion that the check does not know.
UNKNOWN_READINGS: dict[str, Callable[[Floats], Floats]] = {
    "highest rate": lambda r: np.nanmax(r, 1),
    "mean deviation": lambda r: np.nanmean(np.abs(r - np.nanmean(r, 1, keepdims=True)), 1),
    "spread, undefined as 0": lambda r: np.nan_to_num(r).std(1),
}


def take_quiz(gap: Gap, slip: float, seed: int) -> tuple[str | None, str | None, str | None, int]:
    """Simulate one person, who slips on this share of their answers.

    Return the view that the study's method names, the view that the check names after 20 questions,
    the view that it names in the end, and the number of further questions.
    """
    rng = np.random.default_rng(seed)

    def answer(question: Question) -> str:
        return "A" if rng.random() < 0.5 + blames(np.array(gap(question))) * (0.5 - slip) else "B"

    quiz = Elicitation(seed)
    for _ in range(QUESTIONS):
        quiz.answer(answer(quiz.question))
    answered = quiz.answered
    first = last = check(answered).clear
    while not last and len(answered) < QUESTIONS + MOST_FURTHER:
        for _ in range(ROUND):
            question = further_question(seed, answered)
            answered.append((question, answer(question)))
        last = check(answered).clear
    return matched_notion(quiz.posterior), first, last, len(answered) - QUESTIONS


def known_reading(position: int) -> Gap:
    return lambda question: float(unfairness_gaps(question)[position])


def unknown_reading(notion: str, how: str) -> Gap:
    return lambda q: float(
        np.subtract(*UNKNOWN_READINGS[how](group_rates(notion, q.truth, [q.a, q.b])))
    )


def main(runs: int = 50) -> bool:
    followers = [
        (True, r.view, r.how, known_reading(position)) for position, r in enumerate(READINGS)
    ]
    followers += [
        (False, n, how, unknown_reading(n, how)) for n in NOTIONS for how in UNKNOWN_READINGS
    ]
    rows = []
    for position, (is_known, view, how, gap) in enumerate(followers):
        for slip in (0, 0.1):
            for seed in range(position * runs, (position + 1) * runs):
                *views, further = take_quiz(gap, slip, seed)
                wrong = [named not in (None, view) for named in views]
                rows.append((is_known, slip, f"{view} {how}", *wrong, views[-1] == view, further))
    outcomes = ["study_wrong", "check_wrong", "wrong_at_the_end", "right_at_the_end", "further"]
    table = pd.DataFrame(rows, columns=["known", "slip", "reading", *outcomes])
    by_reading = table.groupby(["known", "slip", "reading"]).mean()
    print(by_reading.groupby(["known", "slip"]).agg(["mean", "max"]).round(3).T)
    print(by_reading.nlargest(6, "wrong_at_the_end").to_string())
    wrong = table.groupby(["known", "slip"])["wrong_at_the_end"].mean()[True].max()
    return at_most("Given a wrong view, in 100 followers of known readings", 100 * wrong, 5)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
