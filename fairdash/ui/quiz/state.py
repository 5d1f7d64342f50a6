"""A quiz as the address holds it, and as the tab remembers it."""

import re
from dataclasses import dataclass

import streamlit as st

from fairdash.classification.checking import MOST_FURTHER, ROUND, Answered, with_further
from fairdash.classification.elicitation import QUESTIONS, Elicitation, quiz_after
from fairdash.classification.questions import Question
from fairdash.ui.session import address, recovery
from fairdash.ui.widgets import controls, menu

LONGEST_EXPLANATION = 200
_RESUME_LINK = "quiz in progress"


@dataclass(frozen=True)
class Attempt:
    """One visitor's go at the quiz: the study's questions, and any further ones after them."""

    quiz: Elicitation
    further: str  # The answers to the further questions, a letter each.
    length: int  # The number of questions, including the further ones that were asked for.
    is_stopped: bool  # Whether the visitor pressed “Finish now”.

    @property
    def answer_count(self) -> int:
        return len(self.quiz.history) + len(self.further)

    @property
    def is_over(self) -> bool:
        return self.is_stopped or self.answer_count == self.length

    @property
    def answered(self) -> Answered:
        return self._with_further[0] if self.further else self.quiz.answered

    @property
    def question(self) -> Question:
        return self.quiz.question if self.answer_count < QUESTIONS else self._with_further[1]

    @property
    def explanations(self) -> list[str]:
        return [
            _text(f"why{number}")[:LONGEST_EXPLANATION]
            for number in range(1, self.answer_count + 1)
        ]

    @property
    def further_on_offer(self) -> int:
        """How many further questions can be asked for."""
        return min(ROUND, MOST_FURTHER - len(self.further))

    @property
    def _with_further(self) -> tuple[Answered, Question]:
        """All the answered questions, and the further question that comes next."""
        return with_further(self.quiz.seed, self.quiz.answers, self.further)

    def record(self, side: str) -> None:
        if self.answer_count < QUESTIONS:
            address.change("answers", [self.quiz.answers + side])
        else:
            address.change("more", [self.further + side])

    def undo(self) -> None:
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


def current() -> Attempt | None:
    """The quiz that the address holds, or None if it holds none that is valid."""
    seed = _text("seed")
    answers = _text("answers")
    if not re.fullmatch("[0-9]{1,15}", seed) or not _are_answers(answers, most=QUESTIONS):
        for key in ("seed", "answers", "more", "further"):
            address.discard(key)
        return None
    further = _text("more")
    most_further = MOST_FURTHER if len(answers) == QUESTIONS else 0
    if not _are_answers(further, most=most_further):
        address.discard("more")
        further = ""
    asked = int(controls.number_setting("further", len(further), len(further), most_further))
    is_stopped = bool(answers) and controls.is_on("done")
    attempt = Attempt(quiz_after(int(seed), answers), further, QUESTIONS + asked, is_stopped)
    if attempt.answer_count:
        if attempt.is_over:
            label = "See your quiz's result"
        else:
            label = f"Resume your quiz, at question {attempt.answer_count + 1}"
        _remember((label, dict(address.current().settings)))
    return attempt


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
