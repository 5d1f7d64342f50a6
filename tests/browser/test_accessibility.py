import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairdash.cli import main
from tests.browser.steps import settle
from tests.server import missing

pytestmark = pytest.mark.browser
VIEWS = [
    "",
    "Preferences",
    "Comparisons",
    "Comparisons?view=wilcoxon&detail=contrasts",
    "Comparisons?view=check",
    "Playground",
    "Notions",
    "Notions?view=playground",
    "Quiz?seed=1&answers=A",
    "Present?stop=3",
    "Workshop",
    "Join",
    "Data",
    "Plan",
]


def serious_faults(page):
    page.evaluate(
        Path(os.environ.get("AXE_CORE") or missing("AXE_CORE does not name axe.min.js")).read_text()
    )
    # The sidebar's and the top bar's own markup is Streamlit's.
    found = page.evaluate(
        "axe.run('[data-testid=stMain], [data-testid=stSidebarUserContent], main')"
    )
    return [
        (fault["id"], node["html"][:150], node["failureSummary"][:200])
        for fault in found["violations"]
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(visit, server, scheme):
    page, faults = visit(server, color_scheme=scheme), {}
    for view in VIEWS:
        page.goto(f"{server}/{view}")
        settle(page)
        expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
        page.wait_for_timeout(600)  # colours fade in
        faults[view] = serious_faults(page)
    assert not {view: found for view, found in faults.items() if found}


def test_the_report(visit, tmp_path):
    main(["report", "--output", str(tmp_path / "report.html")])
    assert not serious_faults(visit((tmp_path / "report.html").as_uri()))
