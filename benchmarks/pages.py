"""Times the dashboard in Chromium, beside a bare Streamlit page that has one heatmap.

    python -m benchmarks.pages [PATTERN [ROUNDS]]

PATTERN is a regular expression, and only the measurements whose names match it are made.
docs/performance.md describes the method.
"""

import re
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from benchmarks.browser import (
    BARE,
    DASHBOARD,
    Server,
    chromium,
    open_page,
    seconds_to_change,
    serve,
    wait_for_a_chart,
    wait_until_idle,
)
from benchmarks.changes import CHANGES, Change
from benchmarks.studies import vignettes
from benchmarks.timing import at_most
from fairdash.launcher import FILE_VARIABLE

# These are the limits, as multiples of the bare page's time.
CLICK_LIMIT = 2.5
FIRST_CHART_LIMIT = 1.5
ROUNDS = 3  # Each round starts new servers, so a control's first use finds nothing in a cache.
START_ADDRESSES = {
    "From the command to the first chart": "",
    "From the command to a Wilcoxon link": "Comparisons?view=wilcoxon",
}


@dataclass(frozen=True)
class Timing:
    """The seconds for a control's first two uses, and for a click on the bare page between them."""

    first_use: float
    bare_click: float
    second_use: float


def check_starts(browser: Browser, pattern: str, rounds: int) -> list[bool]:
    """Time the way from starting a server to its first chart. Returns which limits were met."""
    names = [name for name in START_ADDRESSES if re.search(pattern, name)]
    if not names:
        return []
    bare_times = []
    times = defaultdict(list)
    for _ in range(rounds):
        bare_times.append(seconds_to_first_chart(browser, BARE))
        for name in names:
            times[name].append(seconds_to_first_chart(browser, DASHBOARD, START_ADDRESSES[name]))
    return [compare(name, times[name], bare_times, FIRST_CHART_LIMIT) for name in names]


def seconds_to_first_chart(browser: Browser, script: Path, address: str = "") -> float:
    started = time.perf_counter()
    with serve(script) as server:
        page = open_page(browser, f"{server.address}/{address}")
        wait_for_a_chart(page)
        seconds = time.perf_counter() - started
        page.close()
    return seconds


def check_clicks(browser: Browser, pattern: str, rounds: int) -> list[bool]:
    """Time the controls. Returns which limits were met."""
    changes = [change for change in CHANGES if re.search(pattern, change.name)]
    if not changes:
        return []
    with serve(BARE) as bare_server:
        bare_button = open_page(browser, bare_server.address).get_by_role("button", name="Again")
        # The bare page's first click is slower than its others, which would flatter the dashboard.
        seconds_to_change(bare_button)
        results = [time_one_round(browser, bare_button, changes) for _ in range(rounds)]
    met = []
    for change in changes:
        timings = [result[change.name] for result in results]
        bare_times = [timing.bare_click for timing in timings]
        first_uses = [timing.first_use for timing in timings]
        second_uses = [timing.second_use for timing in timings]
        met.append(compare(f"{change.name}, first use", first_uses, bare_times, CLICK_LIMIT))
        met.append(compare(f"{change.name}, second use", second_uses, bare_times, CLICK_LIMIT))
    return met


def time_one_round(
    browser: Browser, bare_button: Locator, changes: list[Change]
) -> dict[str, Timing]:
    timings = {}
    with TemporaryDirectory() as folder:
        file = Path(folder, "vignettes.csv")
        vignettes(0).to_csv(file, index=False)
        for needs_file, group in groupby(changes, lambda change: change.needs_file):
            environment = {FILE_VARIABLE: str(file)} if needs_file else {}
            with serve(DASHBOARD, environment) as server:
                for change in group:
                    timings[change.name] = time_control(browser, bare_button, server, change)
    return timings


def time_control(browser: Browser, bare_button: Locator, server: Server, change: Change) -> Timing:
    """Open the control's page as a new visitor, and use the control twice."""
    page = open_page(browser, f"{server.address}/{change.address}")
    page.get_by_role("heading").first.wait_for()
    page.wait_for_function("Boolean(window.Plotly)")
    wait_until_idle(page)
    page.wait_for_timeout(1000)  # The visitor looks at the page.
    first_use = seconds_to_change(find_control(page, change, use=0))
    bare_click = seconds_to_change(bare_button)
    second_use = seconds_to_change(find_control(page, change, use=1))
    page.close()
    return Timing(first_use, bare_click, second_use)


def find_control(page: Page, change: Change, use: int) -> Locator:
    """The element whose click makes the change. Any menu or list that holds it is opened."""
    label = change.labels[use % len(change.labels)]
    if change.on_chart:
        page.get_by_role("application").press(label)
        return page.get_by_role("application")
    if change.menu and not page.get_by_test_id("stPopoverBody").is_visible():
        page.get_by_role("button", name=change.menu).click()
    if change.list_label:
        if not page.get_by_role("option").count():  # A list of several choices stays open.
            page.get_by_role("combobox", name=change.list_label).click()
        return page.get_by_role("option", name=re.compile(f"^{re.escape(label)}")).first
    control = (
        page.get_by_role("radio", name=label)
        .or_(page.get_by_role("button", name=label))
        .or_(page.get_by_role("switch", name=label))
        .first
    )
    control.evaluate("(control) => control.scrollIntoView({ block: 'center' })")
    return control


def compare(name: str, times: list[float], bare_times: list[float], limit: float) -> bool:
    seconds = median(times)
    bare_seconds = median(bare_times)
    label = f"{name}, {seconds:.3f} s against {bare_seconds:.3f} s"
    return at_most(label, seconds / bare_seconds, limit)


def main(pattern: str = "", rounds: str = str(ROUNDS)) -> bool:
    with chromium() as browser:
        met = check_starts(browser, pattern, int(rounds))
        met += check_clicks(browser, pattern, int(rounds))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
