"""Starts the dashboard."""

import json
import os
import signal
import socket
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from fairdash.errors import InputError
from fairdash.hosting import is_loopback
from fairdash.locations import DASHBOARD

FILE_VARIABLE = "FAIRDASH_FILE"
OPTIONS_VARIABLE = "FAIRDASH_FILE_OPTIONS"
OWN_VARIABLE = "FAIRDASH_FILE_IS_OWN"  # whoever opens the dashboard is taken to have started it


def launch(
    files: Sequence[str], options: Mapping[str, object], host: str, port: int | None
) -> None:
    """Serve until interrupted. With no port, Streamlit takes the first free one from 8501."""
    _require_free(host, port or 0)
    if files:
        os.environ[FILE_VARIABLE] = os.pathsep.join(str(Path(file).resolve()) for file in files)
        os.environ[OPTIONS_VARIABLE] = json.dumps(options)
        os.environ[OWN_VARIABLE] = "yes" * is_loopback(host) * (host not in ("0.0.0.0", "::"))
    flags = {
        "server.address": host,
        "server.port": port,
        "server.headless": not (sys.stdin.isatty() and sys.stdout.isatty()),
        "browser.serverAddress": "localhost" if host in ("0.0.0.0", "::") else host,
        "browser.gatherUsageStats": False,
    }
    from streamlit.web import cli

    # The server shuts down on these and then raises them again, which would read as a failure.
    for asked_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(asked_to_stop, lambda *_: sys.exit(0))
    arguments = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    cli.main(["run", str(DASHBOARD / "app.py"), *arguments], prog_name="streamlit")


def _require_free(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port or 8501}: {error}. "
            "Choose another with --port or --host."
        ) from error
