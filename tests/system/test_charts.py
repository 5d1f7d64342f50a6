"""The element that draws every chart, and changes it in place."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.system.steps import choose, click_point, pick, saved, settle

DRAWN = """(chart) => [...chart.querySelectorAll(".main-svg text, .trace path, .shapelayer path")]
  .map((mark) => [mark.textContent, ...Object.values(mark.getBoundingClientRect().toJSON())
  .slice(0, 4).map(Math.round)].join(" ")).sort()"""


def marks(page):
    settle(page)
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    page.mouse.move(0, 0)
    expect(page.locator(".hovertext")).to_have_count(0)
    return page.locator(".chart").first.evaluate(DRAWN)


@pytest.mark.parametrize(
    ("view", "control", "options"),
    [
        ("Comparisons", "Condition", ["7 (", "2 ("]),
        ("Comparisons?view=wilcoxon", "Compare", ["condition", "grades"]),
        ("Preferences?view=distribution", "Bars", ["condition", "grades"]),
        ("Preferences?view=difference", "Difference in", ["grades", "scenario"]),
        ("Playground", "Start from", ["Fairness for Free", "ARP Fair 1"]),
    ],
)
def test_a_changed_chart_is_the_chart_that_its_link_draws(show, view, control, options):
    page = show(view)
    first = marks(page)
    for option in options:
        pick(page, control, option)
    assert first != marks(page) == marks(show(page.url))


def test_a_heatmap_is_changed_in_place_into_the_one_that_its_link_draws(show):
    page = show("Preferences")
    first, plot = marks(page), page.locator(".chart .plot").first.element_handle()
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("button", name="6 v 2").click()
    expect(page.get_by_text("Showing only split")).to_be_visible()
    page.keyboard.press("Escape")
    settle(page)
    choose(page, "Difference")
    assert plot.evaluate("(plot) => plot.isConnected")
    assert first != marks(page) == marks(show(page.url))


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
@pytest.mark.parametrize(
    "view",
    [
        "Preferences",
        "Preferences?rows=scenario&columns=condition",
        "Preferences?view=distribution",
        "Comparisons?detail=pairs",
        "Notions",
    ],
)
def test_no_label_of_an_axis_is_cut_off(show, view, size):
    page = show(view, size)
    settle(page)
    expect(page.locator(".chart .loading")).to_have_count(0)
    inside = page.locator(".chart :is(.xtick, .ytick) text").evaluate_all(
        """(labels) => labels.filter((label) => label.checkVisibility()).map((label) => {
          const [own, all] = [label, label.closest("svg")].map((e) => e.getBoundingClientRect());
          const fits = own.left >= all.left && own.top >= all.top && own.bottom <= all.bottom;
          return [label.textContent, fits];
        })"""
    )
    assert inside and [words for words, fits in inside if not fits] == []


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_each_label_of_a_heatmap_lies_on_its_own_cell(show, size):
    page = show("Preferences", size)
    labels = page.locator(".tracecells text")
    expect(labels).to_have_count(168)
    settle(page)
    click_point(page, 41)
    expect(
        page.get_by_role("strong").get_by_text("black · condition 11 · Fairness")
    ).to_be_attached()
    settle(page)
    # Both at once, as a phone is still scrolling to the cell's panel.
    label, cell = labels.nth(41).evaluate(
        "(label) => [label, document.querySelector('.shapelayer path')]"
        ".map((one) => one.getBoundingClientRect().toJSON())"
    )
    for start, length in (("x", "width"), ("y", "height")):
        assert 0 <= label[start] - cell[start] <= cell[length] - label[length]


def test_a_heatmaps_labels_shrink_to_fit_a_phone(show):
    page = show("Preferences", (390, 844))
    labels = page.locator(".tracecells text")
    expect(labels).to_have_count(168)
    first_row = [labels.nth(column).bounding_box() for column in range(7)]
    for label, next_label in pairwise(sorted(first_row, key=lambda box: box["x"])):
        assert label["x"] + label["width"] < next_label["x"]


def test_a_saved_heatmap_has_its_labels(show):
    page = show("Preferences")
    expect(page.locator(".tracecells text")).to_have_count(168)
    svg = ElementTree.parse(saved(page, page.get_by_role("button", name="Save as SVG").first))
    assert "".join(svg.getroot().itertext()).count("≈") == 108 + 1  # and one in the subtitle


def test_charts_outlast_many_quick_changes(show):
    page = show("Preferences")
    before = marks(page)
    for _ in range(6):
        page.get_by_text("Printed cells only").click()
    choose(page, "Difference")
    choose(page, "Heatmap")
    assert marks(page) == before


def test_charts_below_the_screen_are_drawn_without_scrolling(show):
    expect(show("Notions").locator(".chart .js-plotly-plot")).to_have_count(7)


def test_a_chart_follows_the_theme_and_the_window(show):
    page = show("Plan")
    tick = page.locator(".chart .xtick text").first
    expect(tick).to_have_css("fill", "rgb(13, 20, 28)")
    page.emulate_media(color_scheme="dark")
    expect(tick).not_to_have_css("fill", "rgb(13, 20, 28)")
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.querySelector('.chart .main-svg').clientWidth < 390")
