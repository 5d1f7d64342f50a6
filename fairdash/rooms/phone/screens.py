"""What a phone shows, as a dictionary for `screens.js` to draw.

The values of "html", "aside" and "question" are markup, and are escaped here. The phone shows all
other values as plain text.
"""

from functools import lru_cache

from fairdash.auditing.decision import Decision
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.phone import ballot
from fairdash.rooms.programme import ABOUT, MODELS, QUIZ, VOTE, Programme
from fairdash.rooms.questionnaire import Case, Questionnaire
from fairdash.rooms.ranking_table import table_of
from fairdash.rooms.room import MAX_COMMENT, Participant, Room
from fairdash.wording.numbers import counted
from fairdash.wording.prose import as_html, as_typed
from fairdash.wording.quiz import ANSWER_LABELS, QUIZ_QUESTION, board, verdict
from fairdash.wording.vote import SETTINGS, VOTE_QUESTION, ballot_paper

Screen = dict[str, object]
_PRIVACY_NOTE = (
    "Only your answers are kept: no name, account or address. The presenter can see, download and "
    "share them. The room sees totals, and any comments that the presenter picks."
)
_CLOSED = "This room is closed. If the presenter reopens it, you can carry on from here."
_USUAL_QUIZ = 10  # About how many questions the short quiz takes.
_html = lru_cache(maxsize=2_000)(as_html)  # Every phone in a room is sent the same texts.


def code_form() -> Screen:
    return {"kind": "code", "heading": "Join a room"}


def deleted() -> Screen:
    text = "It has been deleted, or was never on this server. There is nothing more to do."
    return {"kind": "deleted", "heading": "This room is gone", "text": text}


def welcome(room: Room) -> Screen:
    """The screen for somebody who has found a room and has not joined it yet."""
    screen: Screen = {"code": room.code, "heading": room.title}
    if not room.is_open:
        return screen | {"kind": "notice", "text": _CLOSED}
    programme = room.programme
    outlook = counted(programme.length, "quick question")
    if programme.paced:
        outlook = "The presenter will put questions to the room, one at a time"
    elif not programme.has_fixed_length:
        outlook = f"About {programme.length - programme.questions + _USUAL_QUIZ} quick questions"
    elif programme.questionnaire and len(set(programme.questionnaire.lengths)) > 1:
        outlook = f"Up to {outlook}"
    text = f"{outlook}. There are no right answers."
    return screen | {"kind": "welcome", "text": text, "small": _PRIVACY_NOTE}


def for_participant(participant: Participant) -> Screen:
    """Their current question, or a notice that says why they have none."""
    room = participant.room
    name = f"P{participant.number}"
    screen: Screen = {"code": room.code, "person": name, "small": f"{room.title} · You are {name}"}
    if participant.due and room.is_open and not participant.removed:
        return screen | {"kind": "question"} | _question(participant, *participant.due)
    return screen | {"kind": "notice"} | _notice(participant)


def _notice(participant: Participant) -> Screen:
    room = participant.room
    if participant.removed:
        text = "The presenter has taken you out of it, and your answers are not counted."
        return {"heading": "You are no longer in this room", "text": text}
    if room.programme.paced:
        has_finished = room.asking == room.programme.length
    else:
        has_finished = participant.due is None
    if has_finished and room.programme.decision:
        return _after_voting(participant, room.programme.decision)
    if has_finished:
        return _thanks(participant)
    if not room.is_open:
        return {"heading": room.title, "text": _CLOSED}
    if room.question is None:
        return {"heading": "You are in", "text": "The first question will appear here."}
    return _between_questions(participant)


def _thanks(participant: Participant) -> Screen:
    saved = len(participant.answers)
    text = "Now look at the big screen."
    if saved == 1:
        text = f"Your answer is saved. {text}"
    elif saved > 1:
        text = f"All {saved} of your answers are saved. {text}"
    screen: Screen = {"heading": "Thank you", "text": text}
    if participant.quiz.answers:
        heading, explanation = verdict(participant.quiz.check, participant.room.programme.words)
        screen |= {"subheading": heading, "html": as_html(explanation)}
    return screen


def _after_voting(participant: Participant, decision: Decision) -> Screen:
    """What they chose and were told, and the models, which stay up for the discussion."""
    room = participant.room
    screen = _thanks(participant)
    if vote := participant.answers.get((len(participant.steps) - 1, room.round)):
        text = f"You chose {vote}. Keep this page open, as the room may vote again."
    else:
        screen["heading"] = "The vote is paused"
        text = "The results are up, so it takes no votes. If it opens again, it will appear here."
    models = ballot.ballot_html(decision, room.programme.words, participant.seed)
    return screen | {"text": text, "html": f"{screen.get('html', '')}{models}"}


