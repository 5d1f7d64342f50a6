from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from fairdash.cli import main
from tests.made_up import BALANCED
from tests.system.steps import choose, saved, settle


def test_a_link_shows_the_same_view_to_a_new_visitor(visit, show):
    page = show("Comparisons")
    choose(page, "Wilcoxon tests")
    choose(page, "One pair")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name="6 v 2").click()
    expect(page.get_by_text("Showing only split")).to_be_visible()
    settle(page)
    sentence = page.get_by_test_id("stMain").locator("li").first.text_content()
    assert "n = 160 pairs" in " ".join(sentence.split())
    expect(visit(page.url).get_by_test_id("stMain").locator("li").first).to_have_text(sentence)


def test_a_chart_saves_with_its_title_and_source(show):
    page = show("")
    settle(page)
    expect(page.locator(".chart .point").first).to_be_visible()
    svg = ElementTree.parse(saved(page, page.get_by_role("button", name="Save as SVG").first))
    words = "".join(svg.getroot().itertext())
    assert all(
        part in words for part in ("The further from", "Fair by ARP", "Published: Alkhathlan")
    )
    picture = Image.open(saved(page, page.get_by_role("button", name="Save as PNG").first))
    assert len(set(picture.getcolors(10**6))) > 100


def test_the_report_works_offline_and_prints(visit, tmp_path):
    assert main(["report", str(BALANCED), "--alpha=0.1", f"--output={tmp_path}/report.html"]) == 0
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(page.locator(".js-plotly-plot")).to_have_count(9)
    assert Image.open(saved(page, page.get_by_role("button", name="PNG").first)).width > 1000
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="PNG")).to_have_count(0)
    assert page.pdf().startswith(b"%PDF")


def test_the_button_gives_the_report(show):
    page = show("")
    report = saved(page, page.get_by_role("button", name="A report to share"))
    assert "How sure? Strong evidence" in report.read_text()


def test_arrow_keys_and_a_clicker_move_the_presentation(show):
    page = show("Present")
    settle(page)
    page.wait_for_function("document.onkeydown !== null")
    for key in ("ArrowRight", "PageDown", "PageDown"):
        page.keyboard.press(key)
    expect(page.get_by_text("4/11")).to_be_visible()
    settle(page)
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("3/11")).to_be_visible()
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") > 19


def test_the_arrow_keys_still_move_on_after_a_click_on_an_option(show):
    page = show("Present?stop=7")
    choose(page, "white")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("8/11")).to_be_visible()


def test_escape_leaves_the_presentation(show):
    page = show("Present?stop=2")
    page.wait_for_function("document.onkeydown !== null")
    page.keyboard.press("Escape")
    expect(page).to_have_title("Findings · fairdash")
