"""Serves a batch of phones' messages, with a few transactions for the whole batch.

Each phone's next screen is made from what is read back from the database. So a phone moves on only
when its answer has been committed.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from fairdash.errors import InputError
from fairdash.rooms import audience, guesses
from fairdash.rooms.audience import Answer, Refusals
from fairdash.rooms.guesses import Guesses
from fairdash.rooms.phone import screens
from fairdash.rooms.phone.screens import Screen
from fairdash.rooms.room import NotFound, Participant, Room
from fairdash.rooms.store import RoomStore
from fairdash.storage.faults import Broken, Unavailable

_GUESSES_BY_BROWSER = Guesses(guesses.FOR_A_BROWSER, "Wait ten minutes.")
_GUESSES_BY_ADDRESS = Guesses(
    guesses.CODES_FOR_AN_ADDRESS, "Scan the QR code instead, or wait ten minutes."
)
_ONE_PLACE = "This page has already joined the room. To join as somebody else, use another browser."


class Message(BaseModel):
    """What a phone sends. It is complete, so any server can take it, and can take it twice."""

    serial: int = 0  # The reply repeats it.
    room: str = ""  # The room's code.
    link_pass: str = Field(default="", alias="pass")
    me: str = ""  # The participant's token.
    start: bool = False  # Whether this is a request to join the room.
    answer: Answer | None = None


@dataclass(frozen=True)
class Request:
    """A message, and what the server knows about the connection that it came through."""

    message: Message
    browser: str
    address: str
    joined: frozenset[str] = frozenset()  # The codes of the rooms in which it took a place.


@dataclass(frozen=True)
class Reply:
    screen: Screen | None = None  # With None, the phone goes on showing its last screen.
    problem: str = ""
    retry: bool = False  # Whether the phone should send its message again.
    code: str = ""  # The room whose changes would alter this screen.
    changes: int = 0  # How many changes that room had when the screen was made.
    took_a_place: bool = False


def serve_batch(get_store: Callable[[], RoomStore], requests: Sequence[Request]) -> list[Reply]:
    """Do what each request asks, and return a reply to each."""
    try:
        return _serve(get_store(), requests)
    except InputError as error:
        is_temporary = isinstance(error, Unavailable) and not isinstance(error, Broken)
        return [Reply(problem=str(error), retry=is_temporary)] * len(requests)


def _serve(store: RoomStore, requests: Sequence[Request]) -> list[Reply]:
    messages = [request.message for request in requests]
    refusals = _store_answers(store, messages)
    participants = audience.find(store, [message.me for message in messages if message.me])

    # Only requests from people who have not joined are looked up, by their place in the batch. The
    # result is their room, or else the reply that says why there is none.
    finder = _RoomFinder(store)
    lookups = {
        index: finder.find(request)
        for index, request in enumerate(requests)
        if request.message.me not in participants
    }
    joining = defaultdict(list)
    for index, room in lookups.items():
        message = messages[index]
        if isinstance(room, Room) and message.start and message.me:
            # The limit is on a connection, because a whole audience may share one address.
            if room.code in requests[index].joined:
                refusals[message.me] = InputError(_ONE_PLACE)
            else:
                joining[room.code].append(message.me)
    for code, tokens in joining.items():
        refusals |= audience.join(store, code, tokens)
        participants |= audience.find(store, tokens)

    return [
        _reply(message, participants.get(message.me), lookups.get(index), refusals)
        for index, message in enumerate(messages)
    ]


def _store_answers(store: RoomStore, messages: Sequence[Message]) -> Refusals:
    """Store the first answer that each participant has in this batch."""
    by_token: dict[str, Answer] = {}
    for message in messages:
        if message.answer:
            by_token.setdefault(message.me, message.answer)
    return audience.answer(store, by_token) if by_token else {}


def _reply(
    message: Message,
    participant: Participant | None,
    lookup: Room | Reply | None,
    refusals: Mapping[str, InputError],
) -> Reply:
    """The reply to one message. `lookup` is None if its sender had joined before this batch."""
    if participant:
        room = participant.room
        reply = Reply(screens.for_participant(participant), took_a_place=lookup is not None)
    elif isinstance(lookup, Room):
        room = lookup
        reply = Reply(screens.welcome(room))
    else:
        assert lookup
        return lookup
    problem = ""
    if message.me in refusals:
        problem = str(refusals[message.me])
    elif participant and message.answer:
        problem = _why_not_stored(participant, message.answer)
    return replace(reply, problem=problem, code=room.code, changes=room.changes)


def _why_not_stored(participant: Participant, answer: Answer) -> str:
    """Why this answer is not the stored one, or "" if it is.

    One participant can be open on two phones, and only the first answer to a question counts.
    """
    stored = participant.answers.get((answer.step, answer.round))
    if stored is None:
        return "That answer was not saved. Tap it again."
    if stored != answer.value:
        return (
            f"That answer was not saved: P{participant.number} had already answered that question "
            "on another phone or tab."
        )
    return ""


class _RoomFinder:
    """Finds rooms by their codes, reading each once for a batch, and limits wrong guesses."""

    def __init__(self, store: RoomStore) -> None:
        self._store = store
        self._by_code: dict[str, Room | NotFound] = {}

    def find(self, request: Request) -> Room | Reply:
        """The room that a request names, or the reply to give if it leads to none."""
        message = request.message
        if not message.room:
            return Reply(screens.deleted() if message.me else screens.code_form())
        room = self._with_code(message.room)
        # The room's own link always works, so nobody's guesses can shut an audience out.
        if isinstance(room, Room) and secrets.compare_digest(
            message.link_pass.encode(), room.link_pass.encode()
        ):
            return room
        try:
            _GUESSES_BY_BROWSER.require_allowed(request.browser)
            _GUESSES_BY_ADDRESS.require_allowed(request.address)
        except InputError as error:
            return Reply(screens.code_form(), str(error))
        if isinstance(room, Room):
            return room
        _GUESSES_BY_BROWSER.note_wrong(request.browser, message.room)
        _GUESSES_BY_ADDRESS.note_wrong(request.address, message.room)
        once_existed = message.me or message.link_pass
        return Reply(screens.deleted()) if once_existed else Reply(screens.code_form(), str(room))

    def _with_code(self, code: str) -> Room | NotFound:
        if code not in self._by_code:
            try:
                self._by_code[code] = self._store.room_with_code(code)
            except NotFound as error:
                self._by_code[code] = error
        return self._by_code[code]
