"""Rooms, people and answers. Whatever needs the presenter's say takes the room's key."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import pandas as pd
import sqlalchemy as sa

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.database import open_database, transaction
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.schema import answers, people, rooms
from fairdash.workshop.programme import ANSWERS, Programme, Step

MAX_COMMENT = 500
MAX_TITLE = 80
ANSWER_COLUMNS = ["number", "seed", "step", "activity", "item", "answer", "comment", "shown"]
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
_NO_KEY = "No room has that key. It may have been deleted."
_CLOSED = "This room is closed, so it takes no more answers. The presenter can reopen it."


class NotFound(InputError):
    """No room has this code or key."""


@dataclass(frozen=True)
class Room:
    code: str
    link_pass: str  # shows that a code came from the room's link, and was not guessed
    title: str
    programme: Programme
    is_open: bool
    revealed: bool
    joined: int


@dataclass(frozen=True)
class Person:
    room: Room
    number: int
    seed: int
    given: str

    @property
    def steps(self) -> list[Step]:
        return self.room.programme.steps(self.number, self.seed)


def screen_token(key: str) -> str:
    """Opens the projector view and nothing else. The key cannot be worked out from it."""
    return hashed(f"screen:{key.strip()}")[:32]


class Store:
    def __init__(self, url: str) -> None:
        self.engine = open_database(url)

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
                "title": _checked(title, MAX_TITLE, "title") or "Workshop",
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
        return self._room(rooms.c.screen_hash == hashed(token), "This room no longer exists.")

    def set_open(self, key: str, is_open: bool) -> None:
        self._change(rooms.update().where(_holds(key)).values(is_open=is_open))

    def set_revealed(self, key: str, revealed: bool) -> None:
        self._change(rooms.update().where(_holds(key)).values(revealed=revealed))

    def delete(self, key: str) -> None:
        self._change(rooms.delete().where(_holds(key)))

    def show_comment(self, key: str, number: int, step: int, shown: bool) -> None:
        own = answers.c.room.in_(sa.select(rooms.c.code).where(_holds(key)))
        one = (answers.c.number == number) & (answers.c.step == step)
        self._change(answers.update().where(own & one).values(shown=shown))

    def join(self, code: str, token: str) -> None:
        """Joining twice with one token counts once."""
        if self.person(token):
            return
        most = hosting.limit("MAX_PEOPLE")
        has_space = (rooms.c.code == code) & rooms.c.is_open & (rooms.c.joined < most)
        with transaction(self.engine) as db:
            # Counting up locks the room's row, so people who join at once get different numbers.
            count_up = rooms.update().where(has_space).values(joined=rooms.c.joined + 1)
            number = db.scalar(count_up.returning(rooms.c.joined))
            if db.scalar(sa.select(people.c.number).where(people.c.token_hash == hashed(token))):
                db.rollback()
                return
            if number:
                row = {"room": code, "number": number, "token_hash": hashed(token), "given": ""}
                db.execute(people.insert().values(**row, seed=secrets.randbelow(10**9)))
                return
        is_open = self.room_with_code(code).is_open
        raise InputError(f"This room is full: it takes {most} people." if is_open else _CLOSED)

    def person(self, token: str) -> Person | None:
        with transaction(self.engine) as db:
            row = db.execute(_PERSON, {"token_hash": hashed(token)}).first()
        return Person(_as_room(row), row.number, row.seed, row.given) if row else None

    def answer(self, token: str, step: int, answer: str, comment: str = "") -> None:
        """Returns only once the answer is committed. A second answer to a step is ignored."""
        person = self.person(token)
        if person is None:
            raise NotFound("This room no longer exists.")
        if step < len(person.given):
            return
        steps = person.steps
        if (
            step != len(person.given)
            or step >= len(steps)
            or answer not in ANSWERS[steps[step].activity]
        ):
            raise InputError("That is not an answer to your current question. Reload the page.")
        comment = (
            _checked(comment, MAX_COMMENT, "comment") if person.room.programme.comments else ""
        )
        with transaction(self.engine) as db:
            where = {"token": hashed(token), "before": person.given, "after": person.given + answer}
            if db.execute(_ADVANCE, where).rowcount:
                row = {
                    "room": person.room.code,
                    "number": person.number,
                    "step": step,
                    **vars(steps[step]),
                }
                db.execute(
                    answers.insert(), {**row, "answer": answer, "comment": comment, "shown": False}
                )
                return
        now = self.person(token)
        if now is None or len(now.given) <= step:
            raise InputError(_CLOSED)

    def progress(self, room: Room) -> tuple[int, int]:
        """How many people have finished, and how many answers there are."""
        with transaction(self.engine) as db:
            given = db.scalars(sa.select(people.c.given).where(people.c.room == room.code)).all()
        return sum(len(own) == room.programme.length for own in given), sum(map(len, given))

    def answers_with_key(self, key: str) -> pd.DataFrame:
        return self._answers(_holds(key))

    def answers_on_screen(self, token: str) -> pd.DataFrame:
        """None until they are revealed, and only the comments that the presenter chose."""
        table = self._answers((rooms.c.screen_hash == hashed(token)) & rooms.c.revealed)
        return table.assign(comment=table["comment"].where(table["shown"], ""))

    def _answers(self, allowed: sa.ColumnElement[bool]) -> pd.DataFrame:
        columns = [people.c.seed if name == "seed" else answers.c[name] for name in ANSWER_COLUMNS]
        query = sa.select(*columns).select_from(answers.join(people).join(rooms)).where(allowed)
        with transaction(self.engine) as db:
            return answer_table(db.execute(query.order_by(answers.c.number, answers.c.step)))

    def _room(self, where: sa.ColumnElement[bool], otherwise: str) -> Room:
        with transaction(self.engine) as db:
            row = db.execute(rooms.select().where(where)).first()
        if row is None:
            raise NotFound(otherwise)
        return _as_room(row)

    def _change(self, statement: sa.Update | sa.Delete) -> None:
        with transaction(self.engine) as db:
            if not db.execute(statement).rowcount:
                raise NotFound(_NO_KEY)


_PERSON = (
    sa.select(rooms, people).join(people).where(people.c.token_hash == sa.bindparam("token_hash"))
)
# Moves on only from the answers that were read, so of two taps at once, one changes nothing.
_ADVANCE = (
    people.update()
    .where(people.c.token_hash == sa.bindparam("token"), people.c.given == sa.bindparam("before"))
    .where(sa.exists().where(rooms.c.code == people.c.room, rooms.c.is_open))
    .values(given=sa.bindparam("after"))
)


def answer_table(rows: Iterable[Iterable[object]]) -> pd.DataFrame:
    table = pd.DataFrame(list(map(tuple, rows)), columns=ANSWER_COLUMNS)
    return table.astype({"shown": bool, "comment": str, "item": str})


def _as_room(row: sa.Row[Any]) -> Room:
    stored: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in row.programme.items()
    }
    return Room(
        row.code,
        row.link_pass,
        row.title,
        Programme(**stored),
        row.is_open,
        row.revealed,
        row.joined,
    )


def _holds(key: str) -> sa.ColumnElement[bool]:
    return rooms.c.key_hash == hashed(key.strip())


def _checked(text: str, longest: int, what: str) -> str:
    if len(text) > longest:
        raise InputError(f"A {what} has at most {longest} characters. Shorten it.")
    # PostgreSQL refuses NUL, and no database takes half of a surrogate pair.
    return " ".join(text.replace("\0", "").encode(errors="replace").decode().split())
