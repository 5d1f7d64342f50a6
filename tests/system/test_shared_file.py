"""The file to share, opened from the disk with no network. `visit` fails on any outside request."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect

from fairdash import Study, read_ratings
from fairdash.analyses.shares.distribution import Distribution
from fairdash.findings.bundled import default_study
from fairdash.findings.finding import Finding
from fairdash.report.study_page import study_report
from tests.made_up import study as made_up
from tests.made_up import survey
from tests.system.server import dashboard, missing
from tests.system.steps import settle
from tests.system.test_accessibility import serious_faults
from tests.system.test_markup import MARKUP, MORE, expect_text_only

ROWS = survey().replace({"item": {"a": MARKUP, "b": MORE, "c": "plain & simple?"}})
TOPICS = [f"Topic {number:02}" for number in range(40)]
PHONE = {"width": 390, "height": 800}
FITS = "(page) => page.scrollHeight <= page.clientHeight + 1"


@pytest.fixture(scope="module")
def tall_study():
    """Its last finding has a bar for each of forty topics."""
    rows = made_up(people=40, effects=np.linspace(-2, 2, 10), repeats=1)
    rows["item"] = np.take(TOPICS, rows.index % 10 + 10 * (rows["participant"] % 4))
    ratings = read_ratings(rows, design=["item"])
    return Study(ratings, title="Forty topics", findings=[Finding(Distribution(bars="item"))])


@pytest.fixture(scope="module")
def files(tmp_path_factory, tall_study):
    """Gives the address of a study's file, which is made when it is first asked for."""
    folder = tmp_path_factory.mktemp("shared")
    studies = {
        "own": lambda: Study(read_ratings(ROWS), title="Loans", people="adults in Ohio"),
        "papers": lambda: default_study().study,
        "tall": lambda: tall_study,
    }

    def address_of(name):
        file = folder / f"{name}.html"
        if not file.exists():
            file.write_text(study_report(studies[name]()), encoding="utf-8")
        return file.as_uri()

    return address_of


def open_page(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.locator(f"[data-page={name.lower()}] h1").first).to_be_visible()


def cells(page):
    return page.locator("section:visible figure.main .tracecells text")


def counted(rows, factors):
    shares = (rows["rating"] >= 4).groupby([rows[name] for name in factors]).mean()
    return sorted(f"{share + 1e-9:.0%}" for share in shares)


def expect_cells(page, labels):
    expect(cells(page)).to_have_count(len(labels))
    assert sorted(cells(page).all_text_contents()) == labels


def test_each_menu_shows_its_view_at_an_address_that_a_reload_and_back_keep(visit, files):
    page = visit(files("own"), offline=True)
    open_page(page, "Preferences")
    expect_cells(page, counted(ROWS, ["item", "condition"]))
    addresses = [page.url]

    page.get_by_label("Filter").select_option("condition: human")
    humans = ROWS[ROWS["condition"] == "human"]
    expect_cells(page, counted(humans, ["item"]))
    addresses.append(page.url)

    page.get_by_label("Cells show").select_option("Mean")
    means = sorted(f"{mean + 1e-9:.1f}" for mean in humans.groupby("item")["rating"].mean())
    expect_cells(page, means)
    assert len({*addresses, page.url}) == 3
    page.reload()
    expect_cells(page, means)
    expect(page.get_by_label("Filter")).to_have_value("condition: human")

    page.go_back()
    expect(page.get_by_label("Cells show")).to_have_value("Share")
    expect_cells(page, counted(humans, ["item"]))
    page.go_back()
    expect_cells(page, counted(ROWS, ["item", "condition"]))
    page.get_by_label("Layout").select_option(label="condition across")
    expect_cells(page, counted(ROWS, ["condition"]))


def test_every_view_opens_at_its_own_address(visit, files):
    page = visit(files("own"), offline=True)
    views = page.evaluate("views.map(({ address, choices }) => ({ address, choices }))")
    assert len({view["address"] for view in views}) == len(views) > 20
    tests = {tuple(view["choices"].values())[1:] for view in views if "Test" in view["choices"]}
    for factor in ("item", "condition"):
        assert {("Group letters", factor), ("Wilcoxon tests", factor)} <= tests
    for view in views:
        chosen = page.evaluate("(to) => (go(to), shown.view.choices)", view["address"])
        assert chosen == view["choices"]
    page.goto(f"{files('own')}#preferences?measure=nothing")
    expect(page.get_by_role("status").first).to_contain_text("does not have the view")


def test_a_cell_is_chosen_by_mouse_and_by_keyboard_and_is_part_of_the_address(visit, files):
    page = visit(f"{files('own')}#preferences", offline=True)
    card = page.locator(".chosen .words")
    expect(cells(page)).to_have_count(6)
    box = cells(page).nth(4).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile("cell="))
    words = card.inner_text()
    is_named = ROWS["item"].map(words.__contains__) & ROWS["condition"].map(words.__contains__)
    assert is_named.sum() == 30 and f"{(ROWS[is_named]['rating'] >= 4).mean():.1%}" in words
    page.reload()
    expect(card).to_have_text(words, use_inner_text=True)
    page.get_by_role("application").press("ArrowUp")
    page.get_by_role("application").press("ArrowLeft")
    page.get_by_role("application").press("Enter")
    expect(card).not_to_have_text(words, use_inner_text=True)
    page.go_back()
    expect(card).to_have_text(words, use_inner_text=True)


