"""Rooms in the database, as presenters and projectors use them. `audience.py` serves the phones.

Every change needs the room's secret key. The projector holds only a token made from that key.
"""

import secrets
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

import cachetools
import pandas as pd
import sqlalchemy as sa

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.rooms.programme import MODELS, QUIZ, Programme
from fairdash.rooms.quizzes import LAST
from fairdash.rooms.room import MAX_TITLE, MOST_ROUNDS, NOT_BEGUN, NotFound, Room, storable_text
from fairdash.rooms.stored_programme import read_programme
from fairdash.storage.database import open_database, transaction
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.schema import answers, people, rooms

ANSWER_COLUMNS = "number seed step round activity item answer comment shown".split()
ROOM_COLUMNS = [
    rooms.c[name] for name in Room.__annotations__ if name not in ("programme", "was_revealed")
]
# A paced room stores this key beside its programme's fields. It holds the last round that was
# revealed at each step.
_REVEALED_ROUNDS = "revealed_rounds"
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No two of them look alike.
_NO_KEY = "No room has that key. It may have been deleted."
_PROGRAMMES_CACHED = 50


@dataclass(frozen=True)
class Progress:
    """How far a room has got, not counting anybody who was removed."""

    joined: int
    finished: int
    answers: int
    answered_now: int  # How many have answered a paced question, or voted on models, in this round.


class Attendance(NamedTuple):
    """How far one participant has got."""

    number: int
    removed: bool
    answers: int
    answered_now: bool
    has_finished: bool


def screen_token(key: str) -> str:
    """A token that opens only the projector view. The key cannot be worked out from it."""
    return hashed(f"screen:{key.strip()}")[:32]


