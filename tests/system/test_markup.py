"""Markup in every label and comment stays text. `visit` fails on any outside request."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from fairdash.cli import main
from fairdash.ranking.candidates import Ranking
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import Case, Questionnaire
from fairdash.rooms.store import screen_token
from fairdash.storage.database import configured_url
from fairdash.wording.prose import as_typed
from tests.exports import as_csv
from tests.made_up import study
from tests.rooms import Rooms
from tests.system.steps import accept, add_file, choose, draft, go_to, pick_more, settle, unfold

MARKUP = "![x](//localhost:9/x) <img src=//localhost:9/y> <a href=/z>z</a> _e_ $1$ www.x.org"
MORE = ":red[c] :smile: :material/home: a@example.com -> `k` </script>"


def expect_text_only(page, root='[data-testid="stAppViewContainer"]'):
    found = page.locator(root)
    expect(found).to_contain_text(re.compile(r"!\[x\]"))
    expect(found.locator(".chart .loading")).to_have_count(0)
    markup = (
        "img:not([alt^='A QR']), .katex, svg a, em:text-is('e'), code:text-is('k'), a[href='/z']"
    )
    expect(found.locator(f"{markup}, a[href*='//www.x.org'], a[href^=mailto]")).to_have_count(0)


def marked_up_ratings():
    frame = study(effects=(0, 1, 2), points=3)
    frame["item"] = frame["item"].map({"a": MARKUP, "b": MORE, "c": f"c {MARKUP}"})
    frame["rating"] = [f"{point} - {MARKUP} {'abc'[point - 1]}" for point in frame["rating"]]
    frame = frame.assign(
        comment=[f"{at} {MARKUP}" for at in frame.index], arm=frame["participant"] % 2
    )
    return (
        frame.rename(columns={"item": f"f {MARKUP}", "arm": f"g {MARKUP}"})
        .to_csv(index=False)
        .encode()
    )


def test_in_ratings(visit, server):
    page = visit(f"{server}/Data")
    add_file(page, "![x](y) _e_.csv", marked_up_ratings())
    unfold(page, "Names, scale and exclusions")
    for part in ("Scale", "Leave out", "Factors"):
        choose(page, part)
        expect_text_only(page)
    accept(page)
    views = {
        "Preferences": ["Heatmap", "Difference", "All answers", "Who took part"],
        "Comparisons": ["Group letters", "Wilcoxon tests"],
        "Plan": ["Simulate from the data"],
    }
    for name, options in views.items():
        go_to(page, name)
        for option in options:
            choose(page, option)
            expect_text_only(page)
    go_to(page, "Study")
    for option in ("Scenarios", "Keep and share"):
        choose(page, option)
        expect_text_only(page)
    go_to(page, "Findings")
    expect_text_only(page)
    draft(page)
    unfold(page, "Details")
    expect_text_only(page)
    go_to(page, "Comparisons")
    choose(page, "Group letters")
    pick_more(page, "Model", "My own")
    unfold(page, "More charts, checks and tables")
    for detail in ("Does it fit?", "Proportional odds"):
        choose(page, detail)
        expect_text_only(page)
    choose(page, "Wilcoxon tests")
    choose(page, "One pair")
    unfold(page, "What the tests find")
    assert MORE in page.get_by_test_id("stMain").inner_text()


def test_in_a_report(visit, write, tmp_path):
    file = str(write(marked_up_ratings()))
    flags = [
        "--design",
        "1,4",
        "--alpha",
        "0.1",
    ]  # With --alpha, it reports each analysis.
    assert main(["report", file, *flags, "--output", str(tmp_path / "r.html")]) == 0
    page = visit((tmp_path / "r.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(8)
    expect_text_only(page, "main")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (
            "Playground",
            {"name": [MARKUP, MORE], "score": [1, 2], "group": [MARKUP, MORE], "tab": "why"},
        ),
        ("Quiz", {"seed": 1, "answers": "A", "done": "true", "why1": MARKUP}),
        ("Preferences", {"![x](//localhost:9/x)": 1}),
    ],
)
def test_in_a_link(show, name, settings):
    expect_text_only(show(f"{name}?{urlencode(settings, doseq=True)}"))


def test_in_quiz_results(visit, server):
    page = visit(f"{server}/Notions?view=results")
    content = as_csv([["Explanation", "Probability Tuple"], [MARKUP, "(1, 0, 0, 0)"]])
    page.locator("input[type=file]").set_input_files(
        {"name": "![x](y) _e_.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(page.get_by_text("In their own words")).to_be_visible()
    expect_text_only(page)


@pytest.mark.parametrize("paced", [False, True])
@pytest.mark.parametrize("ranking", [None, Ranking((MARKUP, MORE), (2, 1), (MORE, MARKUP))])
def test_in_a_room(visit, show, server, paced, ranking):
    store, plain = Rooms(configured_url()), as_typed(MARKUP)
    cases = (Case((MARKUP,), plain, ranking),)
    own = Questionnaire(plain, (MARKUP, MORE, "3"), (f"f {MARKUP}",), cases)
    key = store.room_of(Programme(own, comments=True, paced=paced), 1, MARKUP[:80])
    phone = visit(store.link(server, key))
    expect_text_only(phone, "main")
    screen = show(f"Workshop?screen={screen_token(key)}")
    expect_text_only(screen)
    if paced:
        store.ask(key, 0)
        expect(screen.get_by_text("Question 1 of 1")).to_be_visible()
        expect_text_only(screen)
    phone.get_by_role("button", name="Start").click()
    expect(phone.get_by_role("button", name=MORE)).to_be_visible()
    expect_text_only(phone, "main")
    store.all_answer(key, [3], f"{MARKUP} {MORE}")
    store.show_comment(key, 1, 0, True)
    store.set_revealed(key, True)
    expect(screen.locator("blockquote")).to_contain_text(MORE)
    expect_text_only(screen)
    console = visit(f"{server}/Workshop")
    console.get_by_label("A room's secret key", exact=True).fill(key)
    console.get_by_role("button", name="Open the room").click()
    console.get_by_text("Choose comments").click()
    expect(console.get_by_text("(P1, on")).to_be_visible()
    settle(console)
    expect_text_only(console)
