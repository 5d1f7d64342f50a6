"""From an upload to the heatmap and the comparisons, in a browser."""

import os

import pandas as pd
from playwright.sync_api import expect

from tests.made_up import BALANCED, study
from tests.system.server import dashboard
from tests.system.steps import choose, click_point, go_to, pick_more, settle, unfold, upload


def test_from_upload_to_heatmap_letters_and_wilcoxon(visit, server):
    page = visit(f"{server}/Data")
    upload(page, "mine.csv", BALANCED.read_bytes())
    go_to(page, "Preferences")
    expect(page.locator(".tracecells text")).to_have_count(14)
    go_to(page, "Comparisons")
    expect(page.get_by_text("so the model lets people differ")).to_be_visible()
    expect(page.locator(".chart")).to_have_count(1)
    expect(page.get_by_text("Tukey-adjusted")).to_be_hidden()
    unfold(page, "What the tests find")
    expect(page.get_by_text("Tukey-adjusted over 7 levels of scenario")).to_be_visible()
    page.get_by_role("button", name="Table").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    cells = pd.read_csv(download.value.path())
    assert (len(cells), set(cells["data_origin"])) == (14, {"Observed: mine.csv"})
    choose(page, "Wilcoxon tests")
    expect(page.get_by_text("of 21 pairs of “scenario”")).to_be_visible()


def test_the_details_stay_unfolded_through_a_change_and_a_reload(visit, server):
    page = visit(f"{server}/Comparisons", viewport={"width": 1366, "height": 1800})
    unfold(page, "More charts, checks and tables")
    choose(page, "Does it fit?")
    pick_more(page, "Model", "From the design")
    page.reload()
    expect(page.get_by_text("How often each answer was given")).to_be_visible()
    unfold(page, "More charts, checks and tables")
    assert "detail" not in page.url


def test_a_deep_link_as_the_first_request_shows_its_view(visit):
    with dashboard(BALANCED) as address:
        page = visit(f"{address}/Preferences?measure=mean")
        expect(page.get_by_text("Mean rating, from 1 to 6, by")).to_be_visible()
        expect(page.get_by_test_id("stSidebar")).to_contain_text("the study “Balanced”")


def test_clicking_a_cell_selects_it_and_the_choice_survives_a_visit_elsewhere(show):
    page = show("Preferences")
    settle(page)
    click_point(page, 9)
    chosen = page.get_by_role("strong").get_by_text("black · condition 3 · NDKL Fair 1")
    expect(chosen).to_be_visible()
    go_to(page, "Playground")
    go_to(page, "Preferences")
    expect(chosen).to_be_visible()


def test_a_large_upload_never_touches_the_disk(visit, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import tempfile\n"
        "tempfile.SpooledTemporaryFile.rollover = lambda self: "
        f"open({str(tmp_path / 'spilled')!r}, 'w')"
    )
    search_path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    with dashboard(environment={"PYTHONPATH": search_path}) as address:
        content = study(people=50_000).to_csv(index=False).encode()
        assert len(content) > 2**20
        upload(visit(f"{address}/Data"), "large.csv", content)
    assert not (tmp_path / "spilled").exists()


def test_a_control_that_was_never_on_screen_keeps_its_value(show):
    page = show("Preferences")
    cut = page.get_by_role("combobox", name="Count ratings from")
    choose(page, "All answers")
    expect(cut).to_have_value("4")
    choose(page, "Heatmap")
    expect(page.get_by_text("Share rated fair (4 or more of 6), by")).to_be_visible()
    assert "cut=" not in page.url


def test_a_control_in_a_closed_menu_follows_a_reset(show):
    page = show("Preferences?view=difference&rows=grades&cut=5")
    rows = page.get_by_role("combobox", name="Rows")
    page.get_by_role("button", name="Layout").click()
    expect(rows).to_have_value("grades")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Difference in").click()
    page.get_by_role("option", name="split").click()
    expect(page.get_by_text("4 v 4 minus 6 v 2, by")).to_be_visible()
    choose(page, "Heatmap")
    page.get_by_role("button", name="Layout").click()
    expect(rows).to_have_value("condition")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Measure").click()
    expect(page.get_by_role("combobox", name="Count ratings from")).to_have_value("5")
