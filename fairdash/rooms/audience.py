"""Joining and answering, for many people in one transaction: a hall shares the wait for the disk.

Each function returns once its changes are committed, with the reasons for any that it refused.
"""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.rooms.programme import RANKING, SCENARIO
from fairdash.rooms.room import MAX_COMMENT, NotFound, Person, Room, checked
from fairdash.rooms.store import ROOM_COLUMNS, Store
from fairdash.storage.database import transaction
from fairdash.storage.keys import hashed
from fairdash.storage.schema import answers, people, rooms

Refusals = dict[str, InputError]  # by token
CLOSED = "This room is closed, so it takes no more answers. The presenter can reopen it."
DELETED = "This room has been deleted, along with its answers."
_IS_ASKED_FOR = people.c.token_hash.in_(sa.bindparam("hashes", expanding=True))
_PEOPLE = (
    sa.select(*ROOM_COLUMNS, people.c.token_hash, people.c.number, people.c.seed, people.c.removed)
    .join_from(people, rooms)
    .where(_IS_ASKED_FOR)
)
_GIVEN = (
    sa.select(answers.c.room, answers.c.number, answers.c.step, answers.c.round, answers.c.answer)
    .join_from(people, answers)
    .where(_IS_ASKED_FOR)
)


@dataclass(frozen=True)
class Answer:
    step: int
    value: str
    comment: str = ""
    round: int = 1


def find(store: Store, tokens: Collection[str]) -> dict[str, Person]:
    """Those who have joined a room, by token."""
    with transaction(store.engine) as db:
        return _found(store, db, tokens)


def join(store: Store, code: str, tokens: Collection[str]) -> Refusals:
    """Joining twice with one token counts once."""
    most, this_room = hosting.limit("MAX_PEOPLE"), rooms.c.code == code
    with transaction(store.engine) as db:
        # This locks the room's row, so people who join through two servers get different numbers.
        lock = rooms.update().where(this_room).values(joined=rooms.c.joined)
        room = db.execute(lock.returning(rooms.c.joined, rooms.c.is_open)).first()
        known = _found(store, db, tokens)
        new = [token for token in dict.fromkeys(tokens) if token not in known]
        if not room or not room.is_open:
            return dict.fromkeys(new, InputError(CLOSED) if room else NotFound(DELETED))
        present = sa.select(sa.func.count()).where(people.c.room == code, ~people.c.removed)
        space = max(most - db.execute(present).scalar_one(), 0)
        rows = [
            {
                "room": code,
                "number": at,
                "token_hash": hashed(one),
                "seed": secrets.randbelow(10**9),
            }
            for at, one in enumerate(new[:space], room.joined + 1)
        ]
        if rows:
            db.execute(people.insert(), rows)
            db.execute(rooms.update().where(this_room).values(joined=room.joined + len(rows)))
    return dict.fromkeys(new[space:], InputError(f"This room is full: it takes {most} people."))


def answer(store: Store, given: Mapping[str, Answer]) -> Refusals:
    """A second answer to one question is ignored, so a phone that is unsure can send it again."""
    refusals: Refusals = {}
    rows = []
    with transaction(store.engine) as db:
        found = _found(store, db, given)
        for token, one in sorted(given.items()):  # in one order, so that servers cannot deadlock
            try:
                rows += _rows(found.get(token), one)
            except InputError as error:
                refusals[token] = error
        if rows:
            dialect = sqlite if db.dialect.name == "sqlite" else postgresql
            db.execute(dialect.insert(answers).on_conflict_do_nothing(), rows)
    return refusals


def _rows(person: Person | None, one: Answer) -> list[dict[str, object]]:
    if person is None:
        raise NotFound(DELETED)
    if (one.step, one.round) in person.given:
        return []
    if person.removed:
        raise InputError("The presenter has taken you out of this room.")
    if not person.room.is_open:
        raise InputError(f"That answer was not saved. {CLOSED}")
    programme, is_due = person.room.programme, (one.step, one.round) == person.due
    if programme.paced and not is_due:
        raise InputError("The presenter had moved on, so that answer was not saved.")
    if not is_due or one.value not in programme.choices(person.steps[one.step].activity):
        raise InputError("That is not an answer to your current question. Reload the page.")
    step = person.steps[one.step]
    takes_comment = programme.comments and step.activity in (RANKING, SCENARIO)
    return [
        {"room": person.room.code, "number": person.number, "step": one.step, "round": one.round}
        | vars(step)
        | {"answer": one.value, "shown": False}
        | {"comment": checked(one.comment, MAX_COMMENT, "comment") if takes_comment else ""}
    ]


def _found(store: Store, db: sa.Connection, tokens: Collection[str]) -> dict[str, Person]:
    by_hash = {hashed(token): token for token in tokens}
    asked = {"hashes": list(by_hash)}
    given: dict[tuple[str, int], dict[tuple[int, int], str]] = {}
    for code, number, step, round, value in db.execute(_GIVEN, asked).all():
        given.setdefault((code, number), {})[step, round] = value
    their_rooms: dict[str, Room] = {}
    found = {}
    for row in db.execute(_PEOPLE, asked).all():
        room = their_rooms[row.code] = their_rooms.get(row.code) or store.as_room(db, row)
        own = given.get((row.code, row.number), {})
        found[by_hash[row.token_hash]] = Person(room, row.number, row.seed, row.removed, own)
    return found
