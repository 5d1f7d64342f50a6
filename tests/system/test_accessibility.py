import os
from pathlib import Path

import pytest

from fairdash.cli import main
from fairdash.storage.database import configured_url
from tests.exports import CASES
from tests.rooms import Rooms, rankings
from tests.system.server import missing
from tests.system.steps import add_file, choose, settle, unfold

VIEWS = [
    "",
    "Preferences",
    "Comparisons",
    "Comparisons?model=own&detail=fit",
    "Comparisons?view=wilcoxon&detail=contrasts",
    "Comparisons?view=check",
    "Playground",
    "Playground?source=models",
    "Playground?source=models&predictions=file",
    "Notions",
    "Notions?view=playground",
    "Quiz?seed=1&answers=A",
    "Quiz?method=short&seed=1&answers=S",
    "Present?stop=3",
    "Workshop",
    "Workshop?ask=typed",
    "Workshop?data=example",
    "Data",
    "?data=example",
    "Study?data=example&view=scenarios",
    "Study?data=example&view=share",
    "Study?data=sample",
    "Plan",
]


def serious_faults(page):
    source = Path(os.environ.get("AXE_CORE") or missing("AXE_CORE does not name axe.min.js"))
    if not page.evaluate("'axe' in window"):
        page.evaluate(source.read_text())
    page.wait_for_function("document.getAnimations().every((one) => one.playState !== 'running')")
    # The sidebar's and the top bar's own markup is Streamlit's.
    found = page.evaluate(
        "axe.run('[data-testid=stMain], [data-testid=stSidebarUserContent], main, "
        "[data-testid=stPopoverBody]', { resultTypes: ['violations'] })"
    )
    return [
        (fault["id"], node["html"][:150], node["failureSummary"][:200])
        for fault in found["violations"]
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("view", VIEWS)
def test_axe_finds_no_serious_fault(show, view):
    page = show(view)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        settle(page)
        assert not serious_faults(page), scheme


def test_the_filter_menu_with_a_level_chosen(show):
    page = show("Preferences?only.grades=similar")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name="similar", exact=True, pressed=True).wait_for()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        settle(page)
        assert not serious_faults(page), scheme


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phones_screens(visit, server, scheme):
    store = Rooms(configured_url())
    key = store.room_of(rankings("8", comments=True, questions=10, votes=("cancer",)), 1)
    page = visit(f"{server}/Join", color_scheme=scheme)
    page.get_by_role("textbox").wait_for()
    assert not serious_faults(page)
    page.goto(f"{store.link(server, key)}&me={key}1")
    page.get_by_text("This link belongs to P1").wait_for()
    assert not serious_faults(page)
    page.get_by_role("button", name="Continue as P1").click()
    for answers in ("", "5" * 7, "A" * 10, "22"):
        for value in answers:
            store.all_answer(key, [value])
        page.goto(f"{store.link(server, key)}&me={key}1")
        page.get_by_text("You are P1").wait_for()
        assert not serious_faults(page), answers


def test_the_bar_that_saves_and_publishes(visit, server):
    page = visit(f"{server}/Study?data=example&view=share")
    page.get_by_role("button", name="Share a live link").click()
    page.get_by_text("Readers see this version").wait_for()
    settle(page)
    choose(page, "Title and summary")
    page.get_by_role("textbox", name="Title").fill("Changed")
    page.get_by_role("button", name="Publish changes").wait_for()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        settle(page)
        assert not serious_faults(page), scheme


def test_an_upload(visit, server):
    page = visit(f"{server}/Data")
    add_file(page, "mine.csv", (CASES / "two-blocks.csv").read_bytes())
    unfold(page, "Names, scale and exclusions")
    for part in ("Scale", "Leave out", "Factors"):
        choose(page, part)
        assert not serious_faults(page), part


def test_the_report(visit, tmp_path):
    main(["report", "--output", str(tmp_path / "report.html")])
    assert not serious_faults(visit((tmp_path / "report.html").as_uri()))
