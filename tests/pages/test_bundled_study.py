"""A third bundled study needs only to be registered, and then works on every page."""

from urllib.parse import parse_qs

import pytest

from fairdash import Study, read_ratings
from fairdash.findings import bundled
from fairdash.findings.finding import Finding, Published
from fairdash.report.study_page import study_report
from fairdash.studies.two_papers.rankings.charts import findings as published_charts
from tests.made_up import survey
from tests.pages.steps import (
    browser_with,
    charts,
    open_page,
    origins,
    press,
    run,
    text,
    working_copy,
)

NAME = "A third paper"
TITLE = "People trust machines"


def register(monkeypatch, key, study):
    monkeypatch.setattr(bundled, "_studies", dict(bundled._studies))
    bundled.register(bundled.BundledStudy(key=key, name=NAME, load=lambda: study))


@pytest.fixture
def printed(monkeypatch):
    """A paper whose findings are charts of its printed numbers, and that has no ratings."""
    findings = [
        Finding(Published(published_charts.race), "Race matters", key="race"),
        Finding(Published(published_charts.grades, strength="Weak"), "Grades matter", key="grades"),
    ]
    register(monkeypatch, "printed", Study(title=TITLE, findings=findings, is_draft=False))


@pytest.fixture(scope="module")
def study_with_ratings():
    return Study(read_ratings(survey()), title=TITLE, is_draft=False)


@pytest.fixture
def rated(monkeypatch, study_with_ratings):
    register(monkeypatch, "rated", study_with_ratings)
    return study_with_ratings


def switched_to_it():
    app = open_page("Findings")
    (switch,) = app.sidebar.get("menu_button")
    assert NAME in switch.options
    return run(switch.click(NAME))


def claims(app):
    headers = [header.value.replace(":red[]", "").replace("\\", "") for header in app.main.header]
    return [header.partition(". ")[2] for header in headers if header[0].isdigit()]


def stops_of_the_talk(app, count):
    """The text of each stop."""
    stops = [text(open_page("Present", app, stop=str(stop))) for stop in range(1, count + 1)]
    assert f"{count}/{count}" in stops[-1]
    return stops


def test_a_paper_without_ratings_has_a_first_page_and_a_talk(printed):
    app = switched_to_it()
    assert app.title[0].value == TITLE
    assert claims(app) == ["Race matters", "Grades matter"]
    assert origins(app) == ["Published", "Published"]
    assert not app.error and not app.button
    assert "What the 2024 study's participants saw" not in text(app)
    stops = stops_of_the_talk(app, 4)
    assert stops[0].startswith(TITLE) and stops[1].startswith("Race matters")
    assert "Grades matter. Weak evidence." in stops[-1]


def test_a_paper_without_ratings_has_a_report(printed):
    report = study_report(bundled.bundled_studies()["printed"].study)
    assert TITLE in report and "Grades matter" in report


@pytest.mark.parametrize("page", ["Preferences", "Comparisons"])
def test_a_paper_without_ratings_says_that_there_are_none_to_explore(printed, page):
    app = open_page(page, data="printed")
    assert "This study comes without ratings" in text(app)
    assert [link.proto.label for link in app.main.get("page_link")] == ["See its findings"]
    assert not (charts(app) or app.error or app.button)


def test_a_paper_with_ratings_works_on_every_page_of_a_study(rated):
    app = switched_to_it()
    assert app.title[0].value == TITLE
    assert claims(app) == [finding.claim for finding in rated.findings]
    assert not app.error and not app.button
    for link in app.main.get("page_link")[1:]:  # The first leads to the Data page.
        settings = parse_qs(link.proto.query_string)
        assert settings["data"] == ["rated"]
        assert charts(open_page(link.proto.page, **settings))
    for page in ("Preferences", "Comparisons"):
        assert set(origins(open_page(page, app))) == {"Observed"}
        assert not app.error
    stops = stops_of_the_talk(app, len(rated.findings) + 2)
    assert stops[0].startswith(TITLE) and "60 participants" in stops[0]
    assert "180 ratings" in stops[-1]


def test_its_views_go_into_notes_of_its_own(rated):
    app = press(open_page("Preferences", data="sample"), "Add to findings")
    press(open_page("Preferences", app, data="rated", view="distribution"), "Add to findings")
    assert "Added. See your notes" in [link.proto.label for link in app.main.get("page_link")]
    second_tab = browser_with(app)
    press(open_page("Comparisons", second_tab, data="rated"), "Add to findings")

    assert len(claims(open_page("Findings", app, data="rated"))) == len(rated.findings)
    assert len(claims(open_page("Findings", app, data="notes"))) == 1
    notes = open_page("Findings", app, data="notes-rated")
    assert notes.title[0].value == f"Notes on “{NAME}”"
    assert len(claims(notes)) == 2 and set(origins(notes)) == {"Observed"}
    assert working_copy(notes).is_saved
