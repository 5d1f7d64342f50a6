"""Rooms as their presenters and projectors use them. A change takes the room's key."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import pandas as pd
import sqlalchemy as sa
from pydantic import TypeAdapter

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.database import open_database, transaction
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.schema import answers, people, rooms
from fairdash.workshop.programme import Programme
from fairdash.workshop.room import MAX_TITLE, MOST_ROUNDS, NOT_BEGUN, NotFound, Room, checked

ANSWER_COLUMNS = "number seed step round activity item answer comment shown".split()
ROOM_COLUMNS = [rooms.c[name] for name in Room.__annotations__ if name != "programme"]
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
        self._change(key, revealed=revealed)

    def ask(self, key: str, step: int, revealed: bool = False) -> None:
        """Moves a paced room. A question that was asked before goes on in its last round."""
        if not NOT_BEGUN <= step <= self.room_with_key(key).programme.length:
            raise InputError("The room has no such question.")
        last = sa.select(sa.func.coalesce(sa.func.max(answers.c.round), 1)).where(
            answers.c.room == rooms.c.code, answers.c.step == step
        )
        self._change(key, asking=step, round=last.scalar_subquery(), revealed=revealed)

    def ask_again(self, key: str, step: int, round: int) -> None:
        """It names the new round, so that a second press starts no third."""
        if round > MOST_ROUNDS:
            raise InputError(f"A question can be asked {MOST_ROUNDS} times.")
        self._change(key, asking=step, round=round, revealed=False)

    def set_removed(self, key: str, number: int, removed: bool) -> None:
        """Their answers stay stored, and count for nothing, so that it can be undone."""
        one = people.update().where(people.c.room.in_(_code(key)), people.c.number == number)
        self._change(key, one.values(removed=removed))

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
        return Room(programme=programme, **values)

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


def _holds(key: str) -> sa.ColumnElement[bool]:
    return rooms.c.key_hash == hashed(key.strip())


def _shows(token: str) -> sa.ColumnElement[bool]:
    return rooms.c.screen_hash == hashed(token)


def _code(key: str) -> sa.Select[str]:
    return sa.select(rooms.c.code).where(_holds(key))
