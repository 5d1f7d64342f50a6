"""The `fairdash` command of an installed copy, away from the checkout.

Run by `.ci/run`, which builds the copies and names their commands in FAIRDASH_INSTALLED.
"""

import os
import subprocess

import pytest
from playwright.sync_api import expect

from fairdash.ui.widgets.menu import PAGES
from tests.made_up import BALANCED
from tests.system.server import dashboard
from tests.system.steps import go_to, settle


def test_installed_commands_have_their_pages_data_and_theme(visit, tmp_path):
    commands = os.environ.get("FAIRDASH_INSTALLED", "").split()
    if not commands:
        pytest.skip("FAIRDASH_INSTALLED names no installed copy; .ci/run builds two")
    for command in commands:
        analysis = [command, "analyze", BALANCED, "--factors", "scenario"]
        assert "Tukey" in subprocess.check_output(analysis, cwd=tmp_path, text=True)
        with dashboard(command=[command], cwd=tmp_path) as address:
            page = visit(f"{address}/Preferences")
            expect(page.locator(".tracecells text")).to_have_count(168)
            expect(page.locator("h1")).to_have_css("color", "rgb(13, 20, 28)")
            settle(page)
            for name in sorted(PAGES, key="Present".__eq__):  # it has no menu to go on from
                go_to(page, name)
                expect(page.get_by_test_id("stException")).to_have_count(0)
