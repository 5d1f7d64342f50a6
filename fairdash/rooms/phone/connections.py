"""The websockets of the phones that are connected to this server.

Messages queue up while one batch is being served, and are then served together as the next batch.
One task polls the database for the presenters' changes, because a change may have been made
through another server.
"""

import asyncio
import json
import logging
import secrets
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from starlette.status import WS_1003_UNSUPPORTED_DATA, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from fairdash.errors import InputError
from fairdash.rooms.phone.batches import Message, Reply, Request, serve_batch
from fairdash.rooms.store import RoomStore

_POLL_SECONDS = 0.2
_SECONDS_AFTER_A_FAILED_POLL = 2
_LARGEST_BATCH = 250
_LONGEST_MESSAGE = 10_000


@dataclass(eq=False)
class _Phone:
    socket: WebSocket
    browser: str = field(default_factory=lambda: secrets.token_hex(8))  # For counting guesses.
    last_message: Message = field(default_factory=Message)
    last_reply: Reply = field(default_factory=Reply)  # The last one that had a screen.
    joined: frozenset[str] = frozenset()  # The codes of the rooms in which it took a place.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # So that screens arrive in order.


class Connections:
    """All the connected phones. Use it from one event loop."""

    def __init__(self, get_store: Callable[[], RoomStore]) -> None:
        self._get_store = get_store
        self._phones: set[_Phone] = set()
        self._queue: list[tuple[Request, asyncio.Future[Reply]]] = []
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    async def serve(self, socket: WebSocket) -> None:
        """Answer one phone's messages until it disconnects."""
        await socket.accept()
        phone = _Phone(socket)
        self._phones.add(phone)
        self._start_once("poll", self._poll_for_changes)
        try:
            async for text in socket.iter_text():
                if len(text) > _LONGEST_MESSAGE:
                    await socket.close(WS_1009_MESSAGE_TOO_BIG)
                    break
                message = Message.model_validate_json(text)
                async with phone.lock:
                    await self._respond(phone, message)
        except (ValidationError, KeyError):  # Our page sends only text, and only `Message`s.
            await socket.close(WS_1003_UNSUPPORTED_DATA)
        finally:
            self._phones.discard(phone)

    async def _respond(self, phone: _Phone, message: Message) -> None:
        address = phone.socket.client.host if phone.socket.client else ""
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._queue.append((Request(message, phone.browser, address, phone.joined), future))
        self._start_once("queue", self._serve_queue)
        reply = await future

        has_new_screen = reply.screen not in (None, phone.last_reply.screen)
        phone.last_message = message
        if reply.screen:
            phone.last_reply = reply
        if reply.took_a_place:
            phone.joined |= {reply.code}
        if message.serial or has_new_screen:
            content = {
                "serial": message.serial,
                "screen": reply.screen,
                "problem": reply.problem,
                "retry": reply.retry,
            }
            # A phone that has gone will ask again when it is back.
            with suppress(WebSocketDisconnect, RuntimeError):
                await phone.socket.send_text(json.dumps(content))

    async def _serve_queue(self) -> None:
        while self._queue:
            batch = self._queue[:_LARGEST_BATCH]
            del self._queue[:_LARGEST_BATCH]
            requests = [request for request, _ in batch]
            try:
                replies = await asyncio.to_thread(serve_batch, self._get_store, requests)
            except Exception:  # A bug must not leave a whole room waiting.
                logging.getLogger(__name__).exception("Phones could not be served")
                failure = Reply(problem="The server failed, so that may not be saved.")
                replies = [failure] * len(batch)
            for (_, future), reply in zip(batch, replies, strict=True):
                if not future.cancelled():
                    future.set_result(reply)

    async def _poll_for_changes(self) -> None:
        while self._phones:
            try:
                await self._refresh_phones_in_changed_rooms()
            except InputError:  # The database has failed. A phone learns of it when it next asks.
                await asyncio.sleep(_SECONDS_AFTER_A_FAILED_POLL)
            else:
                await asyncio.sleep(_POLL_SECONDS)

    async def _refresh_phones_in_changed_rooms(self) -> None:
        replies = {phone: phone.last_reply for phone in self._phones if phone.last_reply.code}
        if not replies:
            return
        codes = {reply.code for reply in replies.values()}
        changes = await asyncio.to_thread(lambda: self._get_store().changes(codes))
        for phone, reply in replies.items():
            if changes.get(reply.code) != reply.changes:
                self._start_once(phone, self._refresh, phone)

    async def _refresh(self, phone: _Phone) -> None:
        """Send a phone its screen, if that has changed, without its having asked."""
        async with phone.lock:
            no_action = {"serial": 0, "start": False, "answer": None}
            await self._respond(phone, phone.last_message.model_copy(update=no_action))

    def _start_once(
        self, name: Hashable, work: Callable[..., Coroutine[Any, Any, None]], *arguments: object
    ) -> None:
        """Run `work` as a task, unless the task of this name is still running."""
        if name in self._tasks and not self._tasks[name].done():
            return

        def forget(task: asyncio.Task[None]) -> None:
            if self._tasks.get(name) is task:
                del self._tasks[name]

        self._tasks[name] = asyncio.create_task(work(*arguments))
        self._tasks[name].add_done_callback(forget)
