"""Starts the dashboard."""

import json
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlencode

from fairdash.errors import InputError
from fairdash.locations import DASHBOARD
from fairdash.storage.keys import new_secret

FILE_VARIABLE = "FAIRDASH_FILE"
OPTIONS_VARIABLE = "FAIRDASH_FILE_OPTIONS"
TOKEN_VARIABLE = "FAIRDASH_AUTHOR_TOKEN"
_USUAL_PORTS = range(8501, 8601)


def launch(
    files: Sequence[str],
    options: Mapping[str, object],
    host: str,
    port: int | None,
    has_author: bool,
) -> None:
    """Serve until interrupted. With `has_author`, one link opens the files for their author."""
    port = _free_port(host, _USUAL_PORTS if port is None else [port])
    if files:
        os.environ[FILE_VARIABLE] = os.pathsep.join(str(Path(file).resolve()) for file in files)
        os.environ[OPTIONS_VARIABLE] = json.dumps(options)
    name = "localhost" if host in ("0.0.0.0", "::") else host
    is_at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if has_author:
        token = os.environ[TOKEN_VARIABLE] = os.environ.get(TOKEN_VARIABLE) or new_secret()
        address = f"[{name}]" if ":" in name else name
        link = f"http://{address}:{port}/?{urlencode({'token': token})}"
        print(
            f"To open it as its author, use this link. Any other visitor is a reader.\n  {link}",
            flush=True,
        )
        if is_at_a_terminal:
            threading.Thread(target=_open_when_served, args=(name, port, link), daemon=True).start()
    flags = {
        "server.address": host,
        "server.port": port,
        "server.headless": has_author or not is_at_a_terminal,
        "browser.serverAddress": name,
        "browser.gatherUsageStats": False,
    }
    from streamlit.web import cli

    # The server shuts down on these and then raises them again, which would read as a failure.
    for asked_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(asked_to_stop, lambda *_: sys.exit(0))
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    cli.main(["run", str(DASHBOARD / "app.py"), *arguments], prog_name="streamlit")


def _open_when_served(host: str, port: int, link: str) -> None:
    for _ in range(600):
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(link)
            return


def _free_port(host: str, ports: Sequence[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((host, port), family=family) as server:
                return int(server.getsockname()[1])
        except (OSError, OverflowError) as error:
            cause = error
    raise InputError(
        f"Cannot listen on {host}, port {ports[0]}: {cause}. Choose another with --port or --host."
    )
