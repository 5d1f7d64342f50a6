"""Each test here fails if an upgrade of Streamlit breaks a workaround in `fairdash/server/`.

They run against a small page of their own, `workarounds_page.py`, so that a failure points at
Streamlit and not at the dashboard.
"""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairdash.locations import PACKAGE
from tests.made_up import ROOT
from tests.system.server import free_port, listening

PAGE = Path(__file__).with_name("workarounds_page.py")
REMEMBER_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this }
}"""


@pytest.fixture(scope="module")
def secrets_file(tmp_path_factory):
    return tmp_path_factory.mktemp("secrets") / "secrets.toml"


@pytest.fixture(scope="module")
def address(browser, secrets_file):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", PAGE, f"--server.port={port}"]
    command += ["--server.headless=true", f"--secrets.files={secrets_file}"]
    with listening(command, port, cwd=ROOT) as address:
        yield address


@pytest.fixture
def page(visit, address):
    page = visit(address, lambda page: page.add_init_script(REMEMBER_SOCKET))
    expect(page.get_by_text("The page has run.")).to_be_visible()
    expect(page.get_by_role("button", name="Run slowly")).to_be_visible()
    for name in ("reconnection.js", "text_fields.js"):
        page.add_script_tag(path=PACKAGE / "server" / name)
    return page


def test_a_large_upload_stays_off_the_disk_and_is_released(page):
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": b"1,2\n" * 500_000}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Temporary files:")).to_have_text("Temporary files: 0")
    expect(page.get_by_text("Copies kept:")).to_have_text("Copies kept: 1, and then 0")


def test_a_missing_secrets_file_is_told_from_a_broken_one(page, secrets_file):
    expect(page.get_by_role("alert")).to_have_count(0)
    secrets_file.write_text('PASSWORD = "sesame"\nTITLE = no quotes\n')
    try:
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("cannot be read (at line 2)")
    finally:
        secrets_file.unlink()


def test_a_running_script_is_noticed(page):
    page.evaluate("watchConnection(() => {})")
    html = page.locator("html")
    page.get_by_role("button", name="Run slowly").click()
    expect(html).to_have_class(re.compile("running"))
    expect(html).not_to_have_class(re.compile("running"))


def test_after_a_reconnection_the_page_takes_no_input_until_it_has_run(page):
    page.evaluate(
        """() => {
          window.events = [];
          const button = document.querySelector(".st-key-slow button");
          const note = (name) => events.push([name, Boolean(button.closest("[inert]"))]);
          // The dashboard's report starts a run. Here, a click from a script does.
          watchConnection(() => {
            note("reconnected");
            setTimeout(() => button.click(), 300);
          });
          addEventListener("fairdash-live", () => note("live"));
          socket.close();
        }"""
    )
    page.wait_for_function("events.length === 2")
    assert page.evaluate("events") == [["reconnected", True], ["live", False]]


@pytest.mark.parametrize("label", ["A line", "A paragraph"])
def test_a_script_can_fill_in_a_box_and_send_it(page, label):
    field = page.get_by_role("textbox", name=label)
    field.evaluate("(field) => setFieldText(field, 'restored')")
    field.evaluate("(field) => sendField(field)")
    expect(page.get_by_text(f"{label} says restored")).to_be_visible()


def test_a_forms_boxes_and_its_submission_are_recognised(page):
    in_form = page.get_by_role("textbox", name="In a form")
    assert in_form.evaluate("(field) => isFormField(field)")
    assert not page.get_by_role("textbox", name="A line").evaluate("(field) => isFormField(field)")
    in_form.evaluate(
        """(field) => {
          window.submitted = [];
          const note = (event) => submitted.push(Boolean(formSubmittedBy(event)?.contains(field)));
          addEventListener("click", note, true);
        }"""
    )
    in_form.click()
    page.get_by_role("button", name="Send the form").click()
    assert page.evaluate("submitted") == [False, True]
