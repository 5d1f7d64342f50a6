"""The token in the link that the command prints. It moves to a cookie, and out of the address."""

import os
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from fairdash.launcher import TOKEN_VARIABLE
from fairdash.storage.keys import id_of


def is_among(cookies: Mapping[str, str]) -> bool:
    return _is_the_token(cookies.get(_cookie_name(), ""))


def with_author_cookie(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and b"token=" in scope["query_string"]:
            request = Request(scope)
            if _is_the_token(token := request.query_params.get("token", "")):
                rest = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
                # A relative address is right behind a proxy too.
                page = request.url.path.rpartition("/")[2]
                response = RedirectResponse(f"./{page}?{urlencode(rest)}".rstrip("?"), 303)
                response.set_cookie(_cookie_name(), token, httponly=True, samesite="lax")
                await response(scope, receive, send)
                return
        await app(scope, receive, send)

    return serve


def _is_the_token(given: str) -> bool:
    token = os.environ.get(TOKEN_VARIABLE, "")
    return bool(token) and secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _cookie_name() -> str:
    """Two dashboards on one computer share their cookies, so each has a name of its own."""
    return f"fairdash-author-{id_of(os.environ.get(TOKEN_VARIABLE, ''))}"
