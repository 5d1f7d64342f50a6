import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.system.databases import postgres, url  # noqa: F401
from tests.system.server import missing, reachable_dashboard
from tests.system.steps import follow_runs, settle

expect.set_options(timeout=30_000)
EMPTY = "Workshop?screen=none"
DESKTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("no Chromium on PATH; install it, or set CHROMIUM to its path")
    # No name resolves, so a request that a page should not make goes nowhere.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"]
    # These parts of Chromium's own window are never seen, and are slow to start.
    flags.append("--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    """A shared dashboard, which drops a session as soon as its browser goes."""
    with reachable_dashboard({"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as address:
        yield address


def watched_page(browser, faults, **options):
    """Opens a new visitor's tab. Script errors and outside requests are added to `faults`."""
    context = browser.new_context(**{"viewport": DESKTOP, **options})
    local = ("http://127.0.0.1:", "file:", "blob:", "data:")

    def note_if_outside(request):
        if not request.url.startswith(local):
            faults.append(request.url)

    context.on("request", note_if_outside)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    follow_runs(context)
    return context.new_page()


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor."""
    pages, faults = [], []

    def open_page(address, before=None, **options):
        pages.append(watched_page(browser, faults, **options))
        if before:
            before(pages[-1])
        pages[-1].goto(address)
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def warm_tab(browser, server):
    faults = []
    page = watched_page(browser, faults)
    page.goto(f"{server}/{EMPTY}")
    settle(page)
    return page, faults


@pytest.fixture
def show(warm_tab, server):
    """Opens a view of the sample in one shared tab, in a quarter of the time that `visit` takes.

    Not for a test that uploads, or that follows the menu, which remembers each page's view.
    """
    page, faults = warm_tab

    def open_view(view, size=(1366, 768), scheme="light"):
        if "/Present" not in page.url:  # Escape closes any open menu, but it would leave a talk.
            page.keyboard.press("Escape")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=scheme)
        # By way of an empty page, so that nothing drawn before is reused.
        for address in (f"{server}/{EMPTY}", view if "://" in view else f"{server}/{view}"):
            page.evaluate(
                "(to) => "
                "{ history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }",
                address,
            )
            settle(page)
        return page

    faults.clear()
    yield open_view
    assert not faults
