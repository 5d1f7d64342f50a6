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

# Timed inside the page: from the click to the frame after the last change on the screen.
_CLICK = """async (target) => {
  const touched = new Set();
  const observer = new MutationObserver((all) => all.forEach((one) => touched.add(one.target)));
  const onScreen = (node) => {
    const element = node instanceof Element ? node : node.host ?? node.parentElement;
    // What is inside a canvas is only for screen readers.
    if (!element?.isConnected || element.closest("canvas")) return false;
    const whole = element.closest(".js-plotly-plot") ?? element;
    return whole.getBoundingClientRect().top < innerHeight;
  };
  const main = document.querySelector("[data-testid=stMain]");
  const roots = [main, ...[...main.querySelectorAll("*")].flatMap((e) => e.shadowRoot ?? [])];
  const changes = { childList: true, characterData: true, attributeFilter: ["d", "transform"] };
  for (const root of roots) {
    observer.observe(root, { subtree: true, ...changes });
  }
  const started = performance.now();
  let busy = started, shown = null;
  const enter = new KeyboardEvent("keydown", { key: "Enter" });
  if (target.role === "application") target.dispatchEvent(enter);
  else target.click();
  while (performance.now() - busy < 500) {
    await new Promise(requestAnimationFrame);
    const now = performance.now(), changed = [...touched].some(onScreen);
    if (changed) shown = now;
    if (changed || !document.querySelector("[data-test-script-state=notRunning]")) busy = now;
    touched.clear();
  }
  observer.disconnect();
  if (shown === null) throw new Error("nothing changed");
  return (shown - started) / 1000;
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
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address)
    return page


def wait_for_a_chart(page: Page) -> None:
    drawn = ".js-plotly-plot .cartesianlayer .trace, .heatmaplayer image"
    page.locator(drawn).first.wait_for(state="attached")


def seconds_to_change(control: Locator) -> float:
    control.wait_for()
    control.page.wait_for_selector('[data-test-script-state="notRunning"]')
    control.page.wait_for_timeout(200)
    return float(control.evaluate(_CLICK))
