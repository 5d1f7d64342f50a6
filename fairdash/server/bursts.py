"""Sends a quick run to the browser in one piece.

Streamlit sends each element as it is made, and tells of the run's start and end apart. The browser
then renders the whole page three or four times. Given all at once, it renders once.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from google.protobuf.wrappers_pb2 import BytesValue
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_WAIT = 0.25  # seconds; a slower run is seen to start, and to fill in
_OF_THE_PAGE = ("delta", "ref_hash", "page_info_changed", "page_config_changed")
_OF_THE_RUN = ("new_session", "navigation", "script_finished")
# What `components/bursts.js` sends once it can unpack. To Streamlit alone, it is a heartbeat.
CAN_UNPACK = BackMsg(app_heartbeat=False).SerializeToString()
_ANSWER = ForwardMsg(heartbeat_ack=True).SerializeToString()
_UNKNOWN_FIELD = b"\x82\x7d"  # protobuf's tag for bytes in field 2000
PACKING = {"greeting": list(CAN_UNPACK), "start": list(_ANSWER), "tag": list(_UNKNOWN_FIELD)}


def in_bursts(app: ASGIApp) -> ASGIApp:
    async def gathering(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and scope["path"].endswith("/_stcore/stream"):
            burst = Burst(receive, send)
            receive, send = burst.receive, burst.add
        await app(scope, receive, send)

    return gathering


def packed(messages: Sequence[bytes]) -> bytes:
    """To Streamlit's page, a heartbeat's answer. Each message is a field that it skips."""
    sized = (BytesValue(value=message).SerializeToString()[1:] for message in messages)
    return b"".join([_ANSWER, *(_UNKNOWN_FIELD + message for message in sized)])


class Burst:
    """Holds a run's messages back until another kind follows, such as "no longer running"."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._packs = False
        self._held: list[Message] = []
        self._in_order = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None

    async def receive(self) -> Message:
        while (message := await self._receive()).get("bytes") == CAN_UNPACK:
            self._packs = True
        return message

    async def add(self, message: Message) -> None:
        self._held.append(message)
        if not self._can_wait(ForwardMsg.FromString(message.get("bytes", b""))):
            await self._release()
        elif not self._timer:
            self._timer = asyncio.create_task(self._release_later())

    def _can_wait(self, said: ForwardMsg) -> bool:
        kind = said.WhichOneof("type")
        of_the_run = kind in _OF_THE_RUN or said.session_status_changed.script_is_running
        return kind in _OF_THE_PAGE or (self._packs and of_the_run)

    async def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        if self._packs and all("bytes" in message for message in held):
            held = [{**held[0], "bytes": packed([message["bytes"] for message in held])}]
        async with self._in_order:
            for message in held:
                await self._send(message)

    async def _release_later(self) -> None:
        await asyncio.sleep(LONGEST_WAIT)
        self._timer = None
        with suppress(OSError, RuntimeError):  # the reader has left, as Streamlit will find
            await self._release()
