"""How long each quiz takes, and how often it names a wrong view, for simulated followers.

docs/methods.md describes the method.
"""

import sys
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.timing import at_most
from fairdash.classification.checking import MOST_FURTHER, ROUND, check, further_question
from fairdash.classification.elicitation import QUESTIONS, Elicitation, matched_notion
from fairdash.classification.followers import ANSWERS, SAME
from fairdash.classification.notions import NOTIONS, Floats, group_rates
from fairdash.classification.questions import Question
from fairdash.classification.readings import READINGS, blames, unfairness_gaps
from fairdash.classification.short_quiz import ShortQuiz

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


def take_short_quiz(
    gap: Gap, on_a_tie: Gap | str, slip: float, seed: int
) -> tuple[str | None, int]:
    """Simulate one person. Return the view that the short quiz names, and its number of questions.

    On a tie they say "same", toss a "coin", or go by a second gap. A slip is any other answer.
    """
    rng = np.random.default_rng(seed)
    quiz = ShortQuiz(seed)
    while not quiz.is_over:
        side = float(blames(np.array(gap(quiz.question))))
        if not side and on_a_tie == "coin":
            side = rng.choice([1, -1])
        elif not side and callable(on_a_tie):
            side = float(blames(np.array(on_a_tie(quiz.question))))
        answer = {1: "A", -1: "B", 0: SAME}[int(side)]
        if rng.random() < slip:
            answer = str(rng.choice([other for other in ANSWERS if other != answer]))
        quiz = quiz.after(answer)
    return quiz.check.clear, len(quiz.answered)


def check_short_quiz(runs: int) -> bool:
    """Every reading, with every habit for ties, and one slip in ten."""
    rng = np.random.default_rng(0)
    rows = []
    for position, reading in enumerate(READINGS):
        seconds = [place for place, other in enumerate(READINGS) if other.view != reading.view]
        for _ in range(runs):
            second = known_reading(int(rng.choice(seconds)))
            habits: dict[str, Gap | str] = {"same": "same", "coin": "coin", "second notion": second}
            for habit, on_a_tie in habits.items():
                seed = int(rng.integers(10**9))
                named, length = take_short_quiz(known_reading(position), on_a_tie, 0.1, seed)
                rows.append((habit, f"{reading.view} {reading.how}", reading.view, named, length))
    for notion, how, _ in product(NOTIONS, UNKNOWN_READINGS, range(runs)):
        seed = int(rng.integers(10**9))
        named, length = take_short_quiz(unknown_reading(notion, how), "same", 0.1, seed)
        rows.append(("unknown reading", f"{notion} {how}", notion, named, length))
    table = pd.DataFrame(rows, columns=["ties", "reading", "view", "named", "questions"])
    table["right"] = table["named"] == table["view"]
    table["wrong"] = table["named"].notna() & ~table["right"]
    figures = {"questions": "median", "right": "mean", "wrong": "mean"}
    summary = table.groupby("ties").agg(figures)
    print(summary.round(3))
    print(table.groupby("reading").agg(figures).nsmallest(6, "right").round(3))
    known = summary.drop("unknown reading")
    return all(
        [
            at_most("The short quiz's median questions", known["questions"].max(), 12),
            at_most("Not told the right view, in 100", 100 * (1 - known["right"].min()), 10),
            at_most("Told a wrong view, in 100", 100 * known["wrong"].max(), 2),
        ]
    )


def main(runs: int = 50) -> bool:
    return all([check_short_quiz(runs), check_papers_procedure(runs)])


def check_papers_procedure(runs: int) -> bool:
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
