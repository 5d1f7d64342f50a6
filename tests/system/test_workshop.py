import json

import pytest
from playwright.sync_api import expect

from fairdash.rooms.store import screen_token
from fairdash.storage.database import configured_url
from fairdash.storage.keys import id_of
from tests.rooms import LOANS, Rooms, rankings, slider, typed
from tests.system.server import dashboard
from tests.system.steps import copied, go_to, pick, saved, settle, unfold

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
SMALL_PHONE = {"viewport": {"width": 320, "height": 480}, "has_touch": True}


@pytest.fixture
def store():
    return Rooms(configured_url())


def press(page, name):
    page.get_by_role("button", name=name, exact=name.isdigit()).click()


def enter(page, server, key):
    page.goto(f"{server}/Workshop")
    page.get_by_label("A room's secret key", exact=True).fill(key)
    press(page, "Open the room")
    expect(page.get_by_role("button", name="All rooms")).to_be_visible()
    settle(page)  # The browser stores the key at the end of the run.
    return page


def console_of(visit, server, key):
    """The presenter's view, in a browser that already remembers the room."""
    keys = json.dumps({key: "Mine"})
    script = f"localStorage.setItem('fairdash rooms', {keys!r})"
    page = visit(f"{server}/Workshop?room={id_of(key)}", lambda page: page.add_init_script(script))
    expect(page.get_by_role("button", name="All rooms")).to_be_visible()
    settle(page)
    return page


def test_a_presenter_a_projector_and_a_phone(visit, server):
    console = visit(f"{server}/Workshop")
    console.get_by_role("button", name="Create the room").click()
    with console.context.expect_page() as opened:
        console.get_by_role("link", name="Open the projector view").click()
    screen = opened.value
    expect(screen.get_by_role("img", name="QR code")).to_be_visible()

    phone = visit(f"{server}/Join", **PHONE)
    phone.get_by_label("The code on the screen").fill(
        screen.locator(".st-key-room-code").inner_text()
    )
    phone.get_by_role("button", name="Join").click()
    phone.get_by_role("button", name="Start").click()
    five = phone.get_by_role("button", name="5", exact=True)
    five.hover()
    box = five.bounding_box()
    five.click()
    assert min(box["width"], box["height"]) >= 44
    phone.wait_for_timeout(200)  # This is the gap between the two taps, and waits for nothing.
    phone.mouse.click(box["x"] + 20, box["y"] + 20)  # the second half of a slow double tap
    expect(phone.get_by_text("Question 2 of 7")).to_be_visible()
    phone.reload()
    expect(phone.get_by_text("Question 2 of 7")).to_be_visible()

    expect(screen.get_by_test_id("stMetricValue")).to_have_text(["1", "0", "1"])
    expect(screen.locator(".chart")).to_have_count(0)
    console.reload()
    console.get_by_role("button", name="Reveal the results").click()
    expect(screen.get_by_role("heading", name="This room: 1 person")).to_be_visible()


def test_a_slider_starts_empty_and_works_by_touch_and_by_keyboard(visit, server, store):
    key = store.room_of(slider())
    phone = visit(store.link(server, key), **PHONE)
    press(phone, "Start")
    expect(phone.get_by_role("button", name="Send")).to_be_disabled()
    expect(phone.get_by_role("slider")).to_have_attribute("aria-valuetext", "No answer yet")
    phone.locator(".slider").tap()  # Its middle, where a plain range would report no change.
    press(phone, "Send")
    expect(phone.get_by_text("Question 2 of 2")).to_be_visible()
    expect(phone.get_by_role("button", name="Send")).to_be_disabled()
    for pressed in ("Tab", "End", "ArrowLeft", "Tab", "Enter"):
        phone.keyboard.press(pressed)
    expect(phone.get_by_role("heading")).to_have_text("Thank you")
    assert store.results(key).ratings().values.tolist() == [50, 99]


def test_a_typed_and_paced_room_becomes_a_study_that_outlasts_a_reload(visit, server):
    console = visit(f"{server}/Workshop?ask=typed")
    console.get_by_text("One question at a time").click()
    console.get_by_role("textbox", name="Your scenarios").fill(LOANS)
    console.keyboard.press("Control+Enter")
    press(console, "Create the room, with 2 questions")
    phone = visit(copied(console, "The join link"), **PHONE)
    press(phone, "Start")
    expect(phone.get_by_role("heading")).to_have_text("You are in")
    press(console, "Ask the first question")
    expect(phone.get_by_text("A clerk refuses a loan.")).to_be_visible()
    press(phone, "2")
    expect(phone.get_by_role("heading")).to_have_text("Saved")
    press(console, "Reveal the results")
    press(console, "Ask again")
    press(phone, "5")
    expect(phone.get_by_text("You chose “5”. At first you chose “2”.")).to_be_visible()
    press(console, "Make the answers a study")
    expect(console).to_have_title("Findings · fairdash")
    settle(console)
    console.reload()
    expect(console.get_by_test_id("stSidebar")).to_contain_text("the room “What is fair?”")


