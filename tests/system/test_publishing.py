"""From an export to a link that funders can read, in a browser."""

import pytest
from playwright.sync_api import expect

from fairdash import read_study
from fairdash.locations import EXAMPLE_EXPORT
from fairdash.storage import schema
from fairdash.storage.studies import StudyStore
from fairdash.ui.session.study_parts import study_from
from tests.system.server import dashboard, free_port, reachable_dashboard
from tests.system.steps import choose, click_point, copied, draft, go_to, saved, settle, upload

MARKUP = "**Ours** ![x](http://far.invalid/a.png) <img src=http://far.invalid/b.png> [site](https://far.invalid)"


def write(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Tab")
    settle(page)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()
    settle(page)


def heading(page):
    return page.get_by_role("heading", level=1)


def test_the_whole_path_with_a_reload_a_restart_and_a_new_day(visit, tmp_path):
    settings = {"FAIRDASH_DATABASE_URL": f"sqlite:///{tmp_path}/rooms.db"}
    with reachable_dashboard(settings, port=(port := free_port())) as server:
        page = visit(f"{server}/Data")
        settle(page)
        upload(page, "export.csv", EXAMPLE_EXPORT.read_bytes())
        go_to(page, "Study")
        write(page, "Title", "For our funders")
        write(page, "Summary", MARKUP)
        choose(page, "Scenarios")
        write(page, "Work sample", "They did *a task*.")
        draft(page)
        page.get_by_role("button", name="Rewrite").first.click()
        write(page, "The claim", "We asked 120")
        page.reload()
        expect(page.get_by_role("heading", name="1. We asked 120")).to_be_visible()
        go_to(page, "Study")
        choose(page, "Keep and share")
        file = read_study(saved(page, page.get_by_role("button", name="The study as one file")))
        assert (file.title, file.findings[0].claim) == ("For our funders", "We asked 120")
        assert [finding.term for finding in file.findings[:2]] == [("scenario",), ("condition",)]
        press(page, "Keep on this server")
        press(page, "Share a live link")
        link, context = copied(page, "The link for readers"), page.context
        choose(page, "Title and summary")
        write(page, "Title", "Not published")
        page.reload()
        expect(page.get_by_role("textbox", name="Title")).to_have_value("Not published")
        expect(page.get_by_role("button", name="Publish changes")).to_be_in_viewport()
        page.close()

    with reachable_dashboard(settings, port=port) as server:
        reader = visit(link, viewport={"width": 390, "height": 800})
        expect(heading(reader)).to_have_text("For our funders")
        expect(reader.get_by_role("link", name="site")).to_have_attribute(
            "rel", "noopener noreferrer"
        )
        expect(reader.locator(".prose strong")).to_have_text("Ours")
        settle(reader)
        assert not reader.locator(".prose img").count()
        assert reader.evaluate("document.querySelector('.stMain').scrollWidth") <= 390
        reader.get_by_role("link", name="Explore this view").first.click()
        expect(heading(reader)).to_have_text("Which differences are clear?")
        reader.goto(link.replace("/?", "/Preferences?"))
        expect(heading(reader)).to_have_text("What people preferred")
        reader.reload()
        expect(reader.get_by_text("They did a task.")).to_be_visible()

        tomorrow = context.new_page()
        tomorrow.goto(server)
        settle(tomorrow)
        press(tomorrow, "Switch")
        tomorrow.get_by_role("menuitem", name="Not published").click()
        expect(tomorrow.get_by_role("heading", name="1. We asked 120")).to_be_visible()
        expect(tomorrow.get_by_role("button", name="Rewrite").first).to_be_visible()


def test_a_cell_on_the_first_page_and_in_the_talk_shows_its_scenario(visit, server):
    """Opening the example in the shared tab would leave it open for the tests that follow."""
    for view in ("?data=example", "Present?data=example&stop=4"):
        page = visit(f"{server}/{view}")
        settle(page)
        click_point(page, 0, chart=0 if "Present" in view else 2)
        expect(page.locator("[class*=st-key-chosen]")).to_contain_text("a two-hour task")


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_save_is_confirmed_only_once_committed(visit, url, is_committed):
    """Leaving `dashboard` kills the server outright."""
    store = StudyStore(url)
    with (
        store.engine.connect() as other,
        dashboard(environment={"FAIRDASH_DATABASE_URL": url}) as server,
    ):
        page = visit(f"{server}/Study?data=example&view=share")
        press(page, "Keep on this server")
        choose(page, "Title and summary")
        saved_badge = page.locator(".st-key-all-sent").get_by_text("Saved")
        expect(saved_badge).to_be_visible()
        if not is_committed:
            other.execute(schema.studies.update().values(link=None))  # holds the row's lock
        page.get_by_role("textbox", name="Title").fill("Changed")
        if is_committed:
            expect(saved_badge).to_be_visible()
        else:
            page.wait_for_timeout(2_000)
            expect(page.get_by_text("Not saved yet")).to_be_visible()
            assert not saved_badge.is_visible()
        key = page.evaluate("Object.keys(JSON.parse(localStorage['fairdash studies']))[0]")
    content = store.latest(store.with_key(key))
    assert content.version == 1 + is_committed
    assert (study_from(content).title == "Changed") == is_committed
    store.engine.dispose()


def test_the_command_serves_a_study_to_readers(visit, tmp_path):
    read_study(EXAMPLE_EXPORT.with_name("hiring.fairdash")).save(tmp_path / "my.fairdash")
    with dashboard("my.fairdash", cwd=tmp_path) as server:
        page = visit(server)
        expect(heading(page)).to_contain_text("Who should sift")
        settle(page)
        assert not page.get_by_role("button", name="Rewrite").count()
