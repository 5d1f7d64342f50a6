"""Recognises the author of a served study by the token in the link that the command prints.

On the first request, the token moves out of the address and into a cookie. The author can then
copy any address from the browser and share it without giving the token away.
"""

import os
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from fairdash.launcher import TOKEN_VARIABLE
from fairdash.storage.keys import id_of


def is_in_cookies(cookies: Mapping[str, str]) -> bool:
    """Whether these cookies include the author's token."""
    return _is_the_token(cookies.get(_cookie_name(), ""))


def with_author_cookie(app: ASGIApp) -> ASGIApp:
    """Middleware that answers an address with the right `token` by setting the cookie."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and b"token=" in scope["query_string"]:
            request = Request(scope)
            token = request.query_params.get("token", "")
            if _is_the_token(token):
                await _redirect_with_cookie(request, token)(scope, receive, send)
                return
        await app(scope, receive, send)

    return serve


def _redirect_with_cookie(request: Request, token: str) -> RedirectResponse:
    """Send the browser to the same page, without the token in its address."""
    query = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    # The address is relative, so that it is also right behind a proxy that adds a prefix.
    address = "./" + request.url.path.rpartition("/")[2]
    if query:
        address += f"?{urlencode(query)}"
    response = RedirectResponse(address, status_code=303)
    response.set_cookie(_cookie_name(), token, httponly=True, samesite="lax")
    return response


def _is_the_token(given: str) -> bool:
    token = os.environ.get(TOKEN_VARIABLE, "")
    return bool(token) and secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _cookie_name() -> str:
    """Two dashboards on one computer share their cookies, so each has a name of its own."""
    return f"fairdash-author-{id_of(os.environ.get(TOKEN_VARIABLE, ''))}"
