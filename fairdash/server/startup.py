"""What the server does once, as it starts."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

_OPEN_FILES = 10_000


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """The start-up hook for `st.App`. The server runs for as long as this is suspended."""
    _raise_open_file_limit()
    if not st.get_option("server.headless"):
        _open_browser()
    yield


def _open_browser() -> None:
    """Streamlit opens a browser for a plain script, but not for an `st.App`."""
    host = st.get_option("browser.serverAddress")
    if ":" in host:  # An IPv6 address goes in brackets.
        host = f"[{host}]"
    port = st.get_option("server.port")
    prefix = st.get_option("server.baseUrlPath").strip("/")
    # Opening a browser can block until it is closed, so the server must not wait for it.
    address = f"http://{host}:{port}/{prefix}"
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _raise_open_file_limit() -> None:
    """Make room for a large workshop, in which each phone keeps a socket open.

    A socket counts as an open file, and a process starts with a limit of 256 on macOS and 1,024
    on Linux.
    """
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES
        if hard_limit != resource.RLIM_INFINITY:
            wanted = min(wanted, hard_limit)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, wanted), hard_limit))