def _between_questions(participant: Participant) -> Screen:
    """In a paced room: what they answered, and the case, which stays up for the discussion."""
    room = participant.room
    step = participant.steps[room.asking]
    case = room.programme.cases.get(step.item)
    reminder = _case(case) if case else {}
    first = participant.answers.get((room.asking, 1))
    latest = participant.answers.get((room.asking, room.round))
    if not latest:
        text = "You had not sent an answer, so nothing was saved. The next will appear here."
        return {"heading": "This question is closed", "text": text} | reminder
    text = f"You chose {_answer_in_words(room.programme, step.activity, latest)}"
    if room.round > 1 and first == latest:
        text += ", as you did at first"
    elif room.round > 1 and first:
        text += f". At first you chose {_answer_in_words(room.programme, step.activity, first)}"
    return {"heading": "Saved", "text": f"{text}. The next question will appear here."} | reminder


def _answer_in_words(programme: Programme, activity: str, answer: str) -> str:
    if activity == VOTE or not programme.questionnaire:
        return f"algorithm {answer}"
    return f"“{programme.questionnaire.answers.get(answer, answer)}”"


def _question(participant: Participant, index: int, round: int) -> Screen:
    programme = participant.room.programme
    step = participant.steps[index]
    total = len(participant.steps)
    heading = f"Question {index + 1} of {total}"
    if not programme.has_fixed_length:
        heading = f"Question {len(participant.answers) + 1}"
    if step.activity == MODELS:
        heading = "The vote"
    if round > 1:
        heading += ", asked again"
    screen: Screen = {"heading": heading, "step": index, "round": round, "of": total}
    story = programme.words
    if step.activity == ABOUT and programme.about:
        return screen | {
            "question": _html(as_typed(programme.about.text)),
            "choices": [(option, option) for option in programme.about.options],
            "layout": "list",
        }
    if step.activity == QUIZ:
        return screen | {
            "aside": _html(story.text),
            "board": board(participant.quiz.question, story),
            "question": _html(QUIZ_QUESTION),
            "choices": [(side, ANSWER_LABELS[side]) for side in programme.choices(QUIZ)],
            "layout": "row",
        }
    if step.activity == MODELS and programme.decision:
        candidates = ballot.in_their_order(programme.decision, participant.seed)
        return screen | {
            "aside": _html(story.text),
            "html": ballot.ballot_html(programme.decision, story, participant.seed),
            "question": _html(ballot.QUESTION),
            "choices": [(candidate.name, candidate.name) for candidate in candidates],
            "layout": "list",
        }
    if step.activity == VOTE:
        return screen | {
            "html": _html(SETTINGS[step.item].text),
            "question": _html(VOTE_QUESTION),
            "choices": [(value, *lines) for value, lines in ballot_paper().items()],
            "layout": "list",
        }
    questionnaire = programme.questionnaire
    assert questionnaire
    screen |= _case(programme.cases[step.item]) | _controls(questionnaire)
    return screen | {
        "question": _html(questionnaire.question),
        "comment": MAX_COMMENT if programme.comments else 0,  # The longest that is allowed.
    }


def _case(case: Case) -> Screen:
    table = table_of(case)
    return {"html": _html(case.text), "table": vars(table) if table else None}


def _controls(questionnaire: Questionnaire) -> Screen:
    """What a participant answers with: a slider, a list of options, or a scale's buttons."""
    if questionnaire.kind == "continuous":
        return {"slider": list(questionnaire.answers), "ends": list(questionnaire.scale)}
    if questionnaire.kind == "choice":
        return {"choices": list(questionnaire.answers.items()), "layout": "list"}
    return _scale(questionnaire.scale)


@lru_cache(maxsize=200)
def _scale(labels: tuple[str, ...]) -> Screen:
    """The buttons. Numbers go in a row, with any words for the ends. Words go in a list."""
    numbers, words = zip(*map(code_and_label, labels), strict=True)
    has_distinct_numbers = None not in numbers and len(set(numbers)) == len(numbers)
    is_row = has_distinct_numbers and not any(words[1:-1])
    shown = [f"{number:g}" for number in numbers] if is_row else labels
    return {
        "choices": [(str(point), label) for point, label in enumerate(shown, 1)],
        "layout": "row" if is_row else "list",
        "ends": [f"{shown[end]} = {words[end]}" for end in (0, -1) if is_row and words[end]],
    }