def test_a_finding_leads_to_its_test_and_back_returns_to_the_same_place(visit, files):
    page = visit(files("own"), offline=True, viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    link = page.get_by_role("link", name="Explore this").nth(1)
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    expect(page.get_by_label("Compare")).to_have_value("condition")
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == place > 0


def test_names_stay_text_and_axe_finds_no_serious_fault_on_any_page(visit, files):
    page = visit(files("own"), offline=True)
    page.get_by_text("Details", exact=True).first.click()
    for address in ("findings", "preferences", "comparisons", "present?stop=2"):
        page.goto(f"{files('own')}#{address}")
        expect(page.locator(".js-plotly-plot:visible").first).to_be_visible()
        expect_text_only(page, "main")
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert not serious_faults(page), (address, scheme)


@pytest.mark.parametrize("name", ["own", "papers", "tall"])
def test_the_pdf_starts_with_a_page_of_summary_and_splits_no_chart(visit, files, name, tmp_path):
    if not shutil.which("pdftotext"):
        missing("pdftotext is not installed")
    page = visit(files(name), offline=True)
    claims = page.locator(".first-page li a").all_inner_texts()
    page.pdf(path=tmp_path / "study.pdf", format="A4")
    command = ["pdftotext", "-raw", tmp_path / "study.pdf", "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    first, *others = ("".join(sheet.split()) for sheet in text.split("\f"))
    assert all("".join(claim.split()[:4]) in first for claim in claims)
    assert "Howsure?" not in first and others[0].startswith("1.")
    # A chart lies between its subtitle and its source line, so those must share a page.
    figures = page.locator("[data-page=findings] figure:visible").all()
    assert figures
    for figure in figures:
        ends = [figure.locator(part).inner_text() for part in ("> p", "figcaption > span >> nth=0")]
        above, below = ("".join(end.split())[:40] for end in ends)
        assert any(below in sheet.partition(above)[2] for sheet in others), ends


@pytest.mark.parametrize("name", ["papers", "tall"])
def test_every_slide_of_the_files_talk_fits_the_screen(visit, files, name):
    page = visit(files(name), offline=True)
    open_page(page, "Present")
    addresses, rows = set(), []
    for _ in range(page.locator(".slide").count()):
        slide = page.locator(".slide:visible")
        box = slide.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 768.5, page.url
        assert box["width"] >= 0.85 * 1100, page.url  # It has not been shrunk much to fit.
        rows += slide.locator(".ytick text").all_text_contents()
        addresses.add(page.url)
        page.keyboard.press("PageDown")
    assert len(addresses) == page.locator(".slide").count()
    assert name != "tall" or sorted(rows) == TOPICS
    page.reload()
    expect(page.get_by_role("heading", name="What to take away")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("[data-page=findings]")).to_be_visible()


def go_through_the_talk(page):
    """Checks that each slide of the dashboard's talk fits, and returns its charts' rows."""
    rows = []
    while True:
        settle(page)
        page.wait_for_function(FITS, arg=page.get_by_test_id("stMain").element_handle())
        text_size = page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")
        assert text_size >= 16, page.url  # It has not been shrunk much to fit.
        rows += page.locator(".chart .ytick text").all_text_contents()
        if page.get_by_role("button", name="Next stop").is_disabled():
            return rows
        address = page.url
        page.keyboard.press("PageDown")
        expect(page).not_to_have_url(address)


def test_every_slide_of_the_papers_talk_fits_the_screen(show):
    page = show("Present")
    go_through_the_talk(page)
    expect(page.get_by_text("11/11")).to_be_visible()


def test_a_tall_chart_is_split_over_slides_that_fit(visit, tall_study, tmp_path):
    tall_study.save(tmp_path / "tall.fairdash")
    with dashboard(tmp_path / "tall.fairdash") as server:
        assert sorted(go_through_the_talk(visit(f"{server}/Present"))) == TOPICS


def test_on_a_phone_a_link_lands_on_its_match_ups_and_back_returns(visit, server):
    page = visit(server, viewport=PHONE, has_touch=True)
    settle(page)
    link = page.get_by_role("link", name="See some of these match-ups")
    link.scroll_into_view_if_needed()
    settle(page)
    place = link.bounding_box()["y"]
    link.tap()
    expect(page).to_have_title("Playground · fairdash")
    settle(page)
    tab = page.get_by_role("radio", name="Match-ups")
    expect(tab).to_be_in_viewport()
    readouts = page.locator(".st-key-readouts").bounding_box()  # They stay at the top.
    assert 0 <= tab.bounding_box()["y"] - (readouts["y"] + readouts["height"]) < 50
    page.go_back()
    expect(page).to_have_title("Findings · fairdash")
    settle(page)
    expect(link).to_be_in_viewport()
    assert link.bounding_box()["y"] == pytest.approx(place, abs=5)
