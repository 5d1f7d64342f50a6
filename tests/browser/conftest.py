import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import dashboard, missing

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("no Chromium on PATH; install it, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def server(browser):
    with dashboard() as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens an address. Afterwards, no script may have failed and no request may have left."""
    contexts, faults = [], []

    def open_page(address, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        contexts.append(browser.new_context(**options))
        contexts[-1].route(
            lambda url: not url.startswith(("http://127.0.0.1:", "file:", "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
