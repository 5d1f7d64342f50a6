"""Answers a batch of phones. Each gets its next screen as it is read back from the database."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from fairdash.errors import InputError
from fairdash.rooms import audience, guesses
from fairdash.rooms.audience import Answer
from fairdash.rooms.guesses import Guesses
from fairdash.rooms.room import NotFound, Person, Room
from fairdash.rooms.store import Store
from fairdash.storage.faults import Broken, Unavailable
from fairdash.ui.join import screens
from fairdash.ui.join.screens import Screen
from fairdash.ui.session import sources

_BY_BROWSER = Guesses(guesses.FOR_A_BROWSER, "Wait ten minutes.")
_CODES = Guesses(guesses.CODES_FOR_AN_ADDRESS, "Scan the QR code instead, or wait ten minutes.")
_ONE_PLACE = "This page has already joined the room. To join as somebody else, use another browser."


class Message(BaseModel):
    """It says all that the server needs, so any server can take it, and take it twice."""

    serial: int = 0
    room: str = ""
    link_pass: str = Field(default="", alias="pass")
    me: str = ""
    start: bool = False
    answer: Answer | None = None


@dataclass(frozen=True)
class Request:
    message: Message
    browser: str
    address: str
    joined: frozenset[str] = frozenset()  # the codes of rooms in which its connection took a place


@dataclass(frozen=True)
class Reply:
    screen: Screen | None = None  # None leaves the phone as it is
    problem: str = ""
    retry: bool = False
    code: str = ""  # of the room to watch, and its changes so far
    changes: int = 0
    took_a_place: bool = False


def serve(requests: Sequence[Request]) -> list[Reply]:
    try:
        return _served(sources.rooms(), requests)
    except InputError as error:
        retry = isinstance(error, Unavailable) and not isinstance(error, Broken)
        return [Reply(problem=str(error), retry=retry)] * len(requests)


def _served(store: Store, requests: Sequence[Request]) -> list[Reply]:
    messages = [request.message for request in requests]
    given = {one.me: one.answer for one in reversed(messages) if one.answer}
    refusals = audience.answer(store, given) if given else {}
    people = audience.find(store, [one.me for one in messages if one.me])
    door = _Door(store)
    outside = {
        at: door.room(one) for at, one in enumerate(requests) if one.message.me not in people
    }
    joining: dict[str, list[str]] = {}
    for at, room in outside.items():
        if not (isinstance(room, Room) and messages[at].start and messages[at].me):
            continue
        # The limit is on a connection and not on an address, because a whole hall shares one.
        if room.code in requests[at].joined:
            refusals[messages[at].me] = InputError(_ONE_PLACE)
        else:
            joining.setdefault(room.code, []).append(messages[at].me)
    for code, tokens in joining.items():
        refusals |= audience.join(store, code, tokens)
        people |= audience.find(store, tokens)
    replies = []
    for at, message in enumerate(messages):
        person = people.get(message.me)
        reply = _reply(person or outside[at])
        if reply.code and message.me in refusals:
            reply = replace(reply, problem=str(refusals[message.me]))
        elif person and message.answer:
            reply = replace(reply, problem=_why_not_stored(person, message.answer))
        replies.append(replace(reply, took_a_place=person is not None and at in outside))
    return replies


def _why_not_stored(person: Person, answer: Answer) -> str:
    """One person can be open on two phones, and only the first answer to a question counts."""
    stored = person.given.get((answer.step, answer.round))
    if stored is None:
        return "That answer was not saved. Tap it again."
    if stored != answer.value:
        return (
            f"That answer was not saved: P{person.number} had already answered that question on "
            "another phone or tab."
        )
    return ""


def _reply(found: Person | Room | Reply) -> Reply:
    if isinstance(found, Reply):
        return found
    room = found.room if isinstance(found, Person) else found
    screen = screens.of_person(found) if isinstance(found, Person) else screens.welcome(room)
    return Reply(screen, code=room.code, changes=room.changes)


class _Door:
    """Finds the room for somebody who is not in one, and limits guesses."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rooms: dict[str, Room | NotFound] = {}

    def room(self, request: Request) -> Room | Reply:
        message = request.message
        if not message.room:
            return Reply(screens.deleted() if message.me else screens.code_form())
        room = self._with_code(message.room)
        # The room's own link always works, so nobody's guesses can shut an audience out.
        if isinstance(room, Room) and secrets.compare_digest(
            message.link_pass.encode(), room.link_pass.encode()
        ):
            return room
        limits = ((_BY_BROWSER, request.browser), (_CODES, request.address))
        try:
            for limit, guesser in limits:
                limit.require_allowed(guesser)
        except InputError as error:
            return Reply(screens.code_form(), str(error))
        if isinstance(room, Room):
            return room
        for limit, guesser in limits:
            limit.note_wrong(guesser, message.room)
        was_there = message.me or message.link_pass
        return Reply(screens.deleted()) if was_there else Reply(screens.code_form(), str(room))

    def _with_code(self, code: str) -> Room | NotFound:
        if code not in self._rooms:
            try:
                self._rooms[code] = self._store.room_with_code(code)
            except NotFound as error:
                self._rooms[code] = error
        return self._rooms[code]
