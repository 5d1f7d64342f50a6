"""Serves plotly.js from this server, so that a page makes no outside request."""

from functools import cache
from importlib.metadata import version

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from fairdash.locations import plotly_script

_PATH = "scripts/plotly.min.js"


@cache
def plotly_address() -> str:
    """The script's address, relative to any page of the dashboard.

    A relative address also works under a prefix that only a proxy knows of, such as Community
    Cloud's `/~/+/`. It includes plotly's version, so a browser may keep the file indefinitely.
    """
    return f"./{_PATH}?v={version('plotly')}"


def plotly_route() -> Route:
    """The route for `st.App`, which does not put `server.baseUrlPath` in front by itself."""
    prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return Route(f"{prefix}/{_PATH}", _send_script)


async def _send_script(_: Request) -> FileResponse:
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(plotly_script(), headers=headers, media_type="text/javascript")
