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
_LEFT = "quiz in progress"


@dataclass(frozen=True)
class Sitting:
    quiz: Elicitation
    further: str  # answers to the questions after the study's
    length: int  # with the further questions that were asked for
    is_stopped: bool

    @property
    def given(self) -> int:
        return len(self.quiz.history) + len(self.further)

    @property
    def is_over(self) -> bool:
        return self.is_stopped or self.given == self.length

    @property
    def answered(self) -> Answered:
        return self._with_further[0] if self.further else self.quiz.answered

    @property
    def question(self) -> Question:
        return self.quiz.question if self.given < QUESTIONS else self._with_further[1]

    @property
    def explanations(self) -> list[str]:
        return [_text(f"why{at + 1}")[:LONGEST_EXPLANATION] for at in range(self.given)]

    @property
    def on_offer(self) -> int:
        """How many further questions can be asked for."""
        return min(ROUND, MOST_FURTHER - len(self.further))

    @property
    def _with_further(self) -> tuple[Answered, Question]:
        return with_further(self.quiz.seed, self.quiz.answers, self.further)

    def record(self, side: str) -> None:
        if self.given < QUESTIONS:
            address.change("answers", [self.quiz.answers + side])
        else:
            address.change("more", [self.further + side])

    def undo(self) -> None:
        key = "more" if self.further else "answers"
        address.change(key, filter(None, [_text(key)[:-1]]))
        address.change("done")
        if not self.further:
            address.change("further")

    def go_on(self) -> None:
        address.change("done")
        if self.given == self.length:
            address.change("further", [str(len(self.further) + self.on_offer)])


def current() -> Sitting | None:
    seed, answers, further = map(_text, ("seed", "answers", "more"))
    if not re.fullmatch(rf"[0-9]{{1,15}} [AB]{{0,{QUESTIONS}}}", f"{seed} {answers}"):
        for key in ("seed", "answers", "more", "further"):
            address.discard(key)
        return None
    most = MOST_FURTHER * (len(answers) == QUESTIONS)
    if not re.fullmatch(f"[AB]{{0,{most}}}", further):
        address.discard("more")
        further = ""
    asked = int(controls.number_setting("further", len(further), len(further), most))
    is_stopped = bool(answers) and controls.is_on("done")
    sitting = Sitting(quiz_after(int(seed), answers), further, QUESTIONS + asked, is_stopped)
    if sitting.given:
        label = f"Resume your quiz, at question {sitting.given + 1}"
        _remember(
            (
                "See your quiz's result" if sitting.is_over else label,
                dict(address.current().settings),
            )
        )
    return sitting


def start_again() -> None:
    address.clear()
    _remember(None)


def link(otherwise: str = "") -> None:
    """To the quiz that this tab has begun; or with a label, to a new one."""
    if left := st.session_state.get(_LEFT):
        menu.link("Quiz", *left)
    elif otherwise:
        menu.link("Quiz", otherwise)


def _remember(left: tuple[str, address.Settings] | None) -> None:
    st.session_state[_LEFT] = left
    recovery.hold(_LEFT, left, 10_000)


def _text(key: str) -> str:
    return "".join(address.get(key))
