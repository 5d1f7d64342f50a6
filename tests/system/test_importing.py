"""What the Data page's table of columns does, which only a browser can edit."""

import re

from playwright.sync_api import expect

from tests.exports import CASES
from tests.system.steps import accept, add_file, editing_table, go_to, pick, unfold


def open_cell(page, row, x):
    table = page.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    page.mouse.click(box["x"] + x, box["y"] + 36 + 65 * row + 32)
    expect(table.locator("td[aria-selected=true]")).to_have_attribute("id", re.compile(f"-{row}$"))
    page.keyboard.press("Enter")


def test_a_role_changed_in_the_table_and_a_measure_switched(visit, server):
    page = visit(f"{server}/Data")
    main = page.get_by_test_id("stMain")
    add_file(page, "loop.csv", (CASES / "qualtrics-loop-merge.csv").read_bytes())
    unfold(page, "All columns")
    for row, left in ((0, "40 ratings"), (3, "rating 4")):  # rows stay in place after an edit
        open_cell(page, row, 240)
        with editing_table(page):
            page.get_by_role("option", name="unused").click()
            expect(main).to_contain_text(left)
    accept(page)
    pick(page, "Rated for", "clarity")
    expect(main).to_contain_text("Share rated 5 or higher for clarity, by")
    expect(page.locator(".xtick, .ytick").filter(has_text="Bail")).to_have_count(1)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("rated for clarity")
    go_to(page, "Comparisons")
    expect(page.get_by_role("combobox", name="Rated for")).to_have_value("clarity")
    page.reload()
    expect(page.get_by_role("combobox", name="Rated for")).to_have_value("clarity")
