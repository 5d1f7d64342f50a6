"""From a move in the playground to its new readouts, beside a click on a bare page."""

import sys
from statistics import median

from benchmarks.browser import BARE, DASHBOARD, chromium, open_page, seconds_to_change, serve
from benchmarks.timing import at_most


def main() -> bool:
    with chromium() as browser, serve(BARE) as peer, serve(DASHBOARD) as dashboard:
        bare = open_page(browser, peer.address)
        page = open_page(browser, f"{dashboard.address}/Playground")
        theirs, ours = [], []
        for way in ["up", "up", "down", "down"] * 8:
            theirs.append(
                seconds_to_change(bare.get_by_role("button", name="Again"), ".heatmap-label")
            )
            move = page.get_by_role("button", name=f"Move Emery {way}")
            ours.append(seconds_to_change(move, '[data-testid="stMetricValue"]'))
    print(f"Bare page {1000 * median(theirs):.0f} ms, playground {1000 * median(ours):.0f} ms")
    return at_most("Times the bare page", median(ours) / median(theirs), 1.5)


if __name__ == "__main__":
    sys.exit(not main())