class RoomStore:
    """The rooms in the database at `url`. A method returns once its change is committed."""

    def __init__(self, url: str) -> None:
        self.engine = open_database(url)
        # A programme can be large, and never changes, so it is read only once.
        self._programmes: cachetools.LRUCache[tuple[str, str], Programme] = cachetools.LRUCache(
            _PROGRAMMES_CACHED
        )
        self._programmes_lock = threading.Lock()

    def create_room(self, title: str, programme: Programme) -> str:
        """Create a room and return its secret key, which is stored only as a hash."""
        programme.require_valid()
        key = new_secret()
        most = hosting.limit("MAX_ROOMS")
        insert = rooms.insert().values(
            code="".join(secrets.choice(_CODE_LETTERS) for _ in range(6)),
            link_pass=secrets.token_hex(5),
            key_hash=hashed(key),
            screen_hash=hashed(screen_token(key)),
            title=storable_text(title, MAX_TITLE, "title") or "Workshop",
            programme=asdict(programme),
            is_open=True,
            revealed=False,
            joined=0,
            created=date.today(),
        )
        with transaction(self.engine) as db:
            if days := hosting.limit("ROOM_DAYS"):
                db.execute(rooms.delete().where(rooms.c.created < date.today() - timedelta(days)))
            db.execute(insert)
            if db.execute(sa.select(sa.func.count()).select_from(rooms)).scalar_one() > most:
                raise InputError(f"This server holds at most {most} rooms. Delete one first.")
        return key

    def room_with_code(self, code: str) -> Room:
        """The room with a code that somebody typed, whatever its capitals, spaces and dashes."""
        code = "".join(filter(str.isalnum, code)).upper()[:20]
        return self._room(
            rooms.c.code == code, "No room has that code. Check it against the screen."
        )

    def room_with_key(self, key: str) -> Room:
        return self._room(_has_key(key), _NO_KEY)

    def room_on_screen(self, token: str) -> Room:
        return self._room(_has_screen_token(token), "This room has been deleted.")

    def changes(self, codes: Collection[str]) -> dict[str, int]:
        """How many changes the presenter has made to each of these rooms that still exists."""
        query = sa.select(rooms.c.code, rooms.c.changes).where(rooms.c.code.in_(codes))
        with transaction(self.engine) as db:
            return {row.code: row.changes for row in db.execute(query)}

    def set_open(self, key: str, is_open: bool) -> None:
        self._change(key, is_open=is_open)

    def set_revealed(self, key: str, revealed: bool) -> None:
        with self._locked_room(key) as (db, _):
            db.execute(rooms.update().where(_has_key(key)).values(revealed=revealed))

    def ask(self, key: str, step: int) -> None:
        """Move a paced room to a step. A question that was asked before goes on in its last round.

        If that round was revealed, the question comes back with its results and takes no answers.
        """
        with self._locked_room(key) as (db, room):
            if not NOT_BEGUN <= step <= room.programme.length:
                raise InputError("The room has no such question.")
            revealed = _revealed_rounds(db, room).get(step, 0)
            round = max(_answered_rounds(db, room).get(step, 1), revealed)
            values = {"asking": step, "round": round, "revealed": round == revealed}
            db.execute(rooms.update().where(_has_key(key)).values(values))

    def ask_again(self, key: str, step: int, round: int) -> None:
        """Start a new round. The caller names it, so that a second press starts no third."""
        if round > MOST_ROUNDS:
            raise InputError(f"A question can be asked {MOST_ROUNDS} times.")
        with self._locked_room(key) as (db, _):
            values = {"asking": step, "round": round, "revealed": False}
            db.execute(rooms.update().where(_has_key(key)).values(values))

    def vote_again(self, key: str, round: int) -> None:
        """Hide the results, and open another round of the vote among models."""
        self.ask_again(key, NOT_BEGUN, round)

    def set_removed(self, key: str, number: int, removed: bool) -> None:
        """Remove a participant, or put them back. Their answers stay stored either way."""
        update = people.update().where(people.c.room.in_(_code_for(key)), people.c.number == number)
        self._change(key, update.values(removed=removed))

    def remove_silent(self, key: str) -> None:
        """Free the places of everybody who has given no answer."""
        has_answered = sa.exists().where(
            answers.c.room == people.c.room, answers.c.number == people.c.number
        )
        update = people.update().where(people.c.room.in_(_code_for(key)), ~has_answered)
        self._change(key, update.values(removed=True))

    def show_comment(self, key: str, number: int, step: int, shown: bool, round: int = 1) -> None:
        """Put one comment on the projector, or take it off."""
        update = answers.update().where(
            answers.c.room.in_(_code_for(key)),
            answers.c.number == number,
            answers.c.step == step,
            answers.c.round == round,
        )
        self._change(key, update.values(shown=shown))

    def delete(self, key: str) -> None:
        with transaction(self.engine) as db:
            if not db.execute(rooms.delete().where(_has_key(key))).rowcount:
                raise NotFound(_NO_KEY)
        with self._programmes_lock:
            self._programmes.clear()

    def attendance(self, room: Room) -> list[Attendance]:
        """A row for everybody who has joined, in the order in which they did."""
        programme = room.programme
        is_current = (
            answers.c.activity == MODELS if programme.decision else answers.c.step == room.asking
        )
        counts = (
            sa.func.count(answers.c.step),
            sa.func.count(sa.case((is_current & (answers.c.round == room.round), 1))),
            sa.func.max(answers.c.step),
            sa.func.count(
                sa.case(((answers.c.activity == QUIZ) & answers.c.item.endswith(LAST), 1))
            ),
        )
        query = (
            sa.select(people.c.number, people.c.removed, *counts)
            .outerjoin_from(people, answers)
            .where(people.c.room == room.code)
            .group_by(people.c.room, people.c.number)
        )
        with transaction(self.engine) as db:
            rows = db.execute(query.order_by(people.c.number)).all()
        ends_with_the_quiz = not programme.votes and not programme.decision
        attendance = []
        for number, removed, total, now, last_step, ended_quizzes in rows:
            reached = total if programme.paced or last_step is None else last_step + 1
            has_finished = reached == programme.length_for(number) or (
                ends_with_the_quiz and ended_quizzes > 0
            )
            attendance.append(Attendance(number, removed, total, now > 0, has_finished))
        return attendance

    def progress(self, room: Room) -> Progress:
        rows = [row for row in self.attendance(room) if not row.removed]
        return Progress(
            joined=len(rows),
            finished=sum(row.has_finished for row in rows),
            answers=sum(row.answers for row in rows),
            answered_now=sum(row.answered_now for row in rows),
        )

    def answers_with_key(self, key: str) -> pd.DataFrame:
        """Every answer of the participants who have not been removed."""
        return self._answers(_has_key(key))

    def answers_on_screen(self, token: str, activity: str = "") -> pd.DataFrame:
        """The answers that are revealed, with only the comments that the presenter chose."""
        room = self.room_on_screen(token)
        allowed = _has_screen_token(token) & rooms.c.revealed & (rooms.c.asking == room.asking)
        if room.question is not None:
            allowed &= answers.c.step == room.question
        if activity:
            allowed &= answers.c.activity == activity
        table = self._answers(allowed)
        return table.assign(comment=table["comment"].where(table["shown"], ""))

    def as_room(self, db: sa.Connection, row: sa.Row[*tuple[Any, ...]]) -> Room:
        """The room in a row that starts with `ROOM_COLUMNS`."""
        values = {column.name: value for column, value in zip(ROOM_COLUMNS, row, strict=False)}
        room = Room(programme=self._programme(db, row.code, row.link_pass), **values)
        if room.question is None:
            return room
        was_revealed = room.revealed or _revealed_rounds(db, room).get(room.asking, 0) >= room.round
        return replace(room, was_revealed=was_revealed)

    def _programme(self, db: sa.Connection, code: str, link_pass: str) -> Programme:
        # A deleted room's code may be given to a new room, but its link pass will not be.
        with self._programmes_lock:
            programme = self._programmes.get((code, link_pass))
        if programme is None:
            stored = db.scalar(sa.select(rooms.c.programme).where(rooms.c.code == code))
            programme = read_programme(stored or {})
            with self._programmes_lock:
                self._programmes[code, link_pass] = programme
        return programme

    def _answers(self, allowed: sa.ColumnElement[bool]) -> pd.DataFrame:
        columns = [people.c.seed if name == "seed" else answers.c[name] for name in ANSWER_COLUMNS]
        query = (
            sa.select(*columns)
            .select_from(answers.join(people).join(rooms))
            .where(allowed, ~people.c.removed)
            .order_by(answers.c.number, answers.c.step, answers.c.round)
        )
        with transaction(self.engine) as db:
            return answer_table(db.execute(query).all())

    def _room(self, where: sa.ColumnElement[bool], message_if_none: str) -> Room:
        with transaction(self.engine) as db:
            if row := db.execute(sa.select(*ROOM_COLUMNS).where(where)).first():
                return self.as_room(db, row)
        raise NotFound(message_if_none)

    @contextmanager
    def _locked_room(self, key: str) -> Iterator[tuple[sa.Connection, Room]]:
        """Lock a room in order to change what it shows. First record any results now shown."""
        lock = rooms.update().where(_has_key(key)).values(changes=rooms.c.changes + 1)
        with transaction(self.engine) as db:
            row = db.execute(lock.returning(*ROOM_COLUMNS)).first()
            if row is None:
                raise NotFound(_NO_KEY)
            room = self.as_room(db, row)
            if room.programme.paced and room.revealed:
                _record_revealed(db, room)
            yield db, room

    def _change(self, key: str, also: sa.Update | None = None, **values: object) -> None:
        """Set these columns of the room, run the update `also`, and count one change."""
        change = rooms.update().where(_has_key(key)).values(changes=rooms.c.changes + 1, **values)
        with transaction(self.engine) as db:
            if not db.execute(change).rowcount:
                raise NotFound(_NO_KEY)
            if also is not None and not db.execute(also).rowcount:
                raise NotFound("The room has no such person or answer.")


