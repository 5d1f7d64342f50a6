"""What the server does once, as it starts."""

import asyncio
import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module

import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send

_OPEN_FILES = 10_000


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    _allow_a_hall_of_sockets()
    _loading()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an st.App
        host, port = st.get_option("browser.serverAddress"), st.get_option("server.port")
        host = f"[{host}]" if ":" in host else host
        address = f"http://{host}:{port}/{st.get_option('server.baseUrlPath').strip('/')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


def once_loaded(app: ASGIApp) -> ASGIApp:
    """Pages wait for `_load`: two threads that import one package can get half of it."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await asyncio.wait([_loading()])  # if it failed, the page will say so
        await app(scope, receive, send)

    return waiting


@cache
def _loading() -> asyncio.Task[None]:
    return asyncio.create_task(asyncio.to_thread(_load))


def _load() -> None:
    """While the first browser fetches Streamlit's own code."""
    gc.disable()  # modules are never garbage, and looking through them takes a fifth of the time
    try:
        for page in ("findings.body", "widgets.frame", "preferences.body"):
            import_module(f"fairdash.ui.{page}")
    finally:
        gc.freeze()
        gc.enable()


def _allow_a_hall_of_sockets() -> None:
    """Each phone holds one, and a process starts with room for 256 on macOS or 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
