"""From a team's models to the record of a room's decision, in a browser."""

import re
import shutil
import subprocess

from playwright.sync_api import expect

from tests.system.server import missing
from tests.system.steps import saved, settle
from tests.system.test_accessibility import serious_faults

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name).click()


def take_the_quiz(phone):
    """Calls everything about the same, until the quiz ends."""
    heading = phone.get_by_role("heading").first
    while (shown := heading.text_content()) != "The vote":
        press(phone, "About the same")
        expect(heading).not_to_have_text(shown)


def test_a_room_chooses_among_the_lending_models_and_leaves_with_one_page(visit, server, tmp_path):
    if not shutil.which("pdftotext"):
        missing("pdftotext is not installed")
    console = visit(f"{server}/Playground?source=models")
    press(console, "Ask a room")
    press(console, "Create the room")
    expect(console.get_by_text("The join link")).to_be_visible()
    settle(console)
    expect(console.get_by_role("heading", level=1)).to_be_in_viewport()
    code = re.search(r"code (\w{6})", console.inner_text("body"))[1]

    phone = visit(f"{server}/Join?room={code}", **PHONE)
    press(phone, "Start")
    expect(phone.locator(".board")).to_contain_text("repaid")
    assert not serious_faults(phone)
    take_the_quiz(phone)
    expect(phone.locator(".candidate")).to_have_count(3)
    assert "Reweighted" not in phone.content()
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not serious_faults(phone)
    press(phone, "Model H")
    expect(phone.get_by_text("You chose Model H")).to_be_visible()

    press(console, "Reveal")
    press(console, "Vote again")
    press(phone, "Model J")
    expect(phone.get_by_text("You chose Model J")).to_be_visible()
    settle(console)
    press(console, "Make the answers a study")
    expect(console.get_by_text("After the discussion, 1 person changed their vote")).to_be_visible()
    settle(console)

    report = tmp_path / "record.html"
    shutil.copy(saved(console, console.get_by_role("button", name="A report to share")), report)
    visit(report.as_uri(), offline=True).pdf(path=tmp_path / "record.pdf", format="Letter")
    command = ["pdftotext", "-raw", "-l", "1", tmp_path / "record.pdf", "-"]
    first_page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    first_page = " ".join(first_page.split())
    assert "A room is not a sample of the public" in first_page
    assert "What choosing Model J gives up" in first_page
    assert "simulated" in first_page
