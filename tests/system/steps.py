"""What a visitor does on the pages, in a real browser."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_SETTLE_TIMEOUT_MS = 90_000


def follow_runs(context):
    """Prepares every tab that this browser context opens for `settle`."""
    context.add_init_script(path=Path(__file__).with_name("runs.js"))


def settle(page):
    """Waits until the server has answered and everything on the screen is drawn."""
    if not page.evaluate("(timeout) => testRuns.settles(timeout)", _SETTLE_TIMEOUT_MS):
        raise TimeoutError(f"{page.url} never settled")


@contextmanager
def editing_table(page):
    """Waits for the two runs that follow an edit to the Data page's table of columns.

    The first run takes the edit and draws a new table. That table then asks for a run of its own,
    which would cut short the run of a click that came too soon.
    """
    before = page.evaluate("testRuns.requests()")
    yield
    page.wait_for_function("(wanted) => testRuns.requests() >= wanted", arg=before + 2)
    settle(page)


def pick(page, control, option):
    box = page.get_by_role("combobox", name=control)
    box.scroll_into_view_if_needed()
    page.evaluate(_TWO_FRAMES)  # A scroll is reported a frame late, and would close the list.
    box.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def pick_more(page, control, option):
    """Picks from a list that is under "More options", and closes that menu again."""
    page.get_by_role("button", name="More options").click()
    pick(page, control, option)
    page.get_by_role("button", name="More options").click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()


def draft(page):
    """Goes to the first page of fresh ratings, and accepts the words that it proposes."""
    go_to(page, "Findings")
    page.get_by_role("button", name="Draft the findings").click()
    expect(page.get_by_text("What was found")).to_be_visible()
    settle(page)
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()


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
    """Adds a file and accepts it as it is proposed, which leads to the heatmap."""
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


def click_point(page, index, chart=0):
    page.locator(".chart").nth(chart).scroll_into_view_if_needed()
    points = page.locator(".chart").nth(chart).locator(".scatterlayer .point, .tracecells text")
    points.nth(index).scroll_into_view_if_needed()
    box = points.nth(index).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def saved(page, button):
    """Presses a download button, and returns the path of the file."""
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def copied(page, label):
    """Presses the Copy button beside the label, and returns what is then on the clipboard."""
    page.context.grant_permissions(["clipboard-read"])
    box = page.locator(".copying").filter(has_text=label)
    box.get_by_role("button", name="Copy").click()
    expect(box.get_by_role("button")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
