"""A room and a person in it, as they were when they were read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.rooms.programme import QUIZ, Programme, Step
from fairdash.storage.kept import Gone

MAX_COMMENT, MAX_TITLE, MOST_ROUNDS = 500, 80, 9
NOT_BEGUN = -1


class NotFound(Gone):
    """No room has this code or key."""


@dataclass(frozen=True)
class Room:
    code: str
    link_pass: str  # shows that a code came from the room's link, and was not guessed
    title: str
    programme: Programme
    is_open: bool
    revealed: bool
    asking: int  # in a paced room: a step, NOT_BEGUN, or the programme's length at the end
    round: int
    changes: int
    was_revealed: bool = False  # a paced room has shown this round's results, now or earlier

    @property
    def origin(self) -> Origin:
        return Origin("Observed", f"the room “{self.title}”")

    @property
    def question(self) -> int | None:
        """The step that a paced room is at, if it has begun and not ended."""
        is_asking = self.programme.paced and 0 <= self.asking < self.programme.length
        return self.asking if is_asking else None


@dataclass(frozen=True)
class Person:
    room: Room
    number: int
    seed: int
    removed: bool
    given: Mapping[tuple[int, int], str]  # by step and round

    @cached_property
    def steps(self) -> list[Step]:
        return self.room.programme.steps(self.number, self.seed)

    @property
    def due(self) -> tuple[int, int] | None:
        """The step and round that they can answer now, if the room is open to them."""
        room = self.room
        if not room.programme.paced:
            return (len(self.given), 1) if len(self.given) < len(self.steps) else None
        now = room.asking, room.round
        return None if room.question is None or room.was_revealed or now in self.given else now

    @property
    def quiz_answers(self) -> str:
        steps = enumerate(self.steps)
        return "".join(self.given.get((at, 1), "") for at, step in steps if step.activity == QUIZ)


def checked(text: str, longest: int, what: str) -> str:
    if len(text) > longest:
        raise InputError(f"A {what} has at most {longest} characters. Shorten it.")
    # PostgreSQL refuses NUL, and no database takes half of a surrogate pair.
    return " ".join(text.replace("\0", "").encode(errors="replace").decode().split())
