"""A visitor's own ranking and quiz results, in the browser."""

import pandas as pd
from playwright.sync_api import expect

from tests.made_up import ROOT
from tests.system.steps import choose, pick, saved, settle, unfold


def give(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def test_a_fairer_ranking_keeps_the_files_other_columns_and_a_reload_keeps_the_file(visit, server):
    rows = [f"N{n},{'ABC'[n * 3 // 90]},{100 - n},office {n}" for n in range(90)]
    page = visit(f"{server}/Playground?source=file&tab=fairer&metric=four_fifths")
    give(page, "hr.csv", "\n".join(["Name,Team,Score,Office", *rows]).encode())
    expect(page.get_by_text("90 candidates in 3 groups")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("90 candidates in 3 groups")).to_be_visible()
    settle(page)
    choose(page, "Make it fairer")
    pick(page, "Metric", "Top-10")
    expect(page.get_by_text("out of reach: the fairest ranking has 0.750")).to_be_visible()
    pick(page, "Metric", "ARP")
    new = pd.read_csv(saved(page, page.get_by_role("button", name="Download the new ranking")))
    assert list(new["Office"]) == [f"office {name[1:]}" for name in new["Name"]]
    assert list(new["new_rank"]) == list(range(1, 91))
    assert not new["Score"].is_monotonic_decreasing


def test_the_order_is_asked_for_and_outlasts_a_reload(visit, server):
    path = ROOT / "tests" / "cases" / "shortlists" / "three-models.csv"
    page = visit(f"{server}/Playground?source=file&tab=shortlist")
    give(page, path.name, path.read_bytes())
    expect(page.get_by_text("which order is the ranking?")).to_be_visible()
    settle(page)
    expect(page.get_by_text("four-fifths")).to_have_count(0)
    pick(page, "Order", "score_current, highest first")
    page.reload()
    expect(page.get_by_text("fails the four-fifths rule, at 0.39").first).to_be_visible()
    settle(page)
    listed = pd.read_csv(saved(page, page.get_by_role("button", name="CSV").first))
    assert listed["score"].is_monotonic_decreasing
    assert set(listed["data_origin"]) == {
        "Observed: three-models.csv, ordered by “score_current”, highest first, with a shortlist "
        "of 200"
    }


def test_the_results_named_are_those_shown_as_files_are_added_and_after_a_reload(
    visit, show, server
):
    files = {}
    for scenario in ("crime", "cancer"):
        page = show(f"Quiz?seed=7&scenario={scenario}&answers={'AB' * 10}")
        button = page.get_by_role("button", name="Download your answers")
        files[scenario] = saved(page, button).read_bytes()
    page = visit(f"{server}/Notions?view=results")
    source = page.locator(".chart figcaption span").first

    def is_named_rightly(count):
        expect(page.get_by_text(f"{count} loaded").first).to_be_visible()
        settle(page)
        expect(page.get_by_role("combobox", name="Results")).to_have_value(source.inner_text())

    give(page, "b.csv", files["crime"])
    is_named_rightly("1 file")
    pick(page, "Results", "crime")
    unfold(page, "Load results")
    give(page, "a.csv", files["cancer"])
    is_named_rightly("2 files")
    page.reload()
    is_named_rightly("2 files")
