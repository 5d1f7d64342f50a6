"""The dashboard in Chromium, beside a bare Streamlit page with one heatmap."""

import re
import sys
import time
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
)
from benchmarks.changes import CHANGES, Change
from benchmarks.studies import vignettes
from benchmarks.timing import at_most
from fairdash.launcher import FILE_VARIABLE

ROUNDS, REPEATS = 3, 2  # each round has a new server, for which every first use is new
STARTS = {
    "From the command to the first chart": ("", 1.2),
    "From the command to a Wilcoxon link": ("Comparisons?view=wilcoxon", 1.2),
}
Turns = list[tuple[float, float]]  # for each use of a control, the bare page's seconds and ours


def seconds_to_first_chart(browser: Browser, script: Path, address: str = "") -> float:
    started = time.perf_counter()
    with serve(script) as server:
        page = open_page(browser, f"{server.address}/{address}")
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


def turns(browser: Browser, again: Locator, server: Server, change: Change) -> Turns:
    page = open_page(browser, f"{server.address}/{change.address}")
    page.get_by_role("heading").first.wait_for()
    page.wait_for_timeout(3000)  # the reader takes the page in
    found = [
        (seconds_to_change(again), seconds_to_change(control(page, change, turn)))
        for turn in range(1 + REPEATS)
    ]
    page.close()
    return found


def timed(browser: Browser, peer: str, changes: list[Change]) -> list[Turns]:
    again, found = open_page(browser, peer).get_by_role("button", name="Again"), []
    seconds_to_change(again)  # its own first use is slower, which would flatter ours
    with TemporaryDirectory() as folder:
        file = Path(folder, "vignettes.csv")
        vignettes(0).to_csv(file, index=False)
        for own_file, part in groupby(changes, lambda change: change.own_file):
            with serve(DASHBOARD, {FILE_VARIABLE: str(file)} if own_file else {}) as dashboard:
                found += [turns(browser, again, dashboard, change) for change in part]
    return found


def main(only: str = "", rounds: str = "") -> bool:
    met, changes = [], [change for change in CHANGES if re.search(only, change.name)]
    with chromium() as browser:
        for what, (address, target) in STARTS.items():
            if re.search(only, what):
                starts = [
                    (
                        seconds_to_first_chart(browser, BARE),
                        seconds_to_first_chart(browser, DASHBOARD, address),
                    )
                    for _ in range(5)
                ]
                bare, own = map(median, zip(*starts, strict=True))
                met.append(at_most(f"{what}, {own:.2f} s against {bare:.2f} s", own / bare, target))
        with serve(BARE) as peer:
            runs = [timed(browser, peer.address, changes) for _ in range(int(rounds or ROUNDS))]
    for change, *each in zip(changes, *runs, strict=True):
        bare = median(seconds for one in each for seconds, _ in one)
        for use, part in {"first": slice(1), "again": slice(1, None)}.items():
            own = median(seconds for one in each for _, seconds in one[part])
            what = f"{change.name}, {use}, {own:.3f} s against {bare:.3f} s"
            met.append(at_most(what, own / bare, 1.5))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
