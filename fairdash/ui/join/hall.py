"""The phones that are connected to this server.

Their messages queue while the desk works, and it takes them all together next. One watcher asks
the database for the presenters' changes, which may have been made through another server.
"""

import asyncio
import json
import logging
import secrets
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from starlette.status import WS_1003_UNSUPPORTED_DATA, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from fairdash.errors import InputError
from fairdash.ui.join import desk
from fairdash.ui.join.desk import Message, Reply, Request
from fairdash.ui.session import sources

_WATCH_SECONDS = 0.2
_MOST_AT_ONCE, _LONGEST_MESSAGE = 250, 10_000


@dataclass(eq=False)
class _Phone:
    socket: WebSocket
    browser: str = field(default_factory=lambda: secrets.token_hex(8))
    message: Message = field(default_factory=Message)
    reply: Reply = field(default_factory=Reply)
    joined: frozenset[str] = frozenset()
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that screens arrive in order


_phones: set[_Phone] = set()
_queue: list[tuple[Request, asyncio.Future[Reply]]] = []
_tasks: dict[object, asyncio.Task[None]] = {}


async def attend(socket: WebSocket) -> None:
    await socket.accept()
    _phones.add(phone := _Phone(socket))
    _start(_watch, _watch())
    try:
        async for text in socket.iter_text():
            if len(text) > _LONGEST_MESSAGE:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                break
            message = Message.model_validate_json(text)
            async with phone.busy:
                await _serve(phone, message)
    except (ValidationError, KeyError):  # no message of our page's
        await socket.close(WS_1003_UNSUPPORTED_DATA)
    finally:
        _phones.discard(phone)


async def _serve(phone: _Phone, message: Message) -> None:
    address = phone.socket.client.host if phone.socket.client else ""
    replied: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
    _queue.append((Request(message, phone.browser, address, phone.joined), replied))
    _start(_work, _work())
    reply = await replied
    if reply.took_a_place:
        phone.joined |= {reply.code}
    is_news = message.serial or reply.screen not in (None, phone.reply.screen)
    phone.message = message
    phone.reply = reply if reply.screen else phone.reply
    if is_news:
        content = {"serial": message.serial, "screen": reply.screen, "problem": reply.problem}
        with suppress(WebSocketDisconnect, RuntimeError):  # it will ask again when it is back
            await phone.socket.send_text(json.dumps(content | {"retry": reply.retry}))


async def _work() -> None:
    while batch := _queue[:_MOST_AT_ONCE]:
        del _queue[: len(batch)]
        try:
            replies = await asyncio.to_thread(desk.serve, [request for request, _ in batch])
        except Exception:  # a fault of ours must not leave a hall waiting
            logging.getLogger(__name__).exception("Phones could not be served")
            replies = [Reply(problem="The server failed, so that may not be saved.")] * len(batch)
        for (_, replied), reply in zip(batch, replies, strict=True):
            if not replied.cancelled():
                replied.set_result(reply)


async def _watch() -> None:
    while _phones:
        seen = {phone: phone.reply for phone in _phones if phone.reply.code}
        if codes := {reply.code for reply in seen.values()}:
            try:
                changes = await asyncio.to_thread(_changes, codes)
            except InputError:  # a phone is told when it next asks
                await asyncio.sleep(10 * _WATCH_SECONDS)
                continue
            for phone, reply in seen.items():
                if changes.get(reply.code) != reply.changes:
                    _start(phone, _refresh(phone))
        await asyncio.sleep(_WATCH_SECONDS)


def _changes(codes: set[str]) -> dict[str, int]:
    return sources.rooms().changes(codes)


async def _refresh(phone: _Phone) -> None:
    async with phone.busy:
        looking = {"serial": 0, "start": False, "answer": None}
        await _serve(phone, phone.message.model_copy(update=looking))


def _start(name: object, work: Coroutine[Any, Any, None]) -> None:
    """Unless the work of that name is under way."""
    if name in _tasks and not _tasks[name].done():
        work.close()
        return
    task = _tasks[name] = asyncio.create_task(work)
    task.add_done_callback(lambda _: _tasks.get(name) is task and _tasks.pop(name))
