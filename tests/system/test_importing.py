"""What the Data page's table of columns does, which only a browser can edit."""

from playwright.sync_api import expect

from tests.exports import CASES
from tests.system.steps import accept, add_file, go_to, pick, settle


def open_cell(page, row, x):
    table = page.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    page.mouse.dblclick(box["x"] + x, box["y"] + 36 + 52 * row + 26)


def test_a_role_changed_in_the_table_and_a_measure_switched(visit, server):
    page = visit(f"{server}/Data")
    main = page.get_by_test_id("stMain")
    add_file(page, "loop.csv", (CASES / "qualtrics-loop-merge.csv").read_bytes())
    for row, left in ((0, 40), (2, 20)):  # fairness and clarity take turns, and rows stay in place
        open_cell(page, row, 600)
        page.get_by_role("option", name="unused").click()
        expect(main).to_contain_text(f"{left} ratings from 20 participants of fairness")
        settle(page)
    accept(page)
    pick(page, "Rated for", "clarity")
    expect(main).to_contain_text("Share rated 5 or higher for clarity, by")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("rated for clarity")
    go_to(page, "Comparisons")
    expect(page.get_by_role("combobox", name="Rated for")).to_have_value("clarity")
    page.reload()
    expect(page.get_by_role("combobox", name="Rated for")).to_have_value("clarity")