def answer_table(rows: Iterable[Iterable[object]]) -> pd.DataFrame:
    """A table of answers, from rows that have the `ANSWER_COLUMNS`."""
    table = pd.DataFrame(list(map(tuple, rows)), columns=ANSWER_COLUMNS)
    return table.astype({"shown": bool, "comment": str, "item": str})


def _answered_rounds(db: sa.Connection, room: Room) -> dict[int, int]:
    """The last round that has an answer, by step."""
    last = sa.select(answers.c.step, sa.func.max(answers.c.round)).group_by(answers.c.step)
    return {row[0]: row[1] for row in db.execute(last.where(answers.c.room == room.code))}


def _revealed_rounds(db: sa.Connection, room: Room) -> dict[int, int]:
    query = sa.select(rooms.c.programme[_REVEALED_ROUNDS]).where(rooms.c.code == room.code)
    return {int(step): round for step, round in (db.scalar(query) or {}).items()}


def _record_revealed(db: sa.Connection, room: Room) -> None:
    rounds = _revealed_rounds(db, room)
    if room.question is not None:
        shown = {room.question: room.round}
    else:  # After the last question, all the results are shown together.
        shown = dict.fromkeys(range(room.asking), 1) | _answered_rounds(db, room)
    for step, round in shown.items():
        rounds[step] = max(round, rounds.get(step, 0))
    stored = asdict(room.programme) | {_REVEALED_ROUNDS: rounds}
    db.execute(rooms.update().where(rooms.c.code == room.code).values(programme=stored))


def _has_key(key: str) -> sa.ColumnElement[bool]:
    return rooms.c.key_hash == hashed(key.strip())


def _has_screen_token(token: str) -> sa.ColumnElement[bool]:
    return rooms.c.screen_hash == hashed(token)


def _code_for(key: str) -> sa.Select[str]:
    return sa.select(rooms.c.code).where(_has_key(key))
