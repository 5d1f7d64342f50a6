"""A visitor who speaks to the server through its websocket, as the browser does."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


class Visitor:
    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self._socket, self.page = socket, page
        self.query = query
        self.elements: list[Element] = []
        self.refresh: tuple[float, str] | None = None  # how often, and which fragment

    async def run(self, pressed: str = "", fragment: str = "") -> None:
        """Ask for the page, and wait until all of it has come."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        if pressed:
            state.widget_states.widgets.add(id=pressed, trigger_value=True)
        await self._socket.send(request.SerializeToString())
        self.elements = []
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            kind = message.WhichOneof("type")
            if kind == "delta" and message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "auto_rerun":
                self.refresh = message.auto_rerun.interval, message.auto_rerun.fragment_id
            elif (
                kind == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return

    def metric(self, label: str) -> str:
        return next(e.metric.body for e in self.elements if e.metric.label == label)


@asynccontextmanager
async def visit(address: str) -> AsyncIterator[Visitor]:
    url = urlsplit(address)
    stream = f"ws://{url.netloc}/_stcore/stream"
    async with connect(
        stream,
        subprotocols=[Subprotocol("streamlit")],
        max_size=None,
        open_timeout=60,
        ping_timeout=None,
        proxy=None,
    ) as socket:
        visitor = Visitor(socket, url.path.strip("/"), url.query)
        await visitor.run()
        yield visitor
