"""A room's activities, and the questions that they make for one person."""

import random
from dataclasses import dataclass

from fairdash.classification.elicitation import QUESTIONS
from fairdash.errors import InputError
from fairdash.studies.estimates import advantages
from fairdash.studies.published import ranking_table
from fairdash.studies.scenarios import SCENARIOS

RANKING, QUIZ, VOTE = "ranking", "quiz", "vote"
SHORT_QUIZ = 10
VOTES = {"cancer": ("cancer", "flu"), "crime": ("sentencing", "bail")}
ANSWERS = {RANKING: tuple("123456"), QUIZ: ("A", "B"), VOTE: ("1", "2", "3")}


@dataclass(frozen=True)
class Step:
    activity: str
    item: str  # "condition|scenario|advantage", the question's number, or the setting


@dataclass(frozen=True)
class Programme:
    """Stored with each room, so a change here needs a migration."""

    conditions: tuple[str, ...] = ()  # people take them in turn; none means no rankings
    rankings: int = 7
    comments: bool = False
    questions: int = 0
    story: str = "crime"
    votes: tuple[str, ...] = ()

    def require_valid(self) -> None:
        if not self.length:
            raise InputError("A room needs at least one activity. Switch one on.")
        valid = (
            set(self.conditions) <= set(ranking_table("design")["condition"])
            and self.rankings in (7, 14)
            and self.questions in (0, SHORT_QUIZ, QUESTIONS)
            and {self.story, *self.votes} <= set(VOTES)
        )
        if not valid:
            raise InputError(f"This is not a programme that a room can run: {self}.")

    @property
    def length(self) -> int:
        return self.rankings * bool(self.conditions) + self.questions + 2 * len(self.votes)

    def steps(self, number: int, seed: int) -> list[Step]:
        """For the room's `number`th person, counted from 1."""
        draw = random.Random(f"order:{seed}").random
        rankings = []
        if self.conditions:
            turn, at = divmod(number - 1, len(self.conditions))
            for place, scenario in enumerate(SCENARIOS):
                for side, advantage in enumerate(advantages(self.conditions[at])):
                    # With seven, neighbours in a condition get opposite halves of the fourteen.
                    if self.rankings == 14 or (place + side + turn) % 2:
                        rankings.append(
                            Step(RANKING, f"{self.conditions[at]}|{scenario}|{advantage}")
                        )
        votes = [Step(VOTE, setting) for pair in self.votes for setting in VOTES[pair]]
        return [
            *sorted(rankings, key=lambda _: draw()),
            *(Step(QUIZ, str(question + 1)) for question in range(self.questions)),
            *sorted(votes, key=lambda _: draw()),
        ]
