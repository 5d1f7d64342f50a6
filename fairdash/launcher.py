"""Starts the dashboard's server for the `fairdash` command.

The command's files and options reach the pages through environment variables.
"""

import json
import os
import runpy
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
_DEFAULT_PORTS = range(8501, 8601)


def launch(
    files: Sequence[str],
    options: Mapping[str, object],
    host: str,
    port: int | None,
    has_author: bool,
) -> None:
    """Serve the dashboard until it is interrupted.

    `options` say how to read the `files`. Without a `port`, the first free one from 8501 is used.
    With `has_author`, this prints the one link that opens the files for their author.
    """
    port = _free_port(host, _DEFAULT_PORTS if port is None else [port])
    if files:
        os.environ[FILE_VARIABLE] = os.pathsep.join(str(Path(file).resolve()) for file in files)
        os.environ[OPTIONS_VARIABLE] = json.dumps(options)
    listens_everywhere = host in ("0.0.0.0", "::")
    browser_host = "localhost" if listens_everywhere else host
    is_at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if has_author:
        link = _author_link(browser_host, port)
        print(
            f"To open it as its author, use this link. Any other visitor is a reader.\n  {link}",
            flush=True,
        )
        if is_at_a_terminal:
            arguments = (browser_host, port, link)
            threading.Thread(target=_open_when_served, args=arguments, daemon=True).start()
    _run_streamlit(
        {
            "server.address": host,
            "server.port": port,
            "server.headless": has_author or not is_at_a_terminal,
            "browser.serverAddress": browser_host,
            "browser.gatherUsageStats": False,
        }
    )


def _author_link(host: str, port: int) -> str:
    """The link with the author's token. A token is made if the environment does not have one."""
    token = os.environ.get(TOKEN_VARIABLE) or new_secret()
    os.environ[TOKEN_VARIABLE] = token
    if ":" in host:  # An IPv6 address goes in brackets.
        host = f"[{host}]"
    return f"http://{host}:{port}/?{urlencode({'token': token})}"


def _run_streamlit(settings: Mapping[str, object]) -> None:
    """Do what `python -m streamlit run app.py` does, in this process."""
    # The server shuts down on these signals and then raises them again, which would look like a
    # failure to whoever started it.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: sys.exit(0))
    flags = [f"--{name}={value}" for name, value in settings.items()]
    sys.argv = ["streamlit", "run", str(DASHBOARD / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _open_when_served(host: str, port: int, link: str) -> None:
    """Open the link in a browser as soon as the server answers. Give up after a minute."""
    for _ in range(600):
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(link)
            return


def _free_port(host: str, ports: Sequence[int]) -> int:
    """The first of these ports on which a server can listen."""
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
