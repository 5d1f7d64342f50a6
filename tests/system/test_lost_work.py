"""Work outlasts a reload, a duplicated tab and a restart, in a real browser.

FAIRDASH_TEST_REPEATS=50 makes each of those happen fifty times.
"""

import os
import re

from playwright.sync_api import expect

from fairdash.storage.database import configured_url
from tests.made_up import survey
from tests.rooms import Rooms, typed
from tests.system.server import dashboard, free_port
from tests.system.steps import go_to, settle, upload

REPEATS = range(int(os.environ.get("FAIRDASH_TEST_REPEATS", "1")))
CSV = survey().to_csv(index=False).encode()


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def saved(page):
    return page.locator(".st-key-all-sent").get_by_text("Saved")


def type_and_wait(page, label, text):
    """Without leaving the box."""
    box(page, label).fill(text)
    expect(saved(page)).to_be_visible()


def test_a_rooms_study_outlasts_a_reload_that_comes_at_once(visit, server):
    rooms, page = Rooms(configured_url()), visit(f"{server}/Workshop")
    for number in REPEATS:
        rooms.all_answer(key := rooms.room_of(typed(), 2, f"Room {number}"), [1, 2])
        page.goto(f"{server}/Workshop")
        settle(page)
        page.get_by_role("textbox", name="A room's secret key").fill(key)
        page.get_by_role("button", name="Open the room").click()
        settle(page)
        page.get_by_role("button", name="Make the answers a study").click()
        page.wait_for_url(re.compile(r"/\?data=kept-"))
        page.reload()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Room {number}")
        page.reload()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Room {number}")
        expect(saved(page)).to_be_visible()
        rooms.delete(key)


def test_closing_a_duplicated_tab_takes_nothing_from_the_first(visit, server):
    page = visit(f"{server}/Data")
    upload(page, "mine.csv", CSV)
    go_to(page, "Study")
    for number in REPEATS:
        type_and_wait(page, "Title", f"Title {number}")
        with page.context.expect_page() as opened:  # It gets a copy of the tab's storage.
            page.evaluate("void window.open(location.href)")
        expect(box(duplicate := opened.value, "Title")).to_have_value(f"Title {number}")
        type_and_wait(duplicate, "Summary", f"Summary {number}")
        duplicate.close()
        page.reload()
        expect(box(page, "Title")).to_have_value(f"Title {number}")
        expect(box(page, "Summary")).to_have_value(f"Summary {number}")
        settle(page)
    go_to(page, "Data")
    expect(page.get_by_role("button", name="Remove mine")).to_be_visible()


def test_saved_and_unsent_text_both_outlast_a_restart(visit, tmp_path):
    options = {
        "port": free_port(),
        "environment": {"FAIRDASH_DATABASE_URL": f"sqlite:///{tmp_path}/rooms.db"},
    }

    def type_on(number):
        type_and_wait(page, "Title", f"Title {number}")
        settle(page)
        box(page, "Summary").fill(f"Summary {number}")  # The server is killed before the pause.

    with dashboard(**options) as server:
        page = visit(f"{server}/Data")
        upload(page, "mine.csv", CSV)
        go_to(page, "Study")
        type_on(0)
    for number in REPEATS:
        assert not saved(page).is_visible()
        with dashboard(**options):
            expect(saved(page)).to_be_visible(timeout=90_000)
            page.reload()
            expect(box(page, "Title")).to_have_value(f"Title {number}")
            expect(box(page, "Summary")).to_have_value(f"Summary {number}")
            settle(page)
            type_on(number + 1)


def test_typing_goes_on_through_saves_and_is_never_under_saved(visit, server):
    page = visit(f"{server}/Study?data=example&view=words")
    settle(page)
    box(page, "Summary").fill("First, ")  # This makes the example her own.
    expect(saved(page)).to_be_visible()
    for words in ("then\n\n", "more"):
        page.keyboard.type(words)
        assert page.evaluate("document.documentElement.classList.contains('typing')")
        expect(saved(page)).to_be_visible()
    page.keyboard.type(", and last")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    expect(box(page, "Summary")).to_have_value("First, then\n\nmore, and last")
    expect(saved(page)).to_be_visible()
    assert asked == ["beforeunload"]
    box(page, "Title").fill("Typed, and undone at once")
    page.get_by_role("button", name="Undo").click()
    expect(box(page, "Title")).to_have_value(re.compile("Who should sift"))
    expect(saved(page)).to_be_visible()
    go_to(page, "Findings")
    page.get_by_role("button", name="Rewrite").first.click()
    type_and_wait(page, "The claim", "Ours")
    page.reload()
    expect(box(page, "The claim")).to_have_value("Ours")


def test_with_keeping_off_the_work_outlasts_its_tab_and_is_never_called_saved(visit):
    with dashboard(environment={"FAIRDASH_KEEPING": "off"}) as server:
        page = visit(f"{server}/Data")
        expect(page.get_by_text("does not keep or share studies")).to_be_visible()
        upload(page, "mine.csv", CSV)
        go_to(page, "Study")
        box(page, "Title").fill("Mine")
        expect(page.get_by_test_id("stSidebar").get_by_text("Mine", exact=True)).to_be_visible()
        address, later = page.url, page.context.new_page()
        page.close()
        later.goto(address)
        expect(box(later, "Title")).to_have_value("Mine")
        expect(later.get_by_text("Not saved")).to_be_visible()
        assert not saved(later).count()
        expect(visit(address).get_by_text("does not have its key")).to_be_visible()
