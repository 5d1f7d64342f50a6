"""A room's activities, and the questions that they make for one person."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdash.classification.elicitation import QUESTIONS
from fairdash.errors import InputError
from fairdash.rooms.questionnaire import Case, Questionnaire
from fairdash.rooms.rankings import papers_rankings
from fairdash.studies.two_papers.notions.wording import ALGORITHMS, SETTINGS
from fairdash.studies.two_papers.published import ranking_table

RANKING, SCENARIO, QUIZ, VOTE = "ranking", "scenario", "quiz", "vote"
SHORT_QUIZ = 10
VOTES = {"cancer": ("cancer", "flu"), "crime": ("sentencing", "bail")}


@dataclass(frozen=True)
class Step:
    activity: str
    item: str  # "condition|scenario|advantage", a case's place, a question's number, or a setting


@dataclass(frozen=True)
class Programme:
    """Stored with each room, so a new field needs a default, and any other change a migration."""

    conditions: tuple[str, ...] = ()  # people take them in turn; none means no rankings
    rankings: int = 7
    comments: bool = False
    questions: int = 0
    story: str = "crime"
    votes: tuple[str, ...] = ()
    own: Questionnaire | None = None  # in place of the paper's rankings
    paced: bool = False  # the presenter puts one question to everybody at a time

    def require_valid(self) -> None:
        if self.own:
            self.own.require_valid()
        if not self.length:
            raise InputError("A room needs at least one activity. Switch one on.")
        valid = (
            set(self.conditions) <= set(ranking_table("design")["condition"])
            and self.rankings in (7, 14)
            and self.questions in (0, SHORT_QUIZ, QUESTIONS)
            and {self.story, *self.votes} <= set(VOTES)
            and not (self.own and self.conditions)
        )
        if not valid:
            raise InputError("This is not a programme that a room can run.")
        if self.paced and self.questions:
            raise InputError("The quiz adapts to each person, so it cannot be paced.")
        if self.paced and self.own and (self.own.each or len(set(self.own.lengths)) > 1):
            raise InputError(
                "A paced room puts one question to everybody at once, so it takes no sample, and "
                "each condition needs as many scenarios as the others."
            )
        if self.paced and self.own:
            self.own.require_paired()

    @property
    def rated(self) -> Questionnaire | None:
        return self.own or (papers_rankings(self.conditions) if self.conditions else None)

    @property
    def activities(self) -> list[str]:
        used = {
            RANKING: self.conditions,
            SCENARIO: self.own,
            QUIZ: self.questions,
            VOTE: self.votes,
        }
        return [activity for activity, settings in used.items() if settings]

    @property
    def length(self) -> int:
        """The most questions that anybody gets."""
        turns = len(self.own.lengths) if self.own else 1
        return max((self.length_for(number + 1) for number in range(turns)), default=0)

    def length_for(self, number: int) -> int:
        own = self.own.lengths[(number - 1) % len(self.own.lengths)] if self.own else 0
        return own + self.rankings * bool(self.conditions) + self.questions + 2 * len(self.votes)

    def steps(self, number: int, seed: int) -> list[Step]:
        """For the room's `number`th person, counted from 1."""
        draw = random.Random(f"order:{0 if self.paced else seed}").random
        rankings = sorted(self._rankings(number), key=lambda _: draw())
        own = [Step(SCENARIO, str(place)) for place in (self.own.dealt(number) if self.own else ())]
        votes = [Step(VOTE, setting) for pair in self.votes for setting in VOTES[pair]]
        if not self.paced:
            own, votes = (sorted(steps, key=lambda _: draw()) for steps in (own, votes))
        quiz = [Step(QUIZ, str(question + 1)) for question in range(self.questions)]
        return [*rankings, *own, *quiz, *votes]

    def versions(self, step: int) -> list[Step]:
        """What the conditions of a paced room are asked at one step."""
        turns = len(self.rated.conditions) if self.rated else 1
        return list(dict.fromkeys(self.steps(number + 1, 0)[step] for number in range(turns)))

    def choices(self, activity: str) -> list[str]:
        """As they are stored. A scale's points count from 1, whatever they are called."""
        if activity in (RANKING, SCENARIO) and self.rated:
            return [str(point + 1) for point in range(len(self.rated.scale))]
        return ["A", "B"] if activity == QUIZ else list(ALGORITHMS)

    def name_of(self, item: str) -> str:
        """Of a case or a vote, as results call it."""
        return " · ".join(filter(None, self._name_parts(item)))

    def topic(self, step: int) -> str:
        """What a paced room's conditions have in common at one step."""
        items = [one.item for one in self.versions(step)]
        columns = zip(*map(self._name_parts, items), strict=True)
        shared = [column[0] for column in columns if len(set(column)) == 1 and column[0]]
        return " · ".join(shared) or " / ".join(map(self.name_of, items))

    def told_apart(self, items: Sequence[str]) -> list[str]:
        """Versions of one question, by what differs between them."""
        columns = zip(*map(self._name_parts, items), strict=True)
        differing = [column for column in columns if len(set(column)) > 1]
        names = [" · ".join(filter(None, parts)) for parts in zip(*differing, strict=True)]
        return names or list(map(self.name_of, items))

    @cached_property
    def cases(self) -> dict[str, Case]:
        """By their steps' items."""
        if self.own:
            return {str(place): case for place, case in enumerate(self.own.cases)}
        return {"|".join(case.levels): case for case in (self.rated.cases if self.rated else ())}

    def _name_parts(self, item: str) -> Sequence[str]:
        if item not in self.cases:
            return [SETTINGS[item].name]
        if own := self.own:
            levels = self.cases[item].levels
            unsaid = own.between if levels in own.alike else ()
            return [one * (f not in unsaid) for f, one in zip(own.factors, levels, strict=True)]
        condition, *rest = self.cases[item].levels
        return [f"Condition {condition}"] * (len(self.conditions) > 1) + rest

    def _rankings(self, number: int) -> list[Step]:
        if not self.conditions:
            return []
        turn, at = divmod(number - 1, len(self.conditions))
        turn = 0 if self.paced else turn
        items = list(self.cases)[14 * at : 14 * (at + 1)]
        # With seven, neighbours in a condition get opposite halves of the fourteen.
        return [
            Step(RANKING, item)
            for place, item in enumerate(items)
            if self.rankings == 14 or (sum(divmod(place, 2)) + turn) % 2
        ]
