"""The dashboard in Chromium, beside a bare Streamlit page with one heatmap."""

import re
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from benchmarks.browser import (
    BARE,
    DASHBOARD,
    chromium,
    open_page,
    seconds_to_change,
    serve,
    wait_for_a_chart,
)
from benchmarks.changes import CHANGES, Change
from benchmarks.timing import at_most

TURNS = 11


def seconds_to_first_chart(browser: Browser, script: Path) -> float:
    started = time.perf_counter()
    with serve(script) as server:
        page = open_page(browser, server.address)
        wait_for_a_chart(page)
        seconds = time.perf_counter() - started
        page.close()
    return seconds


def control(page: Page, change: Change, turn: int) -> Locator:
    """The element whose click makes the change, with any menu or list opened."""
    label = change.labels[turn % len(change.labels)]
    if change.chart:
        page.get_by_role("application").press(label)
        return page.get_by_role("application")
    if change.menu and not page.get_by_test_id("stPopoverBody").is_visible():
        page.get_by_role("button", name=change.menu).click()
    if change.inside:
        if not page.get_by_role("option").count():  # a list of several choices stays open
            page.get_by_role("combobox", name=change.inside).click()
        return page.get_by_role("option", name=re.compile(f"^{re.escape(label)}")).first
    named = page.get_by_role("radio", name=label).or_(page.get_by_role("button", name=label))
    found = named.or_(page.get_by_role("switch", name=label)).first
    found.evaluate("(control) => control.scrollIntoView({ block: 'center' })")
    return found


def main(only: str = "") -> bool:
    met = []
    with chromium() as browser:
        if only in (what := "From the command to the first chart"):
            scripts = [(BARE, DASHBOARD)] * 5
            starts = [[seconds_to_first_chart(browser, s) for s in pair] for pair in scripts]
            met.append(_compare(what, starts))
        with serve(BARE) as peer, serve(DASHBOARD) as dashboard:
            again = open_page(browser, peer.address).get_by_role("button", name="Again")
            for change in (change for change in CHANGES if only in change.name):
                page = open_page(browser, f"{dashboard.address}/{change.address}")
                page.wait_for_timeout(4000)  # the reader takes the page in
                pairs = [
                    [seconds_to_change(again), seconds_to_change(control(page, change, turn))]
                    for turn in range(TURNS)
                ]
                met.append(_compare(change.name, pairs))
                page.close()
    return all(met)


def _compare(what: str, pairs: list[list[float]]) -> bool:
    bare, own = map(median, zip(*pairs, strict=True))
    times = f"{own:.3f} s (the first {pairs[0][1]:.3f} s) against {bare:.3f} s"
    return at_most(f"{what}, {times}", own / bare, 1.5)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
