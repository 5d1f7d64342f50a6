"""Each job, with no pointer: Tab reaches the control, and keys work it."""

import re

import pytest
from playwright.sync_api import expect

from fairdash.rooms.store import RoomStore
from fairdash.storage.database import configured_url
from tests.rooms import rankings
from tests.system.steps import settle


def tab_to(control):
    expect(control).to_be_visible()
    for _ in range(80):
        if control.evaluate("(control) => control.matches(':focus')"):
            return
        control.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reached {control}")


def use(control, *keys):
    settle(control.page)
    tab_to(control)
    for key in keys or ["Enter"]:
        control.page.keyboard.press(key)


@pytest.mark.parametrize("view", ["Plan", "Present?stop=3"])
def test_a_charts_table_opens_and_closes(show, view):
    page = show(view)
    downloads = page.get_by_role("button", name="CSV").count()
    for tables in (1, 0):
        use(page.get_by_role("button", name="Table"))
        expect(page.get_by_role("button", name="CSV")).to_have_count(downloads + tables)


def test_choosing_a_cell_of_the_heatmap(show):
    page = show("Preferences")
    expect(page.locator(".tracecells text")).to_have_count(168)
    page.mouse.move(600, 600)  # resting on another cell
    use(page.get_by_role("application"), "ArrowDown", "ArrowDown", "ArrowRight")
    said = page.locator(".chart").first.get_by_role("status")
    expect(said).to_contain_text("black · condition 5 · NDKL Fair 2 Published: 77.5%")
    expect(page.locator(".hovertext")).to_contain_text("77.5%")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"cell=black%7C5%7CNDKL\+Fair\+2"))


def test_loading_a_ranking_from_the_map(show):
    page = show("Playground")
    expect(page.locator(".chart .point").first).to_be_visible()
    use(page.get_by_role("application"), "ArrowDown", "ArrowLeft")
    said = page.locator(".chart").get_by_role("status").text_content()
    pairs = re.search(r"(\d+) pairs? out of score order", said)[1]
    assert pairs != "0"
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{pairs} of 28")


def test_the_menu_a_view_and_a_list(visit, server):
    page = visit(server)
    use(page.get_by_test_id("stSidebar").get_by_role("link", name="Comparisons"))
    use(page.get_by_role("radio", name="Group letters"), "ArrowRight", "Space")
    expect(page.get_by_text("of 21 pairs of “scenario”")).to_be_visible()
    use(page.get_by_role("combobox", name="Compare"), "Control+a", *"split", "ArrowDown", "Enter")
    expect(page.get_by_text("of 3 pairs of “split”")).to_be_visible()


def test_flipping_a_prediction_keeps_the_focus(show):
    page = show("Notions?view=playground")
    person = page.get_by_role("button", name="Algorithm A, White men, person 1")
    use(person)
    expect(person).to_have_accessible_name(re.compile("No, wrong"))
    expect(person).to_be_focused()


def test_the_quiz(show):
    page = show("Quiz")
    for button in ("Start", "Algorithm B", "Finish now"):
        use(page.get_by_role("button", name=button))
    expect(page.get_by_role("button", name="Go on with question 2")).to_be_visible()


def test_joining_a_room_and_answering(visit, server):
    store = RoomStore(configured_url())
    key = store.create_room("Keys", rankings("8"))
    page = visit(f"{server}/Join")
    tab_to(page.get_by_role("textbox"))
    page.keyboard.type(store.room_with_key(key).code + "\n")
    for name in ("Start", "5"):
        tab_to(page.get_by_role("button", name=name, exact=True))
        page.keyboard.press("Enter")
    expect(page.get_by_text("Question 2 of 7")).to_be_visible()
    assert list(store.answers_with_key(key)["answer"]) == ["5"]
