"""A room's activities, and the sequence of questions that they make for one participant."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fairdash.auditing.decision import Decision
from fairdash.classification.elicitation import QUESTIONS
from fairdash.classification.short_quiz import MOST_QUESTIONS
from fairdash.errors import InputError
from fairdash.rooms.questionnaire import Case, Questionnaire
from fairdash.wording.quiz import ANSWER_LABELS
from fairdash.wording.stories import STORIES, Story
from fairdash.wording.vote import ALGORITHMS, SETTINGS

QUIZ = "quiz"
VOTE = "vote"
MODELS = "models"  # The vote among a team's own models.
ABOUT = "about"  # The presenter's own question about the participant.
HALF_QUIZ = 10  # The first half of the paper's procedure.
LONGEST_OWN_QUESTION = 120
MOST_OWN_OPTIONS = 10
# A vote is held in a pair of settings: one with high stakes, and one with low stakes.
VOTES = {"cancer": ("cancer", "flu"), "crime": ("sentencing", "bail")}


@dataclass(frozen=True)
class Step:
    """One question for one participant."""

    activity: str  # `ABOUT`, `QUIZ`, `VOTE`, `MODELS` or the questionnaire's activity.
    item: str  # The number of a quiz question, a vote's setting, or a key of `Programme.cases`.


@dataclass(frozen=True)
class OwnQuestion:
    """One question about the participant, such as "Which group do you speak for?"."""

    text: str
    options: tuple[str, ...]

    def require_valid(self) -> None:
        if not 0 < len(self.text) <= LONGEST_OWN_QUESTION:
            raise InputError(
                f"Write your own question, in at most {LONGEST_OWN_QUESTION} characters."
            )
        if not 2 <= len(set(self.options)) == len(self.options) <= MOST_OWN_OPTIONS:
            raise InputError(f"Give your own question 2 to {MOST_OWN_OPTIONS} different answers.")


@dataclass(frozen=True)
class Programme:
    """What a room does, in order: its own question, ratings, the quiz, and then its votes.

    Each of these is optional. The programme is stored with the room, so a new field needs a
    default, and any other change needs a conversion in `stored_programme.py`.
    """

    questionnaire: Questionnaire | None = None
    comments: bool = False  # Whether a participant may add a comment to each rating.
    questions: int = 0  # The most questions in the quiz. 0 means that there is none.
    story: str = "crime"  # What the quiz is about, unless there is an `own_story`.
    votes: tuple[str, ...] = ()  # Keys of `VOTES`.
    paced: bool = False  # Whether the presenter puts one question to everybody at a time.
    quiz_method: Literal["paper", "short"] = "paper"
    own_story: Story | None = None
    decision: Decision | None = None  # The models to vote among.
    about: OwnQuestion | None = None

    def require_valid(self) -> None:
        """Raise an `InputError` that tells the presenter why a room cannot run this."""
        for part in (self.questionnaire, self.own_story, self.decision, self.about):
            if part:
                part.require_valid()
        if not set(self.activities) - {ABOUT}:
            raise InputError("A room needs at least one activity. Switch one on.")
        if self.own_story and not self.own_story.text:
            raise InputError("Write the story: what is to be decided, and what is at stake.")
        lengths = (MOST_QUESTIONS,) if self.quiz_method == "short" else (HALF_QUIZ, QUESTIONS)
        has_known_length = self.questions in (0, *lengths)
        has_known_topics = {self.story, *self.votes} <= set(VOTES)
        if not (has_known_length and has_known_topics):
            raise InputError("This is not a programme that a room can run.")
        if self.paced:
            self._require_valid_when_paced()

    def _require_valid_when_paced(self) -> None:
        if self.questions:
            raise InputError("The quiz adapts to each person, so it cannot be paced.")
        if self.decision or self.about:
            raise InputError(
                "Your own question and a vote among your models go at everyone's own speed. You "
                "can still reveal the vote, discuss it and vote again."
            )
        if self.questionnaire:
            self.questionnaire.require_valid_when_paced()

    @property
    def words(self) -> Story:
        """The story in which the quiz and the vote among models are put."""
        return self.own_story or STORIES[self.story]

    @property
    def has_fixed_length(self) -> bool:
        """The short quiz skips its last steps for anybody whose notion is clear by then."""
        return not (self.questions and self.quiz_method == "short")

    @property
    def activities(self) -> list[str]:
        activities = [self.questionnaire.activity] if self.questionnaire else []
        if self.questions:
            activities.append(QUIZ)
        if self.votes:
            activities.append(VOTE)
        if self.decision:
            activities.append(MODELS)
        if self.about:
            activities.append(ABOUT)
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
        single_questions = sum(part is not None for part in (self.about, self.decision))
        return ratings + self.questions + len(self.vote_settings) + single_questions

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
        first = [Step(ABOUT, "")] if self.about else []
        last = [Step(MODELS, "")] if self.decision else []
        return [*first, *ratings, *quiz, *votes, *last]

    def versions(self, step: int) -> list[Step]:
        """The different questions that the conditions of a paced room get at one step."""
        questions = (self.steps(number, 0)[step] for number in self._first_in_each_condition)
        return list(dict.fromkeys(questions))

    def choices(self, activity: str) -> list[str]:
        """The possible answers, as stored. See `Questionnaire.answers`."""
        if activity == QUIZ:
            return list(ANSWER_LABELS) if self.quiz_method == "short" else ["A", "B"]
        if activity == MODELS and self.decision:
            return [candidate.name for candidate in self.decision.candidates]
        if activity == ABOUT and self.about:
            return list(self.about.options)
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
