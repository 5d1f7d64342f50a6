"""The phone's page, and its socket at the same address."""

import asyncio
from functools import cache
from html import escape
from http import HTTPMethod
from importlib import import_module
from pathlib import Path
from types import ModuleType
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from fairdash import hosting
from fairdash.server import host_settings  # noqa: F401 (a phone may come before any page)

_HERE = Path(__file__).parent
_SHELL = _HERE.parent / "shell"
_PARTS = {
    "{styles}": [_SHELL / "components" / "people.css", _HERE / "phone.css"],
    "{scripts}": [
        *(_SHELL / "components" / name for name in ("dom.js", "board.js")),
        *(_HERE / name for name in ("screens.js", "line.js", "phone.js")),
    ],
}


def routes() -> list[BaseRoute]:
    """People type the address, so its capital and a last slash do not matter."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    paths = [f"{base}/{name}{end}" for name in ("Join", "join") for end in ("", "/")]
    pages = [Route(path, _page, methods=list(HTTPMethod)) for path in paths]
    return [*pages, *(WebSocketRoute(path, _socket) for path in paths)]


async def _page(request: Request) -> Response:
    headers = request.headers
    if headers.get("content-length", "0") != "0" or "transfer-encoding" in headers:
        # On a connection that stays open, the server would read the whole body to be rid of it.
        return PlainTextResponse("This page takes no data.", 413, {"Connection": "close"})
    if request.method not in ("GET", "HEAD"):
        return Response(status_code=405, headers={"Allow": "GET, HEAD"})
    page = _assembled().replace("{title}", escape(hosting.title()), 1)
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


async def _socket(socket: WebSocket) -> None:
    await (await asyncio.shield(_hall())).attend(socket)


@cache
def _hall() -> asyncio.Task[ModuleType]:
    """It needs pandas and SQLAlchemy, whose import would hold up the start, or other visitors."""
    return asyncio.create_task(asyncio.to_thread(import_module, "fairdash.ui.join.hall"))


@cache
def _assembled() -> str:
    page = (_HERE / "phone.html").read_text(encoding="utf-8")
    for place, files in _PARTS.items():
        page = page.replace(place, "".join(file.read_text(encoding="utf-8") for file in files))
    return page.replace("{icon}", quote((_SHELL / "icon.svg").read_text(encoding="utf-8")))
