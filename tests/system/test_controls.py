"""Menus and panels stay where the visitor needs them."""

import pytest
from playwright.sync_api import expect

from tests.system.steps import choose, click_point, go_to, pick, settle, upload

PHONE = (390, 844)


@pytest.mark.parametrize("view", ["Preferences", "Comparisons", "Plan?view=fitted"])
def test_the_filter_menu_stays_open(show, view):
    page = show(view)
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name="6 v 2").click()
    expect(page.get_by_text("Showing only split: 6 v 2.")).to_be_visible()
    page.get_by_role("button", name="2 v 6").click(timeout=3000)
    expect(page.get_by_text("Showing only split: 6 v 2, 2 v 6.")).to_be_visible()
    page.get_by_role("button", name="6 v 2").click(timeout=3000)
    expect(page.get_by_text("Showing only split: 2 v 6.")).to_be_visible()
    page.keyboard.press("Escape")


def test_a_filter_is_a_list_where_buttons_would_not_fit_and_names_stay_text(visit, server):
    tones = ["**calm**", ":material/star: [loud](x)"]
    rows = (
        f"p{person},town {town},{tones[(person + town) % 2]},{(person * town + person) % 5 + 1}"
        for person in range(12)
        for town in range(13)
    )
    page = visit(f"{server}/Data")
    upload(page, "towns.csv", "\n".join(["participant,town,tone,rating", *rows]).encode())
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name=tones[1], exact=True).click()
    settle(page)
    pick(page, "town", "town 3")
    page.get_by_role("option", name="town 4").click(timeout=3000)
    sentence = f"Showing only town: town 3, town 4; tone: {tones[1]}."
    expect(page.get_by_text(sentence)).to_be_visible()


def test_a_pages_own_menu_entry_keeps_its_view(show):
    page = show("Preferences")
    choose(page, "All answers")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Preferences").click()
    settle(page)
    assert "view=distribution" in page.url
    expect(page.get_by_text("Every answer, by scenario")).to_be_visible()


@pytest.mark.parametrize("size", [(1366, 768), PHONE])
def test_the_chosen_cell_is_on_screen_after_a_click_low_in_the_heatmap(show, size):
    page = show("Preferences", size)
    page.locator(".tracecells text").last.evaluate(
        "(last) => last.scrollIntoView({ block: 'center' })"
    )
    click_point(page, 167)
    expect(page.get_by_role("strong").get_by_text("yellow · condition 12")).to_be_in_viewport(
        ratio=1
    )


def test_on_a_phone_the_menu_closes_after_a_choice(visit, server):
    page = visit(f"{server}/Plan", viewport={"width": 390, "height": 844}, has_touch=True)
    for _ in range(2):  # The first tap opens another page, and the second the same one.
        settle(page)
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_test_id("stSidebar").get_by_role("link", name="Quiz").tap()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        expect(page).to_have_title("Quiz · fairdash")


def test_one_press_of_back_leaves_a_page(visit, server):
    page = visit(f"{server}/Quiz")
    go_to(page, "Comparisons")
    page.go_back()
    expect(page).to_have_title("Quiz · fairdash")
