"""The dashboard in Chromium, beside a bare Streamlit page with one heatmap."""

import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import BARE, DASHBOARD, chromium, open_page, seconds_to_change, serve
from benchmarks.timing import at_most

# The address, the controls to press in turn, and the text that shows the result.
CHANGES = {
    "A move in the playground": (
        "Playground",
        ["Move Emery up", "Move Emery down"],
        '[data-testid="stMetricValue"]',
    ),
    "Printed cells on the heatmap": ("Preferences", ["Printed cells only"], ".textpoint"),
    "Letters to Wilcoxon tests": ("Comparisons", ["Wilcoxon tests", "Group letters"], ".xtitle"),
    "A flipped prediction": (
        "Notions?view=playground",
        ["Algorithm A, White men, person 1"],
        ".bartext",
    ),
}


def seconds_to_first_chart(browser: Browser, script: Path) -> float:
    started = time.perf_counter()
    with serve(script) as server:
        page = open_page(browser, server.address)
        seconds = time.perf_counter() - started
        page.close()
    return seconds


def main() -> bool:
    with chromium() as browser:
        starts = [[seconds_to_first_chart(browser, s) for s in (BARE, DASHBOARD)] for _ in range(3)]
        met = [_compare("From the command to the first chart", starts)]
        with serve(BARE) as peer, serve(DASHBOARD) as dashboard:
            again = open_page(browser, peer.address).get_by_role("button", name="Again")
            for what, (address, labels, watched) in CHANGES.items():
                page, pairs = open_page(browser, f"{dashboard.address}/{address}"), []
                for turn in range(10):
                    label = labels[turn % len(labels)]
                    control = (
                        page.get_by_label(label).or_(page.get_by_role("radio", name=label)).first
                    )
                    pairs.append(
                        [
                            seconds_to_change(again, ".heatmap-label"),
                            seconds_to_change(control, watched),
                        ]
                    )
                met.append(_compare(what, pairs))
                page.close()
    return all(met)


def _compare(what: str, pairs: list[list[float]]) -> bool:
    bare, own = map(median, zip(*pairs, strict=True))
    return at_most(f"{what}, {own:.3f} s against {bare:.3f} s", own / bare, 1.5)


if __name__ == "__main__":
    sys.exit(not main())
