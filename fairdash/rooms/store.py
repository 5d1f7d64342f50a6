"""Rooms as their presenters and projectors use them. A change takes the room's key."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from typing import Any

import pandas as pd
import sqlalchemy as sa
from pydantic import TypeAdapter

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.rooms.programme import Programme
from fairdash.rooms.room import MAX_TITLE, MOST_ROUNDS, NOT_BEGUN, NotFound, Room, checked
from fairdash.storage.database import open_database, transaction
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.schema import answers, people, rooms

ANSWER_COLUMNS = "number seed step round activity item answer comment shown".split()
ROOM_COLUMNS = [
    rooms.c[name] for name in Room.__annotations__ if name not in ("programme", "was_revealed")
]
# A key beside the fields of a paced room's programme: the last round that was revealed, by step.
_REVEALED_ROUNDS = "revealed_rounds"
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
_NO_KEY = "No room has that key. It may have been deleted."
_PROGRAMME, _PROGRAMMES_HELD = TypeAdapter(Programme), 50


@dataclass(frozen=True)
class Progress:
    """Without anybody who was taken out."""

    joined: int
    finished: int
    answers: int
    answered_now: int  # a paced room's question, in this round


def screen_token(key: str) -> str:
    """Opens the projector view and nothing else. The key cannot be worked out from it."""
    return hashed(f"screen:{key.strip()}")[:32]


class Store:
    def __init__(self, url: str) -> None:
        self.engine = open_database(url)
        self._programmes: dict[str, Programme] = {}  # they are large, and never change

    def create_room(self, title: str, programme: Programme) -> str:
        """Returns the room's key, which is stored only as a hash."""
        programme.require_valid()
        key, most = new_secret(), hosting.limit("MAX_ROOMS")
        with transaction(self.engine) as db:
            if days := hosting.limit("ROOM_DAYS"):
                db.execute(rooms.delete().where(rooms.c.created < date.today() - timedelta(days)))
            row = {
                "code": "".join(secrets.choice(_CODE_LETTERS) for _ in range(6)),
                "link_pass": secrets.token_hex(5),
                "key_hash": hashed(key),
                "screen_hash": hashed(screen_token(key)),
                "title": checked(title, MAX_TITLE, "title") or "Workshop",
                "programme": asdict(programme),
            }
            db.execute(
                rooms.insert().values(
                    **row, is_open=True, revealed=False, joined=0, created=date.today()
                )
            )
            if db.execute(sa.select(sa.func.count()).select_from(rooms)).scalar_one() > most:
                raise InputError(f"This server holds at most {most} rooms. Delete one first.")
        return key

    def room_with_code(self, code: str) -> Room:
        code = "".join(filter(str.isalnum, code)).upper()[:20]
        return self._room(
            rooms.c.code == code, "No room has that code. Check it against the screen."
        )

    def room_with_key(self, key: str) -> Room:
        return self._room(_holds(key), _NO_KEY)

    def room_on_screen(self, token: str) -> Room:
        return self._room(_shows(token), "This room has been deleted.")

    def changes(self, codes: Collection[str]) -> dict[str, int]:
        """Of those rooms that still exist."""
        query = sa.select(rooms.c.code, rooms.c.changes).where(rooms.c.code.in_(codes))
        with transaction(self.engine) as db:
            return {row.code: row.changes for row in db.execute(query)}

    def set_open(self, key: str, is_open: bool) -> None:
        self._change(key, is_open=is_open)

    def set_revealed(self, key: str, revealed: bool) -> None:
        with self._pacing(key) as (db, _):
            db.execute(rooms.update().where(_holds(key)).values(revealed=revealed))

    def ask(self, key: str, step: int) -> None:
        """Moves a paced room. A question that was asked before goes on in its last round.

        If that round was revealed, the question comes back with its results and takes no answers.
        """
        with self._pacing(key) as (db, room):
            if not NOT_BEGUN <= step <= room.programme.length:
                raise InputError("The room has no such question.")
            revealed = _revealed_rounds(db, room).get(step, 0)
            round = max(_answered_rounds(db, room).get(step, 1), revealed)
            values = {"asking": step, "round": round, "revealed": round == revealed}
            db.execute(rooms.update().where(_holds(key)).values(values))

    def ask_again(self, key: str, step: int, round: int) -> None:
        """It names the new round, so that a second press starts no third."""
        if round > MOST_ROUNDS:
            raise InputError(f"A question can be asked {MOST_ROUNDS} times.")
        with self._pacing(key) as (db, _):
            values = {"asking": step, "round": round, "revealed": False}
            db.execute(rooms.update().where(_holds(key)).values(values))

    def set_removed(self, key: str, number: int, removed: bool) -> None:
        """Their answers stay stored, and count for nothing, so that it can be undone."""
        one = people.update().where(people.c.room.in_(_code(key)), people.c.number == number)
        self._change(key, one.values(removed=removed))

    def remove_silent(self, key: str) -> None:
        """Frees the places of everybody who has given no answer."""
        own = sa.exists().where(
            answers.c.room == people.c.room, answers.c.number == people.c.number
        )
        silent = people.update().where(people.c.room.in_(_code(key)), ~own)
        self._change(key, silent.values(removed=True))

    def show_comment(self, key: str, number: int, step: int, shown: bool, round: int = 1) -> None:
        one = (answers.c.number == number) & (answers.c.step == step) & (answers.c.round == round)
        change = answers.update().where(answers.c.room.in_(_code(key)), one)
        self._change(key, change.values(shown=shown))

    def delete(self, key: str) -> None:
        with transaction(self.engine) as db:
            if not db.execute(rooms.delete().where(_holds(key))).rowcount:
                raise NotFound(_NO_KEY)
        self._programmes.clear()

    def attendance(self, room: Room) -> list[tuple[int, bool, int, int]]:
        """Each person's number, whether they are removed, their answers, and those to this turn."""
        is_now = (answers.c.step == room.asking) & (answers.c.round == room.round)
        counts = sa.func.count(answers.c.step), sa.func.count(sa.case((is_now, 1)))
        query = (
            sa.select(people.c.number, people.c.removed, *counts)
            .outerjoin_from(people, answers)
            .where(people.c.room == room.code)
            .group_by(people.c.room, people.c.number)
        )
        with transaction(self.engine) as db:
            return sorted((row[0], row[1], row[2], row[3]) for row in db.execute(query))

    def progress(self, room: Room) -> Progress:
        rows = [row for row in self.attendance(room) if not row[1]]
        return Progress(
            len(rows),
            sum(given == room.programme.length_for(number) for number, _, given, _ in rows),
            sum(given for _, _, given, _ in rows),
            sum(now for *_, now in rows),
        )

    def answers_with_key(self, key: str) -> pd.DataFrame:
        return self._answers(_holds(key))

    def answers_on_screen(self, token: str, activity: str = "") -> pd.DataFrame:
        """Only what is revealed, and the comments that the presenter chose."""
        room = self.room_on_screen(token)
        allowed = _shows(token) & rooms.c.revealed & (rooms.c.asking == room.asking)
        if room.question is not None:
            allowed &= answers.c.step == room.question
        table = self._answers(allowed & (answers.c.activity == activity) if activity else allowed)
        return table.assign(comment=table["comment"].where(table["shown"], ""))

    def as_room(self, db: sa.Connection, row: sa.Row[*tuple[Any, ...]]) -> Room:
        """From a row that starts with `ROOM_COLUMNS`."""
        values = {column.name: value for column, value in zip(ROOM_COLUMNS, row, strict=False)}
        if not (programme := self._programmes.get(identity := row.code + row.link_pass)):
            stored = db.scalar(sa.select(rooms.c.programme).where(rooms.c.code == row.code))
            if len(self._programmes) >= _PROGRAMMES_HELD:
                self._programmes.clear()
            programme = self._programmes[identity] = _PROGRAMME.validate_python(stored or {})
        room = Room(programme=programme, **values)
        if room.question is None:
            return room
        was_revealed = room.revealed or _revealed_rounds(db, room).get(room.asking, 0) >= room.round
        return replace(room, was_revealed=was_revealed)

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

    def _room(self, where: sa.ColumnElement[bool], otherwise: str) -> Room:
        with transaction(self.engine) as db:
            if row := db.execute(sa.select(*ROOM_COLUMNS).where(where)).first():
                return self.as_room(db, row)
        raise NotFound(otherwise)

    @contextmanager
    def _pacing(self, key: str) -> Iterator[tuple[sa.Connection, Room]]:
        """Locks a room for a change to what it shows, and first records any results now up."""
        lock = rooms.update().where(_holds(key)).values(changes=rooms.c.changes + 1)
        with transaction(self.engine) as db:
            if not (row := db.execute(lock.returning(*ROOM_COLUMNS)).first()):
                raise NotFound(_NO_KEY)
            room = self.as_room(db, row)
            if room.programme.paced and room.revealed:
                _record_revealed(db, room)
            yield db, room

    def _change(self, key: str, also: sa.Update | None = None, **values: object) -> None:
        change = rooms.update().where(_holds(key)).values(changes=rooms.c.changes + 1, **values)
        with transaction(self.engine) as db:
            if not db.execute(change).rowcount:
                raise NotFound(_NO_KEY)
            if also is not None and not db.execute(also).rowcount:
                raise NotFound("The room has no such person or answer.")


def answer_table(rows: Iterable[Iterable[object]]) -> pd.DataFrame:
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


def _holds(key: str) -> sa.ColumnElement[bool]:
    return rooms.c.key_hash == hashed(key.strip())


def _shows(token: str) -> sa.ColumnElement[bool]:
    return rooms.c.screen_hash == hashed(token)


def _code(key: str) -> sa.Select[str]:
    return sa.select(rooms.c.code).where(_holds(key))
