"""A page whose session has gone: after a long sleep, a reload or a restart."""

from playwright.sync_api import expect

from fairdash.rooms.store import RoomStore
from fairdash.storage.database import configured_url
from tests.exports import PLATFORMS
from tests.rooms import rankings
from tests.system.server import dashboard, free_port
from tests.system.steps import accept, add_file, choose, go_to, settle, unfold, upload

KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this }
}"""


def sleep(page):
    """The test server drops the session at once."""
    report = page.evaluate("fairdashShell.answered")
    page.evaluate("socket.close()")
    page.wait_for_function("(old) => (fairdashShell.answered ?? null) !== old", arg=report)
    settle(page)


def test_controls_and_an_upload_outlast_sleep_and_a_reload(visit, server):
    page = visit(f"{server}/Data", lambda page: page.add_init_script(KEEP_SOCKET))
    main = page.get_by_test_id("stMain")
    add_file(page, "mine.csv", PLATFORMS["qualtrics"][0])
    unfold(page, "Names, scale and exclusions")
    choose(page, "Leave out")
    page.get_by_text("Unfinished responses (").click()
    expect(main).to_contain_text("8 ratings from 4 participants")
    sleep(page)
    accept(page)
    for name, clicks in {
        "Preferences": {
            "All answers": "8 ratings from 4 participants",
            "Heatmap": "n = 4 people a cell",
        },
        "Comparisons": {"Wilcoxon tests": "n = 4 a level"},
        "Playground": {"Why": "the mix is most lopsided"},
    }.items():
        go_to(page, name)
        for option, shown in clicks.items():  # the second comes after a run of the body alone
            sleep(page)
            choose(page, option)
            expect(main).to_contain_text(shown)
            expect(page.get_by_test_id("stSidebar")).to_contain_text("Observed: mine.csv")
    go_to(page, "Preferences")
    page.reload()
    expect(main).to_contain_text("n = 4 people a cell")
    go_to(page, "Data")
    expect(main).to_contain_text("8 ratings from 4 participants")
    page.get_by_role("button", name="Remove mine").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Simulated")


def test_the_first_click_or_key_after_a_restart_counts(visit):
    store, port = RoomStore(configured_url()), free_port()
    key = store.create_room("Restart", rankings("8", comments=True))
    code = store.room_with_key(key).code
    with dashboard(port=port) as address:
        talk = visit(f"{address}/Present?stop=2")
        phone = visit(f"{address}/Join?room={code}", has_touch=True)
        phone.get_by_role("button", name="Start").click()
        phone.get_by_role("button", name="2", exact=True).click()
        expect(phone.get_by_text("Question 2 of 7")).to_be_visible()
        phone.get_by_role("textbox").fill("Typed before")
        starting, joining = visit(f"{address}/Join?room={code}"), visit(f"{address}/Join")
        expect(starting.get_by_role("button", name="Start")).to_be_visible()
        joining.get_by_role("textbox").fill(code)
        own = visit(f"{address}/Data")
        upload(own, "mine.csv", PLATFORMS["qualtrics"][0])
        go_to(own, "Preferences")
        sample = visit(f"{address}/Preferences?measure=mean")
        choose(sample, "Difference")
    expect(sample.get_by_role("radio", name="Heatmap")).to_be_disabled()
    talk.keyboard.press("ArrowRight")
    talk.keyboard.press("ArrowRight")  # again, as nothing happened
    starting.get_by_role("button", name="Start").click()
    expect(starting.get_by_role("alert")).to_contain_text("Not saved yet")
    with dashboard(port=port):
        joining.get_by_role("button", name="Join").click()
        phone.get_by_role("button", name="3", exact=True).click(timeout=60_000)
        sample.get_by_role("radio", name="Heatmap").click(timeout=60_000)
        expect(phone.get_by_text("Question 3 of 7")).to_be_visible()
        expect(starting.get_by_text("Question 1 of 7")).to_be_visible()
        expect(joining.get_by_role("button", name="Start")).to_be_visible()
        expect(sample.get_by_text("Mean rating, from 1 to 6, by")).to_be_visible()
        expect(talk.get_by_text("3/11")).to_be_visible()
        talk.keyboard.press("ArrowRight")
        expect(talk.get_by_text("4/11")).to_be_visible()
        choose(own, "All answers")
        expect(own.get_by_test_id("stMain")).to_contain_text("10 ratings from 5 participants")
    stored = store.answers_with_key(key)[["answer", "comment"]]
    assert stored.to_numpy().tolist() == [["2", ""], ["3", "Typed before"]]
