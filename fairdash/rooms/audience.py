"""Joining a room and answering, for many participants in one transaction.

A commit waits for the disk, so a whole batch of phones shares one. Each function returns once its
changes are committed, and gives the reason for any change that it refused. A participant is known
by a token, which their phone makes up and the database holds only as a hash.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.rooms.programme import ABOUT, MODELS, QUIZ, VOTE
from fairdash.rooms.quizzes import LAST
from fairdash.rooms.room import MAX_COMMENT, NotFound, Participant, Room, storable_text
from fairdash.rooms.store import ROOM_COLUMNS, RoomStore
from fairdash.storage.database import transaction
from fairdash.storage.keys import hashed
from fairdash.storage.schema import answers, people, rooms

Refusals = dict[str, InputError]  # Keyed by the participant's token.
CLOSED = "This room is closed, so it takes no more answers. The presenter can reopen it."
DELETED = "This room has been deleted, along with its answers."
_HAS_TOKEN = people.c.token_hash.in_(sa.bindparam("hashes", expanding=True))
_SELECT_PEOPLE = (
    sa.select(*ROOM_COLUMNS, people.c.token_hash, people.c.number, people.c.seed, people.c.removed)
    .join_from(people, rooms)
    .where(_HAS_TOKEN)
)
_SELECT_ANSWERS = (
    sa.select(answers.c.room, answers.c.number, answers.c.step, answers.c.round, answers.c.answer)
    .join_from(people, answers)
    .where(_HAS_TOKEN)
)


@dataclass(frozen=True)
class Answer:
    step: int
    value: str
    comment: str = ""
    round: int = 1


def find(store: RoomStore, tokens: Collection[str]) -> dict[str, Participant]:
    """The participant who holds each token. A token that has joined no room is left out."""
    with transaction(store.engine) as db:
        return _participants(store, db, tokens)


def join(store: RoomStore, code: str, tokens: Collection[str]) -> Refusals:
    """Give each token a place in the room with this code. Joining twice counts once."""
    capacity = hosting.limit("MAX_PEOPLE")
    update_room = rooms.update().where(rooms.c.code == code)
    with transaction(store.engine) as db:
        # This locks the room's row, so people who join through two servers get different numbers.
        lock = update_room.values(joined=rooms.c.joined)
        room = db.execute(lock.returning(rooms.c.joined, rooms.c.is_open)).first()
        known = _participants(store, db, tokens)
        newcomers = [token for token in dict.fromkeys(tokens) if token not in known]
        if not room:
            return dict.fromkeys(newcomers, NotFound(DELETED))
        if not room.is_open:
            return dict.fromkeys(newcomers, InputError(CLOSED))
        present = sa.select(sa.func.count()).where(people.c.room == code, ~people.c.removed)
        free_places = max(capacity - db.execute(present).scalar_one(), 0)
        rows = [
            {
                "room": code,
                "number": number,
                "token_hash": hashed(token),
                "seed": secrets.randbelow(10**9),
            }
            for number, token in enumerate(newcomers[:free_places], room.joined + 1)
        ]
        if rows:
            db.execute(people.insert(), rows)
            db.execute(update_room.values(joined=room.joined + len(rows)))
    is_full = InputError(f"This room is full: it takes {capacity} people.")
    return dict.fromkeys(newcomers[free_places:], is_full)


def answer(store: RoomStore, by_token: Mapping[str, Answer]) -> Refusals:
    """Store the answers. A second answer to a question is ignored, so a phone can safely resend."""
    refusals: Refusals = {}
    rows = []
    with transaction(store.engine) as db:
        participants = _participants(store, db, by_token)
        # Every server inserts in the same order, so that two of them cannot deadlock.
        for token, new in sorted(by_token.items()):
            participant = participants.get(token)
            if participant is None:
                refusals[token] = NotFound(DELETED)
            elif (new.step, new.round) not in participant.answers:
                try:
                    _require_acceptable(participant, new)
                    rows.append(_row(participant, new))
                except InputError as error:
                    refusals[token] = error
        if rows:
            dialect = sqlite if db.dialect.name == "sqlite" else postgresql
            db.execute(dialect.insert(answers).on_conflict_do_nothing(), rows)
    return refusals


def _require_acceptable(participant: Participant, new: Answer) -> None:
    if participant.removed:
        raise InputError("The presenter has taken you out of this room.")
    if not participant.room.is_open:
        raise InputError(f"That answer was not saved. {CLOSED}")
    programme = participant.room.programme
    is_due = (new.step, new.round) == participant.due
    if programme.paced and not is_due:
        raise InputError("The presenter had moved on, so that answer was not saved.")
    is_a_vote = programme.decision and new.step == len(participant.steps) - 1
    if is_a_vote and not is_due:
        raise InputError("That vote had closed, so yours was not saved.")
    if not is_due or new.value not in programme.choices(participant.steps[new.step].activity):
        raise InputError("That is not an answer to your current question. Reload the page.")


def _row(participant: Participant, new: Answer) -> dict[str, object]:
    step = participant.steps[new.step]
    takes_comment = participant.room.programme.comments and step.activity not in (
        ABOUT,
        QUIZ,
        VOTE,
        MODELS,
    )
    item = step.item
    if step.activity == QUIZ and not participant.room.programme.has_fixed_length:
        quiz = replace(participant.quiz, answers=participant.quiz.answers + new.value)
        item += LAST if quiz.is_over else ""
    return {
        "room": participant.room.code,
        "number": participant.number,
        "step": new.step,
        "round": new.round,
        "activity": step.activity,
        "item": item,
        "answer": new.value,
        "comment": storable_text(new.comment, MAX_COMMENT, "comment") if takes_comment else "",
        "shown": False,
    }


def _participants(
    store: RoomStore, db: sa.Connection, tokens: Collection[str]
) -> dict[str, Participant]:
    token_by_hash = {hashed(token): token for token in tokens}
    parameters = {"hashes": list(token_by_hash)}
    answers_of: dict[tuple[str, int], dict[tuple[int, int], str]] = defaultdict(dict)
    for code, number, step, round, value in db.execute(_SELECT_ANSWERS, parameters).all():
        answers_of[code, number][step, round] = value
    room_by_code: dict[str, Room] = {}
    participants = {}
    for row in db.execute(_SELECT_PEOPLE, parameters).all():
        if row.code not in room_by_code:
            room_by_code[row.code] = store.as_room(db, row)
        participants[token_by_hash[row.token_hash]] = Participant(
            room_by_code[row.code],
            row.number,
            row.seed,
            row.removed,
            answers_of[row.code, row.number],
        )
    return participants
