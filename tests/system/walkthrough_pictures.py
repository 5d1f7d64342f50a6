"""Takes the pictures in docs/walkthrough.md: `python -m tests.system.walkthrough_pictures`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from fairdash.locations import EXAMPLE_EXPORT
from tests.system.server import reachable_dashboard
from tests.system.steps import accept, add_file, choose, copied, draft, follow_runs, go_to, settle

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"


def new_page(browser, width, height):
    context = browser.new_context(viewport={"width": width, "height": height})
    follow_runs(context)
    return context.new_page()


def picture(page, name):
    page.mouse.move(0, 0)
    settle(page)
    page.screenshot(path=PICTURES / f"{name}.png")


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()
    settle(page)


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
    go_to(page, "Study")
    page.get_by_role("textbox", name="Title").fill("How fair is this way of hiring?")
    page.keyboard.press("Tab")
    settle(page)
    draft(page)
    picture(page, "findings")
    go_to(page, "Study")
    choose(page, "Keep and share")
    press(page, "Keep on this server")
    press(page, "Share a live link")
    picture(page, "sharing")
    phone = new_page(browser, 390, 760)
    phone.goto(copied(page, "The link for readers"))
    picture(phone, "reader")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        database = {"FAIRDASH_DATABASE_URL": f"sqlite:///{folder}/walkthrough.db"}
        with reachable_dashboard(database) as address:
            walk_through(chromium, address)
