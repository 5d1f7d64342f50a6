"""The phone's page, and its websocket at the same address."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from http import HTTPMethod
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from fairdash import hosting

if TYPE_CHECKING:
    from fairdash.rooms.phone.connections import Connections
    from fairdash.rooms.store import RoomStore

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class SharedFiles:
    """The files that the phone's page has in common with the dashboard."""

    icon: Path
    styles: Sequence[Path]  # These style the quiz's board.
    scripts: Sequence[Path]  # These define `add`, `setText` and `drawBoard`.


def phone_routes(
    base_path: str, get_store: Callable[[], "RoomStore"], shared: SharedFiles
) -> list[BaseRoute]:
    """The routes for /Join under `base_path`.

    `get_store` is called for each batch of messages. If it raises an `InputError`, such as that
    rooms are switched off, the phones show it.
    """
    html = _assemble_page(shared)

    async def page(request: Request) -> Response:
        return _page_response(request, html)

    def load_connections() -> "Connections":
        from fairdash.rooms.phone.connections import Connections

        return Connections(get_store)

    @cache
    def loading() -> "asyncio.Task[Connections]":
        # Importing SQLAlchemy would hold up the server's start, or else the other visitors.
        return asyncio.create_task(asyncio.to_thread(load_connections))

    async def socket(websocket: WebSocket) -> None:
        connections = await asyncio.shield(loading())
        await connections.serve(websocket)

    # People type this address, so neither its capital nor a slash at its end matters.
    prefix = f"/{base_path.strip('/')}".rstrip("/")
    paths = [f"{prefix}/{name}" for name in ("Join", "Join/", "join", "join/")]
    pages = [Route(path, page, methods=list(HTTPMethod)) for path in paths]
    return [*pages, *(WebSocketRoute(path, socket) for path in paths)]


def _page_response(request: Request, html: str) -> Response:
    headers = request.headers
    if headers.get("content-length", "0") != "0" or "transfer-encoding" in headers:
        # On a connection that stays open, the server would read the whole body to be rid of it.
        return PlainTextResponse("This page takes no data.", 413, {"Connection": "close"})
    if request.method not in ("GET", "HEAD"):
        return Response(status_code=405, headers={"Allow": "GET, HEAD"})
    titled = html.replace("{title}", escape(hosting.title()), 1)
    return HTMLResponse(titled, headers={"Cache-Control": "no-cache"})


def _assemble_page(shared: SharedFiles) -> str:
    """The page with its styles, scripts and icon inside it, so that a phone makes one request."""
    styles = [*shared.styles, _HERE / "phone.css"]
    scripts = [*shared.scripts, _HERE / "screens.js", _HERE / "socket.js", _HERE / "phone.js"]
    html = _read(_HERE / "phone.html")
    html = html.replace("{styles}", "".join(map(_read, styles)))
    html = html.replace("{scripts}", "".join(map(_read, scripts)))
    return html.replace("{icon}", quote(_read(shared.icon)))


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