def test_one_phone_is_one_person_until_removed(visit, server, store):
    link = store.link(server, key := store.room_of(rankings("8")))
    phone = visit(link, **SMALL_PHONE)
    press(phone, "Start")
    phone.get_by_role("button", name="5", exact=True).scroll_into_view_if_needed()
    assert phone.evaluate("scrollY") > 0
    press(phone, "5")
    expect(phone.get_by_text("Question 2 of 7")).to_be_in_viewport()
    (scanned := phone.context.new_page()).goto(link)
    phone.goto(f"{server}/Join")
    phone.go_back()
    expect(phone.get_by_text("Question 2 of 7")).to_be_visible()
    phone.reload()
    for page in (scanned, phone):
        expect(page.get_by_text("Question 2 of 7")).to_be_visible()
    assert store.progress(store.room_with_key(key)).joined == 1
    expect((friend := visit(phone.url)).get_by_text("This link belongs to P1")).to_be_visible()
    friend.goto(link)
    expect(friend.get_by_role("button", name="Start")).to_be_visible()

    console = console_of(visit, server, key)
    unfold(console, "Remove a participant")
    pick(console, "Participant", "P1")
    press(console, "Remove P1, with 1 answer")
    expect(phone.get_by_role("heading")).to_have_text("You are no longer in this room")
    assert store.answers_with_key(key).empty
    press(console, "Put P1 back")
    expect(phone.get_by_text("Question 2 of 7")).to_be_visible()
    store.delete(key)
    expect(phone.get_by_role("heading")).to_have_text("This room is gone")
    expect(console.get_by_text("That room has been deleted")).to_be_visible()


NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new Error("Storage is off") } })"""


@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["storage", "no storage"])
def test_a_copied_address_asks_who_this_is(visit, server, store, script):
    def phone_at(address):
        return visit(address, lambda page: page.add_init_script(script), **PHONE)

    key = store.room_of(rankings("8"))
    press(owner := phone_at(store.link(server, key)), "Start")
    press(owner, "5")
    expect(owner.get_by_text("Question 2 of 7")).to_be_visible()
    owner.reload()
    expect(owner.get_by_text("Question 2 of 7")).to_be_visible()

    friend = phone_at(owner.url)
    for _ in range(2):  # A reload is no answer to the question.
        expect(friend.get_by_role("heading")).to_have_text("Continue, or join as someone new?")
        friend.reload()
    press(friend, "Join as someone new")
    press(friend, "Start")
    press(friend, "1")
    expect(friend.get_by_text("Question 2 of 7")).to_be_visible()
    friend.reload()
    expect(friend.get_by_text("You are P2")).to_be_visible()

    press(tablet := phone_at(owner.url), "Continue as P1")
    expect(tablet.get_by_text("Question 2 of 7")).to_be_visible()
    tablet.reload()
    press(tablet, "3")
    expect(tablet.get_by_text("Question 3 of 7")).to_be_visible()
    press(owner, "4")
    expect(owner.get_by_role("alert")).to_contain_text("P1 had already answered that question")
    stored = store.answers_with_key(key)[["number", "answer"]]
    assert stored.to_numpy().tolist() == [[1, "5"], [1, "3"], [2, "1"]]


def test_a_participant_who_opens_a_friends_address_keeps_their_own_place(visit, server, store):
    link = store.link(server, key := store.room_of(rankings("8"), 1))
    press(phone := visit(f"{link}&me=nobody-has-this", **PHONE), "Start")
    expect(phone.get_by_text("You are P2")).to_be_visible()
    assert "nobody-has-this" not in phone.url
    phone.goto(f"{server}/Join?me={key}1")
    press(phone, "Go back to my own answers")
    expect(phone.get_by_text("You are P2")).to_be_visible()


# The slowest kind of double click: its second half comes as soon as the opposite button is there.
CLICK_WHEN_IT_APPEARS = """(label) => {
  window.clickedAgain = false;
  const observer = new MutationObserver(() => {
    const buttons = [...document.querySelectorAll("button")];
    const opposite = buttons.find((button) => button.textContent.includes(label));
    if (!opposite) return;
    observer.disconnect();
    const { x, y, height } = opposite.getBoundingClientRect();
    document.elementFromPoint(x + 20, y + height / 2).click();
    window.clickedAgain = true;
  });
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
}"""


@pytest.mark.parametrize("paced", [False, True])
def test_a_double_click_counts_once(visit, server, store, paced):
    key = store.room_of(typed(paced=paced))
    store.ask(key, 0)
    console = console_of(visit, server, key)
    for label, opposite, open_and_revealed in (
        ("Reveal the results", "Hide the results", (True, True)),
        ("Close the room", "Reopen the room", (False, True)),
    ):
        before = store.room_with_key(key).changes
        button = console.get_by_role("button", name=label)
        button.hover()
        console.evaluate(CLICK_WHEN_IT_APPEARS, opposite)
        button.click()
        console.wait_for_function("window.clickedAgain")
        settle(console)
        room = store.room_with_key(key)
        assert ((room.is_open, room.revealed), room.changes) == (open_and_revealed, before + 1)


def test_the_whole_new_room_form_outlasts_a_reload(visit, server, store):
    settle(console := visit(f"{server}/Workshop?ask=typed"))
    entered = {"Title": "Tuesday", "The question": "Is it just?", "Your scenarios": "One."}
    for label, value in entered.items():
        console.get_by_role("textbox", name=label).fill(value)
        console.keyboard.press("Tab")
        settle(console)
    console.get_by_role("spinbutton", name="Points").fill("4")
    console.keyboard.press("Enter")
    settle(console)
    for label in ("One question at a time", "Allow a comment", "Vote: accuracy or equality"):
        console.get_by_text(label).click()
        settle(console)
    pick(console, "Settings", "bail")
    console.keyboard.press("Escape")
    console.get_by_role("textbox", name="Your scenarios").fill(LOANS)  # and the box is never left
    for _ in range(2):
        console.reload()
        expect(console.get_by_role("textbox", name="Your scenarios")).to_have_value(LOANS)
        settle(console)
    go_to(console, "Playground")
    go_to(console, "Workshop")
    press(console, "Create the room, with 6 questions")
    press(console, "Save the secret key")
    room = store.room_with_key(copied(console, "The key"))
    programme, questionnaire = room.programme, room.programme.questionnaire
    assert (room.title, questionnaire.question, len(questionnaire.scale)) == (
        "Tuesday",
        "Is it just?",
        4,
    )
    assert (programme.paced, programme.comments) == (True, True)
    assert (programme.votes, questionnaire.cases) == (
        ("cancer", "crime"),
        typed().questionnaire.cases,
    )


def test_two_rooms_at_once_and_a_key_that_is_forgotten_only_once_saved(visit, server, store):
    keys = [store.room_of(typed(), title=title) for title in ("Morning", "Evening")]
    morning = enter(visit("about:blank"), server, keys[0])
    evening = enter(morning.context.new_page(), server, keys[1])
    morning.reload()
    press(morning, "Close the room")
    expect(morning.get_by_role("button", name="Reopen the room")).to_be_visible()
    assert [store.room_with_key(key).is_open for key in keys] == [False, True]
    morning.close()  # An open console keeps the server busy with its counts.
    press(evening, "Save the secret key")
    file = saved(evening, evening.get_by_role("button", name="Save the key")).read_text()
    assert copied(evening, "The key") == keys[1]
    evening.keyboard.press("Escape")
    press(evening, "Forget or delete")
    expect(evening.get_by_role("button", name="Forget the room")).to_be_disabled()
    evening.get_by_text("I have saved the key").click()
    press(evening, "Forget the room")
    expect(evening.get_by_role("link", name="Morning")).to_be_visible()
    expect(evening.get_by_role("link", name="Evening")).to_have_count(0)
    expect(enter(evening, server, file).get_by_role("heading", name="Evening")).to_be_visible()


@pytest.mark.parametrize("programme", [typed(comments=True), rankings("8", comments=True)])
def test_three_comments_and_the_chart_fit_a_small_projector(show, store, programme):
    key = store.room_of(programme, 12)
    for _ in range(programme.length):
        store.all_answer(key, [1, 4, 5] * 4, "It depends on whether the grades were fair. " * 3)
    for number in (1, 2, 3):
        store.show_comment(key, number, 0, True)
    store.set_revealed(key, True)
    screen = show(f"Workshop?screen={screen_token(key)}", size=(1280, 720))
    expect(screen.locator("blockquote small")).to_contain_text(["rated 1", "rated 4", "rated 5"])
    for part in (*screen.locator("blockquote").all(), screen.locator(".main-svg").first):
        expect(part).to_be_in_viewport(ratio=1)
    store.delete(key)  # The shared tab would otherwise go on redrawing the charts.


def test_refusals_are_in_view(visit, tmp_path):
    store = Rooms(url := f"sqlite:///{tmp_path}/rooms.db")
    key = store.room_of(rankings("8"))
    settings = {"FAIRDASH_DATABASE_URL": url, "FAIRDASH_PRESENTER_PASSWORD": "sesame"}
    with dashboard(environment=settings) as address:
        press(console := visit(f"{address}/Workshop"), "Create the room")
        expect(console.get_by_text("not the presenters' password")).to_be_in_viewport(ratio=1)
        press(phone := visit(store.link(address, key), **SMALL_PHONE), "Start")
        expect(phone.get_by_text("Question 1 of 7")).to_be_visible()
        (tmp_path / "rooms.db").unlink()
        press(phone, "5")
        expect(phone.get_by_text("was deleted")).to_be_in_viewport(ratio=1)
        expect(phone.get_by_role("heading")).to_have_text("Question 1 of 7")
