"""Saved pictures, opened again as a visitor would."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.made_up import study
from tests.system.steps import saved, upload

# Text that leaves the picture, or that runs into other text.
FAULTS = """() => {
  const all = (what) => [...document.querySelectorAll(what)]
    .map((one) => [one.textContent, one.getBoundingClientRect()]);
  const [[, whole]] = all(":root"), marks = all(".legendpoints");
  const texts = all(".legend text, .colorbar text, svg > text, .ytick text, .xtick text");
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const leaves = (box) => box.left < 0 || box.right > whole.right || box.bottom > whole.bottom;
  const hits = (box) => [...texts, ...marks].some(([, other]) => other !== box && meet(box, other));
  return texts.filter(([, box]) => leaves(box) || hits(box)).map(([text]) => text);
}"""


def save(page, kind):
    return saved(page, page.get_by_role("button", name=f"Save as {kind}").first)


def reopened(visit, page, folder):
    path = folder / "picture.svg"
    path.write_bytes(save(page, "SVG").read_bytes())
    return visit(path.as_uri())


@pytest.mark.parametrize(
    ("view", "legend"),
    [("", "Fair by ARP"), ("Preferences?view=distribution", "6 Completely fair")],
)
def test_legends_are_whole_at_every_size(show, visit, tmp_path, view, legend):
    page = show(view)
    page.get_by_role("button", name="Saved picture's size").first.click()
    for size, width in {"a page": 800, "a paper's column": 440, "a slide": 1200}.items():
        page.get_by_label("As wide as").first.select_option(label=size)
        picture = reopened(visit, page, tmp_path)
        expect(picture.locator(".legend")).to_contain_text(legend)
        assert picture.evaluate(FAULTS) == []
        assert picture.evaluate("document.documentElement.getAttribute('width')") == str(width)


def test_a_heatmap_for_a_paper_has_its_key_n_and_filter_and_no_headline(show, visit, tmp_path):
    page = show("Preferences?only.split=6 v 2&cut=5", scheme="dark")
    headline = page.locator(".chart h3 span").first.inner_text()[:30]
    expect(reopened(visit, page, tmp_path).locator(":root")).to_contain_text(headline)
    page.get_by_role("button", name="Saved picture's size").first.click()
    page.get_by_label("With the headline").first.uncheck()
    picture = reopened(visit, page, tmp_path)
    expect(picture.locator(".colorbar text")).to_have_text(["0%", "50%", "100%"])
    for part in (
        "n = 40 people a cell",
        "Filter: split “6 v 2”",
        "Share rated 5 or higher",
        "Counted from: 5",
    ):
        expect(picture.locator(":root")).to_contain_text(part)
    expect(picture.locator(":root")).not_to_contain_text(headline)
    assert picture.evaluate(FAULTS) == []
    png = Image.open(save(page, "PNG")).convert("RGB")
    assert (png.width, png.getpixel((0, 0))) == (2400, (255, 255, 255))


def test_a_missing_library_is_said_once_and_the_table_still_opens(visit, server):
    asked = []

    def refuse(page):
        page.route("**/plotly.min.js*", lambda route: (asked.append(route), route.abort()))

    page = visit(f"{server}/Plan", refuse)
    expect(page.get_by_role("alert")).to_contain_text("plotly.js did not load")
    page.get_by_role("button", name="Table").click()
    expect(page.get_by_role("table").first).to_be_visible()
    assert len(asked) == 1


def test_long_headings_are_whole_on_the_screen_and_in_a_picture(visit, server, tmp_path):
    frame = study(effects=range(10)).assign(item=lambda f: f["item"] + " Neighbourhood Safety")
    page = visit(f"{server}/Data")
    upload(page, "long.csv", frame.to_csv(index=False).encode())
    page.goto(f"{server}/Preferences?data=upload&columns=item&rows=(none)")
    expect(page.locator(".tracecells text")).to_have_count(10)
    top = page.locator(".chart .frame").first.bounding_box()["y"]
    assert 0 <= page.locator(".xtick").first.bounding_box()["y"] - top < 30
    picture = reopened(visit, page, tmp_path)
    expect(picture.locator(".colorbar text")).to_have_count(3)
    assert picture.evaluate(FAULTS) == []
