"""A room and a participant, each as it was when it was read from the database."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.rooms.programme import MODELS, QUIZ, Programme, Step
from fairdash.rooms.quizzes import RoomQuiz
from fairdash.storage.saved_study import Gone

MAX_COMMENT = 500
MAX_TITLE = 80
MOST_ROUNDS = 9  # How often a paced room can ask one question.
NOT_BEGUN = -1


class NotFound(Gone):
    """No room has this code or key."""


@dataclass(frozen=True)
class Room:
    code: str  # The six characters that participants type.
    link_pass: str  # It shows that a code came from the room's link, and was not guessed.
    title: str
    programme: Programme
    is_open: bool
    revealed: bool  # Whether the projector shows the results.
    asking: int  # In a paced room: a step, `NOT_BEGUN`, or the programme's length at the end.
    round: int  # 1 when a question is first asked, 2 when it is asked again, and so on.
    changes: int  # How many changes the presenter has made.
    was_revealed: bool = False  # Whether a paced room has ever shown this round's results.

    @property
    def origin(self) -> Origin:
        return Origin("Observed", f"the room “{self.title}”")

    @property
    def question(self) -> int | None:
        """The step that a paced room is at, if it has begun and not ended."""
        is_asking = self.programme.paced and 0 <= self.asking < self.programme.length
        return self.asking if is_asking else None


@dataclass(frozen=True)
class Participant:
    room: Room
    number: int  # 1 for the first to join. It decides their condition.
    seed: int  # It decides the order of their questions, and their quiz.
    removed: bool
    answers: Mapping[tuple[int, int], str]  # Keyed by step and round.

    @cached_property
    def steps(self) -> list[Step]:
        return self.room.programme.steps(self.number, self.seed)

    @property
    def due(self) -> tuple[int, int] | None:
        """The step and round that they can answer now, if the room is open to them."""
        room = self.room
        if not room.programme.paced:
            return self._due_at_own_speed()
        current = (room.asking, room.round)
        if room.question is None or room.was_revealed or current in self.answers:
            return None
        return current

    def _due_at_own_speed(self) -> tuple[int, int] | None:
        for index, step in enumerate(self.steps):
            if step.activity == MODELS:  # It is the last step, and the only one with rounds.
                current = (index, self.room.round)
                return None if current in self.answers or self.room.revealed else current
            if (index, 1) not in self.answers and not (step.activity == QUIZ and self.quiz.is_over):
                return index, 1
        return None

    @cached_property
    def quiz(self) -> RoomQuiz:
        indices = [index for index, step in enumerate(self.steps) if step.activity == QUIZ]
        sides = "".join(self.answers.get((index, 1), "") for index in indices)
        return RoomQuiz(self.room.programme, self.seed, sides)


def storable_text(text: str, longest: int, what: str) -> str:
    """The text on one line, as the database takes it. An error about its length calls it `what`."""
    if len(text) > longest:
        raise InputError(f"A {what} has at most {longest} characters. Shorten it.")
    # PostgreSQL refuses NUL, and no database takes half of a surrogate pair.
    valid = text.replace("\0", "").encode(errors="replace").decode()
    return " ".join(valid.split())
