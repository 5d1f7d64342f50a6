"""Starts the real dashboard on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def dashboard(*arguments, command=(sys.executable, "-m", "fairdash"), cwd=None, environment=None):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen(
        [*command, *map(str, arguments), "--port", str(port)],
        cwd=cwd,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.DEVNULL,
    )
    try:
        for _ in range(600):
            assert process.poll() is None, "the server stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
