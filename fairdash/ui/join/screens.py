"""What a phone shows, for `screens.js` to draw. Only "html" is markup, and it is escaped here."""

from functools import lru_cache

from fairdash.classification.checking import check_of
from fairdash.classification.elicitation import quiz_after
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.programme import QUIZ, VOTE, Programme
from fairdash.rooms.questionnaire import Case
from fairdash.rooms.rankings import laid_out
from fairdash.rooms.room import MAX_COMMENT, Person, Room
from fairdash.studies.two_papers.notions import wording as words
from fairdash.studies.two_papers.notions.quiz_wording import board, verdict
from fairdash.wording.numbers import counted
from fairdash.wording.prose import as_html

Screen = dict[str, object]
_KEPT = (
    "Only your answers are kept: no name, account or address. The presenter can see, download and "
    "share them. The room sees totals, and any comments that the presenter picks."
)
_CLOSED = "This room is closed. If the presenter reopens it, you can carry on from here."
_html = lru_cache(maxsize=2_000)(as_html)


def code_form() -> Screen:
    return {"kind": "code", "heading": "Join a room"}


def deleted() -> Screen:
    text = "It has been deleted, or was never on this server. There is nothing more to do."
    return {"kind": "deleted", "heading": "This room is gone", "text": text}


def welcome(room: Room) -> Screen:
    screen: Screen = {"code": room.code, "heading": room.title}
    if not room.is_open:
        return screen | {"kind": "notice", "text": _CLOSED}
    programme = room.programme
    count = counted(programme.length, "quick question")
    if programme.paced:
        count = "The presenter will put questions to the room, one at a time"
    elif programme.own and len(set(programme.own.lengths)) > 1:
        count = f"Up to {count}"
    text = f"{count}. There are no right answers."
    return screen | {"kind": "welcome", "text": text, "small": _KEPT}


def of_person(person: Person) -> Screen:
    room = person.room
    name = f"P{person.number}"
    screen: Screen = {"code": room.code, "person": name, "small": f"{room.title} · You are {name}"}
    if person.due and room.is_open and not person.removed:
        return screen | {"kind": "question"} | _question(person, *person.due)
    return screen | {"kind": "notice"} | _notice(person)


def _notice(person: Person) -> Screen:
    room, saved = person.room, len(person.given)
    if person.removed:
        text = "The presenter has taken you out of it, and your answers are not counted."
        return {"heading": "You are no longer in this room", "text": text}
    if room.asking == room.programme.length if room.programme.paced else not person.due:
        said = (
            "Your answer is saved. " if saved == 1 else f"All {saved} of your answers are saved. "
        )
        text = said * bool(saved) + "Now look at the big screen."
        screen: Screen = {"heading": "Thank you", "text": text}
        if sides := person.quiz_answers:
            quiz = quiz_after(person.seed, sides)
            heading, text = verdict(quiz.posterior, check_of(person.seed, sides))
            screen |= {"subheading": heading, "html": as_html(text)}
        return screen
    if not room.is_open:
        return {"heading": room.title, "text": _CLOSED}
    if room.question is None:
        return {"heading": "You are in", "text": "The first question will appear here."}
    step = person.steps[room.asking]
    activity, case = step.activity, room.programme.cases.get(step.item)
    recalled = _case(case) if case else {}  # for the discussion
    first, now = (person.given.get((room.asking, round)) for round in (1, room.round))
    if not now:
        text = "You had not tapped an answer, so nothing was saved. The next will appear here."
        return {"heading": "This question is closed", "text": text} | recalled
    text = f"You chose {_named(room.programme, activity, now)}"
    if first and room.round > 1:
        before = _named(room.programme, activity, first)
        text += ", as you did at first" if first == now else f". At first you chose {before}"
    return {"heading": "Saved", "text": f"{text}. The next question will appear here."} | recalled


def _named(programme: Programme, activity: str, answer: str) -> str:
    if activity == VOTE or not programme.rated:
        return f"algorithm {answer}"
    return f"“{programme.rated.scale[int(answer) - 1]}”"


def _question(person: Person, at: int, round: int) -> Screen:
    programme, step = person.room.programme, person.steps[at]
    heading = f"Question {at + 1} of {len(person.steps)}" + ", asked again" * (round > 1)
    screen: Screen = {"heading": heading, "step": at, "round": round, "of": len(person.steps)}
    if step.activity == QUIZ:
        story = words.STORIES[programme.story]
        return screen | {
            "aside": _html(story.text),
            "board": board(quiz_after(person.seed, person.quiz_answers).question, story),
            "question": _html(words.QUIZ_QUESTION),
            "choices": [(side, f"Algorithm {side}") for side in programme.choices(QUIZ)],
            "layout": "row",
        }
    if step.activity == VOTE:
        return screen | {
            "html": _html(words.SETTINGS[step.item].text),
            "question": _html(words.VOTE_QUESTION),
            "choices": [(value, *lines) for value, lines in words.ballot_paper().items()],
            "layout": "list",
        }
    assert programme.rated
    asked = {
        "question": _html(programme.rated.question),
        "comment": MAX_COMMENT * programme.comments,
    }
    return screen | _case(programme.cases[step.item]) | _scale(programme.rated.scale) | asked


def _case(case: Case) -> Screen:
    table = laid_out(case)
    return {"html": _html(case.text), "table": vars(table) if table else None}


@lru_cache(maxsize=200)
def _scale(labels: tuple[str, ...]) -> Screen:
    """Numbers go in a row, with any words for its ends beside it. Words go in a list."""
    codes, names = zip(*map(code_and_label, labels), strict=True)
    is_row = None not in codes and not any(names[1:-1]) and len(set(codes)) == len(codes)
    shown = [f"{code:g}" for code in codes] if is_row else labels
    return {
        "choices": [(str(at), label) for at, label in enumerate(shown, 1)],
        "layout": "row" if is_row else "list",
        "ends": [f"{shown[end]} = {names[end]}" for end in (0, -1) if is_row and names[end]],
    }
