"""Sends the elements of a quick run together.

Streamlit sends each as it is made, and the browser lays the whole page out again for every few.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_WAIT = 0.2  # seconds; a slower run is seen to fill in
_OF_THE_PAGE = ("delta", "ref_hash", "page_info_changed", "page_config_changed")


def in_bursts(app: ASGIApp) -> ASGIApp:
    async def gathering(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and scope["path"].endswith("/_stcore/stream"):
            send = Burst(send).add
        await app(scope, receive, send)

    return gathering


class Burst:
    """Holds elements back until another kind of message follows, such as the end of the run."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._held: list[Message] = []
        self._in_order = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None

    async def add(self, message: Message) -> None:
        self._held.append(message)
        if ForwardMsg.FromString(message.get("bytes", b"")).WhichOneof("type") not in _OF_THE_PAGE:
            await self._release()
        elif not self._timer:
            self._timer = asyncio.create_task(self._release_later())

    async def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        async with self._in_order:
            for message in held:
                await self._send(message)

    async def _release_later(self) -> None:
        await asyncio.sleep(LONGEST_WAIT)
        self._timer = None
        with suppress(OSError, RuntimeError):  # the reader has left, as Streamlit will find
            await self._release()
