"""Starts real servers on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest


def missing(reason):
    """A test that needs another program skips without it, except in CI."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """Runs a server and waits for its port to open. Leaving the block kills it outright."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
    try:
        answers = 0
        for _ in range(600):
            assert process.poll() is None, "the server stopped"
            with socket.socket() as probe:
                answers = answers + 1 if probe.connect_ex(("127.0.0.1", port)) == 0 else 0
            if answers == 2:  # The launcher itself opens the port for an instant, to try it.
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def reachable_dashboard(environment=None, port=None):
    """A dashboard that offers live links, because it is told its own address as a public one."""
    port = port or free_port()
    public = {"FAIRDASH_PUBLIC_URL": f"http://127.0.0.1:{port}"}
    return dashboard(environment={**public, **(environment or {})}, port=port)


def dashboard(
    *arguments, command=(sys.executable, "-m", "fairdash"), cwd=None, environment=None, port=None
):
    port = port or free_port()
    environment = {**os.environ, **(environment or {})}
    return listening([*command, *arguments, "--port", port], port, cwd=cwd, env=environment)
