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
    _allow_a_hall_of_sockets()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an st.App
        host, port = st.get_option("browser.serverAddress"), st.get_option("server.port")
        host = f"[{host}]" if ":" in host else host
        address = f"http://{host}:{port}/{st.get_option('server.baseUrlPath').strip('/')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


def _allow_a_hall_of_sockets() -> None:
    """Each phone holds one, and a process starts with room for 256 on macOS or 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
