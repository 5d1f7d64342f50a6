"""The playground shows no verdict on a file until its order is known, and then names it."""

import pytest

from tests.made_up import ROOT
from tests.pages.steps import charts, open_page, run, small_tables, text

THREE_MODELS = (ROOT / "tests" / "cases" / "shortlists" / "three-models.csv").read_bytes()
NAMED = "three-models.csv, ordered by “score_current”, highest first, with a shortlist of 200"


def uploaded():
    app = open_page("Playground", source="file", tab="shortlist")
    app.file_uploader[0].set_value(("three-models.csv", THREE_MODELS, "text/csv"))
    return run(app)


def test_no_verdict_until_the_order_is_chosen():
    app = uploaded()
    assert "which order is the ranking?" in text(app)
    assert not (app.metric or charts(app) or app.dataframe)
    next(box for box in app.selectbox if box.label == "Order").select(
        "score_current, highest first"
    )
    assert "The top 200 fails the four-fifths rule, at 0.39" in text(run(app))


@pytest.mark.parametrize("tab", ["why", "shortlist", "fairer"])
def test_every_chart_names_the_file_the_order_and_the_shortlist(tab):
    app = open_page("Playground", uploaded(), source="file", tab=tab, score_in="4")
    assert {chart["source"] for chart in charts(app)} == {f"Observed: {NAMED}"}


def test_a_link_can_ask_for_the_order_of_the_rows():
    app = open_page("Playground", uploaded(), source="file", tab="shortlist", sort="given")
    assert "at 0.95" in text(app)
    assert "ordered as the rows are" in charts(app)[0]["source"]


def test_coarse_scores_do_not_leave_the_shortlist_to_the_order_of_the_rows():
    rows = "".join(f"c{at},{at * 3 % 5},{'xy'[at // 50]}\n" for at in range(100))
    app = open_page("Playground", source="file", tab="shortlist")
    app.file_uploader[0].set_value(("a.csv", f"name,score,group\n{rows}".encode(), "text/csv"))
    assert "The top 20 passes the four-fifths rule, at 1.00" in text(run(app))
    app = open_page("Playground", app, source="file", tab="shortlist", top="10")
    assert "Places 1 to 20 are tied" in text(app)


def short_list(**settings):
    """Eight people in two groups, as in the study of scholarships."""
    rows = "".join(f"P{place},{100 - place},{'ab'[place > 3]}\n" for place in range(8))
    app = open_page("Playground", source="file")
    app.file_uploader[0].set_value([("list.csv", f"name,score,group\n{rows}".encode(), "text/csv")])
    return open_page("Playground", run(app), source="file", tab="fairer", **settings)


def test_no_estimate_from_scholarships_is_shown_for_an_uploaded_list():
    app = short_list()
    assert "call" not in text(app).replace("calls", "")
    assert not any("estimate" in cell for table in small_tables(app) for cell in table.iloc[:, 0])


def test_a_bound_that_is_out_of_reach_gets_the_fairest_ranking_found():
    app = short_list(metric="ndkl", bound="0")
    assert "The ranking on offer has the fairest" in text(app)
    assert "Download the new ranking" in [each.proto.label for each in app.get("download_button")]
