"""The command's link makes its holder the author. Any other visitor is a reader."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.made_up import ROOT
from tests.system.server import free_port
from tests.system.steps import settle

STAFF = ROOT / "tests" / "cases" / "privacy" / "staff.csv"


def test_only_the_printed_link_opens_a_file_for_its_author(visit):
    command = [sys.executable, "-m", "fairdash", str(STAFF), "--port", str(free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = iter(server.stdout)
            link = next(line.strip() for line in lines if "token=" in line)
            next(line for line in lines if "URL" in line)
            address = link.partition("?")[0]
            author, guesser = visit(link), visit(f"{address}?token={'0' * 32}")
            author.get_by_role("button", name="Draft the findings").click()
            for page in (author, guesser):
                expect(page.get_by_role("heading", name="The ratings come from")).to_be_visible()
                settle(page)
            expect(author).not_to_have_url(re.compile("token"))
            expect(guesser.get_by_role("button", name="Rewrite")).to_have_count(0)
            author.reload()
            expect(author.get_by_role("button", name="Rewrite").first).to_be_visible()
        finally:
            server.kill()
