"""Takes the docs' pictures: `python -m tests.system.walkthrough_pictures`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from fairdash.locations import EXAMPLE_EXPORT
from tests.system.server import dashboard
from tests.system.steps import accept, add_file, choose, draft, follow_runs, go_to, saved, settle

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
FEW_WORDS = {
    "The study's title": "How fair is this way of hiring?",
    "Who answered?": "made-up people",
}


def new_page(browser, width, height):
    context = browser.new_context(viewport={"width": width, "height": height})
    follow_runs(context)
    return context.new_page()


def picture(page, name):
    page.mouse.move(0, 0)
    settle(page)
    page.screenshot(path=PICTURES / f"{name}.png")


def walk_through(browser, server):
    page = new_page(browser, 1280, 800)
    page.goto(f"{server}/Data")
    settle(page)
    add_file(page, "export.csv", EXAMPLE_EXPORT.read_bytes())
    picture(page, "card")
    accept(page)
    picture(page, "heatmap")
    go_to(page, "Comparisons")
    picture(page, "comparisons")
    go_to(page, "Findings")
    for label, words in FEW_WORDS.items():
        page.get_by_role("textbox", name=label).fill(words)
        page.keyboard.press("Tab")
        settle(page)
    draft(page)
    picture(page, "findings")
    go_to(page, "Study")
    choose(page, "Keep and share")
    picture(page, "sharing")
    file = saved(page, page.get_by_role("button", name="Download the file to share"))
    phone = browser.new_page(viewport={"width": 390, "height": 760})
    phone.set_content(file.read_text(encoding="utf-8"))
    phone.screenshot(path=PICTURES / "reader.png")
    page.goto(f"{server}/?data=example")
    picture(page, "../screenshot")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        database = {"FAIRDASH_DATABASE_URL": f"sqlite:///{folder}/walkthrough.db"}
        with dashboard(environment=database) as address:
            walk_through(chromium, address)
