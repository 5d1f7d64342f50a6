"""A quiz as the address holds it, and as the tab remembers it."""

import re
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from fairdash.classification.checking import (
    MOST_FURTHER,
    ROUND,
    Answered,
    Check,
    check,
    with_further,
)
from fairdash.classification.elicitation import QUESTIONS, Elicitation, quiz_after
from fairdash.classification.questions import Question
from fairdash.classification.results import quiz_table, short_quiz_table
from fairdash.classification.short_quiz import MOST_QUESTIONS, ShortQuiz, short_quiz
from fairdash.errors import InputError
from fairdash.ui.session import address, recovery
from fairdash.ui.widgets import controls, menu
from fairdash.wording.quiz import ANSWER_LABELS

LONGEST_EXPLANATION = 200
METHODS = {"short": "The short quiz", "paper": "The paper's procedure"}
_USUAL_LENGTH = 12
_RESUME_LINK = "quiz in progress"


class _Explained:
    """What the two kinds of attempt share. Each reason is kept under its question's number."""

    answered: Answered

    @property
    def answer_count(self) -> int:
        return len(self.answered)

    @property
    def explanations(self) -> list[str]:
        return [
            _text(f"why{number}")[:LONGEST_EXPLANATION]
            for number in range(1, self.answer_count + 1)
        ]

    def forget_later_reasons(self) -> None:
        """Another answer leads to other questions, which must not inherit these reasons."""
        for key in list(address.current().settings):
            if re.fullmatch(r"why\d+", key) and int(key.removeprefix("why")) > self.answer_count:
                address.change(key)


@dataclass(frozen=True)
class ShortAttempt(_Explained):
    """One visitor's go at the short quiz."""

    quiz: ShortQuiz
    is_stopped: bool  # Whether the visitor pressed “Finish now”.
    answered: Answered

    possible_answers = tuple(ANSWER_LABELS)

    @property
    def is_over(self) -> bool:
        return self.is_stopped or self.quiz.is_over

    @property
    def can_go_on(self) -> bool:
        return not self.quiz.is_over

    @property
    def question(self) -> Question:
        return self.quiz.question

    @property
    def progress(self) -> tuple[float, str]:
        done = self.answer_count
        share = done / max(_USUAL_LENGTH, done + 2)
        return share, f"Question {done + 1}. Expect about ten"

    @property
    def check(self) -> Check:
        return self.quiz.check

    def table(self, scenario: str) -> pd.DataFrame:
        return short_quiz_table(self.quiz, scenario, self.explanations)

    def record(self, side: str) -> None:
        address.change("answers", [self.quiz.answers + side])

    def undo(self) -> None:
        self.forget_later_reasons()
        address.change_text("answers", self.quiz.answers[:-1])
        address.change("done")

    def go_on(self) -> None:
        address.change("done")


@dataclass(frozen=True)
class PaperAttempt(_Explained):
    """One visitor's go at the paper's procedure: its questions, and any further ones after them."""

    quiz: Elicitation
    further: str  # The answers to the further questions, a letter each.
    length: int  # The number of questions, including the further ones that were asked for.
    is_stopped: bool  # Whether the visitor pressed “Finish now”.
    answered: Answered

    possible_answers = ("A", "B")

    @property
    def is_over(self) -> bool:
        return self.is_stopped or self.answer_count == self.length

    @property
    def can_go_on(self) -> bool:
        return self.answer_count < self.length

    @property
    def question(self) -> Question:
        if self.answer_count < QUESTIONS:
            return self.quiz.question
        return with_further(self.quiz.seed, self.quiz.answers, self.further)[1]

    @property
    def progress(self) -> tuple[float, str]:
        return self.answer_count / self.length, f"Question {self.answer_count + 1} of {self.length}"

    @property
    def check(self) -> Check:
        return check(self.answered)

    def table(self, scenario: str) -> pd.DataFrame:
        further = self.answered[QUESTIONS:]
        return quiz_table(self.quiz, scenario, self.explanations, further=further)

    @property
    def further_on_offer(self) -> int:
        """How many further questions can be asked for."""
        return min(ROUND, MOST_FURTHER - len(self.further))

    def record(self, side: str) -> None:
        if self.answer_count < QUESTIONS:
            address.change("answers", [self.quiz.answers + side])
        else:
            address.change("more", [self.further + side])

    def undo(self) -> None:
        self.forget_later_reasons()
        key = "more" if self.further else "answers"
        address.change_text(key, _text(key)[:-1])
        address.change("done")
        if not self.further:
            address.change("further")

    def go_on(self) -> None:
        """Resume a quiz that was finished early, or add a round of further questions."""
        address.change("done")
        if self.answer_count == self.length:
            address.change("further", [str(len(self.further) + self.further_on_offer)])


Attempt = ShortAttempt | PaperAttempt


def current() -> Attempt | None:
    """The quiz that the address holds, or None if it holds none that is valid."""
    seed = _text("seed")
    attempt: Attempt | None = None
    if re.fullmatch("[0-9]{1,15}", seed):
        # A quiz that has begun follows the paper, unless its address says otherwise.
        is_short = controls.setting("method", METHODS, "paper") == "short"
        attempt = (_short_attempt if is_short else _paper_attempt)(int(seed), _text("answers"))
    if not attempt:
        for key in ("seed", "answers", "more", "further"):
            address.discard(key)
        return None
    if attempt.answer_count:
        if attempt.is_over:
            label = "See your quiz's result"
        else:
            label = f"Resume your quiz, at question {attempt.answer_count + 1}"
        _remember((label, dict(address.current().settings)))
    return attempt


def _short_attempt(seed: int, answers: str) -> ShortAttempt | None:
    if len(answers) > MOST_QUESTIONS:
        return None
    try:
        quiz = short_quiz(seed, answers)
    except InputError:
        return None
    return ShortAttempt(quiz, bool(answers) and controls.is_on("done"), quiz.answered)


def _paper_attempt(seed: int, answers: str) -> PaperAttempt | None:
    if not _are_answers(answers, most=QUESTIONS):
        return None
    further = _text("more")
    most_further = MOST_FURTHER if len(answers) == QUESTIONS else 0
    if not _are_answers(further, most=most_further):
        address.discard("more")
        further = ""
    asked = int(controls.number_setting("further", len(further), len(further), most_further))
    is_stopped = bool(answers) and controls.is_on("done")
    quiz = quiz_after(seed, answers)
    answered = with_further(seed, answers, further)[0] if further else quiz.answered
    return PaperAttempt(quiz, further, QUESTIONS + asked, is_stopped, answered)


def _are_answers(text: str, most: int) -> bool:
    return len(text) <= most and set(text) <= {"A", "B"}


def start_again() -> None:
    address.clear()
    _remember(None)


def link(otherwise: str = "") -> None:
    """Link to the quiz that this tab has begun.

    If it has begun none, and `otherwise` gives a label, link to a new quiz.
    """
    if resume_link := st.session_state.get(_RESUME_LINK):
        menu.link("Quiz", *resume_link)
    elif otherwise:
        menu.link("Quiz", otherwise)


def _remember(resume_link: tuple[str, address.Settings] | None) -> None:
    st.session_state[_RESUME_LINK] = resume_link
    recovery.hold(_RESUME_LINK, resume_link, 10_000)


def _text(key: str) -> str:
    return "".join(address.get(key))
