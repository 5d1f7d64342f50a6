"""Starts servers and Chromium for the benchmarks, and times a click from inside the page."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).parent.parent
DASHBOARD = ROOT / "app.py"
BARE = ROOT / "benchmarks" / "bare_page.py"
# Streamlit keeps a departed visitor's state for two minutes. With this, it keeps it for a second.
FORGET_DEPARTED_VISITORS = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
_TIME_A_CLICK = Path(__file__).with_name("time_a_click.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Server:
    address: str
    pid: int


@contextmanager
def serve(script: Path, environment: dict[str, str] | None = None) -> Iterator[Server]:
    """Run a Streamlit script on a free port of this computer until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--server.headless=true", "--server.address=127.0.0.1", f"--server.port={port}"]
    flags += ["--browser.gatherUsageStats=false", "--logger.level=error"]
    process = subprocess.Popen(
        [sys.executable, "-m", "streamlit", "run", script, *flags],
        cwd=ROOT,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.DEVNULL,
    )
    try:
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.01)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        yield playwright.chromium.launch(executable_path=path)


def open_page(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address)
    return page


def wait_for_a_chart(page: Page) -> None:
    drawn = ".js-plotly-plot .cartesianlayer .trace, .heatmaplayer image"
    page.locator(drawn).first.wait_for(state="attached")


def wait_until_idle(page: Page) -> None:
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def seconds_to_change(control: Locator) -> float:
    """Use a control, and return the seconds until the last change that this makes on the screen."""
    control.wait_for()
    if not control.page.url.startswith("file:"):
        wait_until_idle(control.page)
    control.page.wait_for_timeout(200)
    return float(control.evaluate(_TIME_A_CLICK))
