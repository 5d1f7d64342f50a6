"""One participant's quiz, by whichever method their room uses."""

from dataclasses import dataclass

import pandas as pd

from fairdash.classification.checking import Check, check_of
from fairdash.classification.elicitation import quiz_after
from fairdash.classification.questions import Question
from fairdash.classification.results import NONE, quiz_table, short_quiz_table
from fairdash.classification.short_quiz import short_quiz
from fairdash.rooms.programme import Programme

# This follows the number of the question with which a quiz ended early, in the answer's `item`. The
# database can then count who has finished, without going through anybody's quiz.
LAST = " (last)"
_OWN_STORY = "own story"


@dataclass(frozen=True)
class RoomQuiz:
    programme: Programme
    seed: int
    answers: str  # Such as "ABBA".

    @property
    def _is_short(self) -> bool:
        return self.programme.quiz_method == "short"

    @property
    def is_over(self) -> bool:
        if self._is_short:
            return short_quiz(self.seed, self.answers).is_over
        return len(self.answers) == self.programme.questions

    @property
    def question(self) -> Question:
        if self._is_short:
            return short_quiz(self.seed, self.answers).question
        return quiz_after(self.seed, self.answers).question

    @property
    def check(self) -> Check:
        if self._is_short:
            return short_quiz(self.seed, self.answers).check
        return check_of(self.seed, self.answers)

    @property
    def result(self) -> dict[str, object]:
        """A row of `Results.people`."""
        beliefs = {} if self._is_short else quiz_after(self.seed, self.answers).posterior
        return {**beliefs, "told": self.check.clear or NONE, "explanation": ""}

    def table(self, participant: str) -> pd.DataFrame:
        """The quiz as it is downloaded."""
        story, reasons = story_key(self.programme), [""] * len(self.answers)
        if self._is_short:
            return short_quiz_table(
                short_quiz(self.seed, self.answers), story, reasons, participant
            )
        return quiz_table(quiz_after(self.seed, self.answers), story, reasons, participant)


def story_key(programme: Programme) -> str:
    return _OWN_STORY if programme.own_story else programme.story
