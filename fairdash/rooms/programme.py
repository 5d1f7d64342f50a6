"""A room's activities, and the sequence of questions that they make for one participant."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdash.classification.elicitation import QUESTIONS
from fairdash.errors import InputError
from fairdash.rooms.questionnaire import Case, Questionnaire
from fairdash.wording.vote import ALGORITHMS, SETTINGS

QUIZ = "quiz"
VOTE = "vote"
SHORT_QUIZ = 10
# A vote is held in a pair of settings: one with high stakes, and one with low stakes.
VOTES = {"cancer": ("cancer", "flu"), "crime": ("sentencing", "bail")}


@dataclass(frozen=True)
class Step:
    """One question for one participant."""

    activity: str  # `QUIZ`, `VOTE` or the questionnaire's activity.
    item: str  # The number of a quiz question, a vote's setting, or a key of `Programme.cases`.


@dataclass(frozen=True)
class Programme:
    """What a room does: it rates a questionnaire's cases, then takes the quiz, and then votes.

    Each of the three is optional. The programme is stored with the room, so a new field needs a
    default, and any other change needs a conversion in `stored_programme.py`.
    """

    questionnaire: Questionnaire | None = None
    comments: bool = False  # Whether a participant may add a comment to each rating.
    questions: int = 0  # The length of the quiz. 0 means that there is none.
    story: str = "crime"  # What the quiz is about.
    votes: tuple[str, ...] = ()  # Keys of `VOTES`.
    paced: bool = False  # Whether the presenter puts one question to everybody at a time.

    def require_valid(self) -> None:
        """Raise an `InputError` that tells the presenter why a room cannot run this."""
        if self.questionnaire:
            self.questionnaire.require_valid()
        if not self.length:
            raise InputError("A room needs at least one activity. Switch one on.")
        has_known_length = self.questions in (0, SHORT_QUIZ, QUESTIONS)
        has_known_topics = {self.story, *self.votes} <= set(VOTES)
        if not (has_known_length and has_known_topics):
            raise InputError("This is not a programme that a room can run.")
        if self.paced and self.questions:
            raise InputError("The quiz adapts to each person, so it cannot be paced.")
        if self.paced and self.questionnaire:
            self.questionnaire.require_valid_when_paced()

    @property
    def activities(self) -> list[str]:
        activities = [self.questionnaire.activity] if self.questionnaire else []
        if self.questions:
            activities.append(QUIZ)
        if self.votes:
            activities.append(VOTE)
        return activities

    @property
    def vote_settings(self) -> list[str]:
        return [setting for pair in self.votes for setting in VOTES[pair]]

    @property
    def length(self) -> int:
        """The most questions that any participant gets."""
        return max((self.length_for(number) for number in self._first_in_each_condition), default=0)

    def length_for(self, number: int) -> int:
        """How many questions the `number`th participant gets, counting from 1."""
        lengths = self.questionnaire.lengths if self.questionnaire else [0]
        ratings = lengths[(number - 1) % len(lengths)]
        return ratings + self.questions + len(self.vote_settings)

    def steps(self, number: int, seed: int) -> list[Step]:
        """The questions of the `number`th participant, counting from 1, in the order asked.

        The steps are not stored, so this must always give the same ones for a stored room.
        """
        ratings = []
        if questionnaire := self.questionnaire:
            items = [questionnaire.items[index] for index in questionnaire.cases_for(number)]
            ratings = [Step(questionnaire.activity, item) for item in items]
        quiz = [Step(QUIZ, str(question + 1)) for question in range(self.questions)]
        votes = [Step(VOTE, setting) for setting in self.vote_settings]
        if not self.paced:
            generator = random.Random(f"order:{seed}")
            ratings.sort(key=lambda _: generator.random())
            votes.sort(key=lambda _: generator.random())
        return [*ratings, *quiz, *votes]

    def versions(self, step: int) -> list[Step]:
        """The different questions that the conditions of a paced room get at one step."""
        questions = (self.steps(number, 0)[step] for number in self._first_in_each_condition)
        return list(dict.fromkeys(questions))

    def choices(self, activity: str) -> list[str]:
        """The possible answers, as stored. See `Questionnaire.answers`."""
        if activity == QUIZ:
            return ["A", "B"]
        if activity == VOTE:
            return list(ALGORITHMS)
        assert self.questionnaire
        return list(self.questionnaire.answers)

    def name_of(self, item: str) -> str:
        """What the results call a case, or the setting of a vote."""
        return _joined(self._name_parts(item))

    def topic(self, step: int) -> str:
        """A name for one step of a paced room: what the conditions' questions have in common."""
        items = [version.item for version in self.versions(step)]
        columns = zip(*map(self._name_parts, items), strict=True)
        shared = _joined(column[0] for column in columns if len(set(column)) == 1)
        return shared or " / ".join(map(self.name_of, items))

    def version_names(self, items: Sequence[str]) -> list[str]:
        """A name for each version of one question, made of what differs between them."""
        columns = zip(*map(self._name_parts, items), strict=True)
        differing = [column for column in columns if len(set(column)) > 1]
        if not differing:
            return [self.name_of(item) for item in items]
        return [_joined(parts) for parts in zip(*differing, strict=True)]

    @cached_property
    def cases(self) -> dict[str, Case]:
        """The questionnaire's cases, keyed by the `item` of their steps."""
        if not self.questionnaire:
            return {}
        return dict(zip(self.questionnaire.items, self.questionnaire.cases, strict=True))

    @property
    def _first_in_each_condition(self) -> range:
        """The numbers of the participants who are the first in their conditions."""
        conditions = len(self.questionnaire.conditions) if self.questionnaire else 1
        return range(1, conditions + 1)

    def _name_parts(self, item: str) -> Sequence[str]:
        """The parts of an item's name. The condition is "" if all conditions read the same."""
        questionnaire = self.questionnaire
        if not questionnaire or item not in self.cases:
            return [SETTINGS[item].name]
        case = self.cases[item]
        if case.levels not in questionnaire.shared_cases:
            return case.label or case.levels
        pairs = zip(questionnaire.factors, case.levels, strict=True)
        return ["" if factor in questionnaire.between else level for factor, level in pairs]


def _joined(parts: Iterable[str]) -> str:
    return " · ".join(part for part in parts if part)
