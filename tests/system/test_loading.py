"""What a browser fetches ahead, and what it keeps."""

import gzip
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from fairdash.locations import plotly_script
from tests.system.steps import settle

FETCHED = """(name) => performance.getEntriesByType("resource")
  .filter((one) => one.name.includes(name)).map((one) => one.toJSON())"""


def fetched(page, name):
    return page.evaluate(FETCHED, name)


def open_table(page):
    page.get_by_role("button", name="Table").click()
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()


def test_plotly_is_asked_for_before_the_page_runs_and_kept_over_a_reload(visit, server):
    page = visit(f"{server}/Plan")
    expect(page.locator(".chart .xtick").first).to_be_visible()
    (first,) = fetched(page, "plotly.min.js")
    assert first["startTime"] < fetched(page, "_stcore/health")[0]["startTime"]
    assert 0 < first["transferSize"] < first["decodedBodySize"] / 2
    page.reload()
    expect(page.locator(".chart .xtick").first).to_be_visible()
    assert [again["transferSize"] for again in fetched(page, "plotly.min.js")] == [0]


@pytest.mark.parametrize(("accepted", "decode"), [("gzip", gzip.decompress), ("identity", bytes)])
def test_the_script_that_is_announced_is_plotlys_own(server, accepted, decode):
    with urlopen(f"{server}/") as page:
        path = page.headers["Link"].removeprefix("<./").split(">")[0]
    with urlopen(Request(f"{server}/{path}", headers={"Accept-Encoding": accepted})) as answer:
        hint, script = decode(answer.read()).split(b"\n", 1)
    assert hint.startswith(b"//") and script == plotly_script().read_bytes()


def test_a_phone_in_a_room_is_not_sent_plotly(server):
    with urlopen(f"{server}/Join") as page:
        assert "Link" not in page.headers


def test_the_first_table_waits_for_no_download(visit, server):
    page = visit(f"{server}/Plan")
    # Once to have it in the cache, and once to import it.
    page.wait_for_function(f"({FETCHED})('js/DataFrame.').length === 2")
    settle(page)
    page.evaluate("performance.clearResourceTimings()")
    open_table(page)
    assert [one["name"] for one in fetched(page, "/static/") if one["transferSize"]] == []


def test_a_control_that_could_not_be_fetched_ahead_still_comes_when_it_is_needed(visit, server):
    def drop_once(page):
        page.route("**/js/DataFrame.*", lambda route: route.abort(), times=1)

    page = visit("about:blank", drop_once)
    with page.expect_event("requestfailed", lambda request: "DataFrame" in request.url):
        page.goto(f"{server}/Plan")
    settle(page)
    open_table(page)
