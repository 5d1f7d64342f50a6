"""A simulated visitor for the load benchmarks, which talks to the server without a browser.

It has to use Streamlit's private websocket messages. These benchmarks measure the server under
dozens of visitors at once. That many tabs of Chromium would need several gigabytes and all of a
small machine's processors, so the figures would describe the browser. An upgrade of Streamlit may
break this file, but the dashboard does not use it.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


class Visitor:
    """One session. `elements` holds what the server drew in the session's last run."""

    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self._socket = socket
        self.page = page
        self.query = query
        self.elements: list[Element] = []
        # If a fragment of the page reruns by itself, this is its interval in seconds, and its id.
        self.refresh: tuple[float, str] | None = None

    async def go_to(self, address: str) -> None:
        """Open a page in the same session. An address looks like "Comparisons?view=wilcoxon"."""
        self.page, _, self.query = address.partition("?")
        await self.run()

    async def wait_for_job(self) -> None:
        """Keep refreshing, as a browser would, for as long as the page shows a job's progress."""
        while self.refresh and any("s so far" in each.markdown.body for each in self.elements):
            interval, fragment = self.refresh
            await asyncio.sleep(interval)
            await self.run(fragment=fragment)

    async def run(self, pressed: str = "", fragment: str = "") -> None:
        """Run the page, or one `fragment` of it, to its end. `pressed` is a button's id."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name = self.page
        state.query_string = self.query
        state.fragment_id = fragment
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
        return next(each.metric.body for each in self.elements if each.metric.label == label)

    def button_id(self, label: str) -> str:
        return next(each.button.id for each in self.elements if each.button.label == label)


@asynccontextmanager
async def visit(address: str) -> AsyncIterator[Visitor]:
    """Open a new session at this address, and run its page once."""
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
