"""Servers and a stopwatch for measuring pages in Chromium."""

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

# Timed inside the page, from the click to the first frame in which the watched text has changed.
_CLICK = """async (target, selector) => {
  const read = () => [...document.querySelectorAll(selector)].map((e) => e.textContent).join();
  const before = read(), started = performance.now();
  target.click();
  while (read() === before || read() === "") {
    if (performance.now() - started > 30000) throw new Error("nothing changed");
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - started) / 1000;
}"""


@dataclass(frozen=True)
class Server:
    address: str
    pid: int


@contextmanager
def serve(script: Path, environment: dict[str, str] | None = None) -> Iterator[Server]:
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
    """Returns once the first chart is drawn."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address)
    page.locator(".js-plotly-plot .cartesianlayer .trace, .heatmaplayer image").first.wait_for(
        state="attached"
    )
    return page


def seconds_to_change(control: Locator, watched: str) -> float:
    control.page.wait_for_selector('[data-test-script-state="notRunning"]')
    control.page.wait_for_timeout(500)
    return float(control.evaluate(_CLICK, watched))
