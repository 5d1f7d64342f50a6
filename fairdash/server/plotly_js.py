"""Gets plotly.js to the browser: early, once, and compiled beside the page's own work."""

import asyncio
import gzip
from functools import cache
from importlib.metadata import version

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.components.v1 import declare_component

from fairdash.locations import plotly_script

_PATH = f"component/{__name__}.plotly/plotly.min.js"
_ADDRESS = f"{_PATH}?v={version('plotly')}"
# Without this, Chromium compiles each function when it is first called, while the reader waits.
_COMPILE_AT_ONCE = b"//# allFunctionsCalledOnLoad\n"
_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}


@st.cache_resource(show_spinner=False)
def plotly_address() -> str:
    """From the server's root. As a component's file, it is served even where `st.App` is not."""
    declare_component("plotly", path=plotly_script().parent)
    return _ADDRESS


def with_plotly(app: ASGIApp) -> ASGIApp:
    """Streamlit's own answer is zipped anew each time, and no browser keeps it."""

    async def serving(scope: Scope, receive: Receive, send: Send) -> None:
        async def announcing(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Streamlit's page is a file. A phone's page is not, and has no charts.
                if "etag" in headers and headers.get("content-type", "").startswith("text/html"):
                    headers.append("Link", f"<./{_ADDRESS}>; rel=modulepreload")
            await send(message)

        if scope["type"] == "http" and scope["path"].endswith(f"/{_PATH}"):
            zipped = "gzip" in Headers(scope=scope).get("Accept-Encoding", "")
            headers = _HEADERS | ({"Content-Encoding": "gzip"} if zipped else {})
            content = await asyncio.to_thread(_content, zipped)
            await Response(content, 200, headers, "text/javascript")(scope, receive, send)
        else:
            await app(scope, receive, announcing)

    return serving


@cache
def _content(zipped: bool) -> bytes:
    script = _COMPILE_AT_ONCE + plotly_script().read_bytes()
    return gzip.compress(script, 4) if zipped else script
