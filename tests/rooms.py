"""Rooms with made-up people, who join and answer one at a time."""

from dataclasses import replace

from fairdash import audit
from fairdash.auditing.decision import Decision
from fairdash.auditing.example import COLUMNS, lending_example
from fairdash.classification.readings import READINGS, Reading, blames, unfairness_gaps
from fairdash.classification.short_quiz import MOST_QUESTIONS
from fairdash.rooms import audience
from fairdash.rooms.programme import OwnQuestion, Programme
from fairdash.rooms.questionnaire import Questionnaire
from fairdash.rooms.results import RoomResults
from fairdash.rooms.store import RoomStore
from fairdash.rooms.typed import typed_cases, typed_options, typed_scale, typed_slider
from fairdash.studies.two_papers.workshop.questionnaire import paper_questionnaire
from fairdash.wording.stories import LENDING_STORY

LOANS = """[Loans | clerk] A clerk refuses a loan.
[Loans | program] A program refuses a loan.
[Shifts] The quietest get the night shifts."""


def typed(text=LOANS, points=5, each=0, **settings):
    factors, cases = typed_cases(text)
    scale = typed_scale(points, "Unfair; Fair")
    questionnaire = Questionnaire("Is it fair?", scale, factors, cases, factors[1:], each)
    return Programme(questionnaire, **settings)


def slider(text=LOANS, ends=(0, 100), **settings):
    scale = typed_slider(ends, "Unfair; Fair")
    questionnaire = replace(typed(text).questionnaire, kind="continuous", scale=scale, ends=ends)
    return Programme(questionnaire, **settings)


def choice(text=LOANS, options="A clerk; A program; Neither", **settings):
    questionnaire = replace(typed(text).questionnaire, kind="choice", scale=typed_options(options))
    return Programme(questionnaire, **settings)


def rankings(*conditions, each=7, paced=False, **settings):
    """A programme with the 2024 paper's rankings, in these conditions."""
    return Programme(paper_questionnaire(conditions, each, paced), paced=paced, **settings)


class Rooms(RoomStore):
    def join(self, code, token):
        for refusal in audience.join(self, code, [token]).values():
            raise refusal

    def answer(self, token, *given, **more):
        for refusal in audience.answer(self, {token: audience.Answer(*given, **more)}).values():
            raise refusal

    def person(self, token):
        return audience.find(self, [token])[token]

    def room_of(self, programme, people=0, title="Mine"):
        """Its key. The people's tokens are that key and their numbers."""
        key = self.create_room(title, programme)
        tokens = [f"{key}{number + 1}" for number in range(people)]
        audience.join(self, self.room_with_key(key).code, tokens)
        return key

    def all_answer(self, key, values, comment=""):
        """Each answers their current question in turn, or not at all for a None."""
        for number, value in enumerate(values, 1):
            if value is not None:
                step, round = self.person(f"{key}{number}").due
                self.answer(f"{key}{number}", step, str(value), comment, round)

    def results(self, key):
        room = self.room_with_key(key)
        return RoomResults(room.programme, self.answers_with_key(key), room.origin)

    def link(self, server, key):
        room = self.room_with_key(key)
        return f"{server}/Join?room={room.code}&pass={room.link_pass}"


def deciding():
    """A question of the presenter's, the short quiz and a vote, all about the lending example."""
    result = audit(lending_example(), outcome="repaid", group="area", models=COLUMNS.models)
    return Programme(
        questions=MOST_QUESTIONS,
        quiz_method="short",
        own_story=LENDING_STORY,
        decision=Decision.among(result, COLUMNS.models),
        about=OwnQuestion("Which group do you speak for?", ("Borrowers", "Staff")),
    )


def go_through_the_quiz(store, key, notions):
    """Each person in turn answers by the widest gap in their notion's rates."""
    for number, notion in enumerate(notions, 1):
        while not (person := store.person(f"{key}{number}")).quiz.is_over:
            side = blames(unfairness_gaps(person.quiz.question))[
                READINGS.index(Reading(notion, "gap"))
            ]
            store.answer(f"{key}{number}", person.due[0], {1: "A", -1: "B", 0: "S"}[int(side)])
