"""Times the file to share in Chromium, beside a bare Streamlit page that has one heatmap.

    python -m benchmarks.shared_file [ROUNDS]

The bare page's server is running, and has had a visitor, before anything is timed.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from benchmarks.browser import BARE, chromium, open_page, seconds_to_change, serve, wait_for_a_chart
from benchmarks.pages import compare
from benchmarks.shared_study import large_study
from benchmarks.timing import at_most
from fairdash import read_study
from fairdash.findings.bundled import default_study
from fairdash.locations import EXAMPLE_STUDY
from fairdash.report.study_page import study_report

# The first two limits are multiples of the bare page's time.
CLICK_LIMIT = 0.5
FIRST_CHART_LIMIT = 1.0
MOST_MEGABYTES = 10
ROUNDS = 5
STUDIES = {
    "The example": lambda: read_study(EXAMPLE_STUDY),
    "The two papers": lambda: default_study().study,
    "60,000 ratings in 200 cells": large_study,
}
CONTROLS = ["Cells show", "Layout", "Filter", "A cell"]


def check_first_chart(browser: Browser, name: str, file: str, bare: str, rounds: int) -> bool:
    times, bare_times = [], []
    for _ in range(rounds):
        bare_times.append(seconds_to_first_chart(browser, bare))
        times.append(seconds_to_first_chart(browser, file))
    return compare(f"{name}: the first chart", times, bare_times, FIRST_CHART_LIMIT)


def seconds_to_first_chart(browser: Browser, address: str) -> float:
    """The time that a new visitor waits, with nothing in the browser's cache."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    started = time.perf_counter()
    page.goto(address, wait_until="commit")
    wait_for_a_chart(page)
    seconds = time.perf_counter() - started
    page.close()
    return seconds


def check_clicks(
    browser: Browser, name: str, file: str, bare_button: Locator, rounds: int
) -> list[bool]:
    """Time each control's first use in a new tab. Returns which limits were met."""
    times = defaultdict(list)
    bare_times = []
    for _ in range(rounds):
        page = open_page(browser, f"{file}#preferences")
        page.get_by_role("application").wait_for()
        for label in CONTROLS:
            times[label].append(seconds_to_change(find_control(page, label)))
            page.go_back()  # Each control is used on the first heatmap, which is the largest.
        page.close()
        bare_times.append(seconds_to_change(bare_button))
    return [compare(f"{name}: {label}", times[label], bare_times, CLICK_LIMIT) for label in times]


def find_control(page: Page, label: str) -> Locator:
    if label != "A cell":
        return page.locator("section:visible").get_by_role("combobox", name=label)
    page.get_by_role("application").press("ArrowDown")
    return page.get_by_role("application")


def main(rounds: str = str(ROUNDS)) -> bool:
    met = []
    with TemporaryDirectory() as folder, chromium() as browser, serve(BARE) as bare:
        bare_button = open_page(browser, bare.address).get_by_role("button", name="Again")
        # The bare page's first click is slower than its others, which would flatter the file.
        seconds_to_change(bare_button)
        for name, make in STUDIES.items():
            file = Path(folder, "study.html")
            file.write_text(study_report(make()), encoding="utf-8")
            met.append(at_most(f"{name}: megabytes", file.stat().st_size / 1e6, MOST_MEGABYTES))
            met.append(check_first_chart(browser, name, file.as_uri(), bare.address, int(rounds)))
            met += check_clicks(browser, name, file.as_uri(), bare_button, int(rounds))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
