"""What a reader does on the pages."""

from weakref import WeakKeyDictionary

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.frames import unpacked

_WAITING = WeakKeyDictionary()  # by page: whether it has asked for a run that has not ended
_SENT = WeakKeyDictionary()  # by page: its last message
_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_DRAWN = """() => document.querySelector("[data-test-script-state=notRunning]")
  && !document.querySelector("[data-testid=stSkeleton], html.waiting, .st-key-job")
  && ![...document.querySelectorAll(".chart .loading:not([role])")]
    .some((chart) => chart.getBoundingClientRect().top < innerHeight)"""


def follow_runs(page):
    """Listens to the page's own traffic, so that `settle` never has to guess with a sleep."""

    def sent(message):
        _SENT[page] = message
        _WAITING[page] |= BackMsg.FromString(message).HasField("rerun_script")

    def received(message):
        for found in unpacked(message):
            if found.WhichOneof("type") == "script_finished":
                _WAITING[page] = found.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN

    def opened(socket):
        if socket.url.endswith("/stream"):  # and not a phone's
            socket.on("framesent", sent)
            socket.on("framereceived", received)

    _WAITING[page] = True
    page.on("websocket", opened)
    page.on("domcontentloaded", lambda _: _WAITING.update({page: True}))


def settle(page):
    """Until the server has answered, and what is on the screen is drawn."""
    for _ in range(2000):
        page.evaluate(_FRAMES)
        if not _WAITING[page] and page.evaluate(_DRAWN):
            page.evaluate(_FRAMES)
            if not _WAITING[page]:
                return
    raise TimeoutError(f"{page.url} never settled")


def settle_table(page):
    """A table whose edit was taken asks for one more run, which would cut a click's run short."""
    for _ in range(2000):
        settle(page)
        if b'"edited_rows":{}' in _SENT[page]:
            return settle(page)
    raise TimeoutError("the table kept its edit")


def pick(page, control, option):
    (box := page.get_by_role("combobox", name=control)).scroll_into_view_if_needed()
    page.evaluate(_FRAMES)  # a scroll is reported a frame late, and would close the list
    box.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def go_to(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · fairdash")
    settle(page)


def add_file(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("button", name="use these ratings")).to_be_visible()
    settle(page)


def upload(page, name, content):
    """Accepting it leads to the heatmap."""
    add_file(page, name, content)
    accept(page)


def accept(page):
    page.get_by_role("button", name="use these ratings").click()
    expect(page).to_have_title("Preferences · fairdash")
    settle(page)


def choose(page, option):
    page.get_by_role("radio", name=option).click()
    settle(page)


def unfold(page, label):
    page.locator("summary").filter(has_text=label).first.click()
    settle(page)
    # A list that is opened while the section still grows is closed by the scroll that follows.
    page.wait_for_function("!document.getAnimations().some((a) => a.effect.target.open)")


def click_point(page, index):
    points = page.locator(".chart").first.locator(".scatterlayer .point, .cells text")
    points.nth(index).scroll_into_view_if_needed()
    box = points.nth(index).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def copied(page, label):
    """What the Copy button beside it puts on the clipboard."""
    page.context.grant_permissions(["clipboard-read"])
    box = page.locator(".copying").filter(has_text=label)
    box.get_by_role("button", name="Copy").click()
    expect(box.get_by_role("button")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
