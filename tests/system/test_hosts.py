"""The routes in docs/hosting.md, as far as they can be tried on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.made_up import BALANCED, ROOT
from tests.system.nginx import PREFIX, nginx
from tests.system.server import dashboard, free_port, listening
from tests.system.steps import copied, saved, upload


def test_behind_nginx_under_a_prefix_as_the_docs_say(visit, tmp_path):
    with dashboard(port=(port := free_port()), environment=PREFIX), nginx(tmp_path, port) as proxy:
        console = visit(f"{proxy}/fairdash/Workshop")
        console.get_by_role("button", name="Create the room").click()
        link = copied(console, "The join link")
        assert link.startswith(f"{proxy}/fairdash/Join?room=")
        phone = visit(link)
        phone.get_by_role("button", name="Start").click()
        phone.get_by_role("button", name="4", exact=True).click()
        with console.context.expect_page() as opened:
            console.get_by_role("link", name="Open the projector view").click()
        expect(opened.value.get_by_test_id("stMetricValue")).to_have_text(["1", "0", "1"])
        upload(visit(f"{proxy}/fairdash/Data"), "mine.csv", BALANCED.read_bytes())


def test_the_steps_of_community_cloud(visit):
    """A clone, an environment with requirements.txt alone, and `streamlit run`; see `.ci/run`."""
    clone = os.environ.get("FAIRDASH_CLEAN_CLONE") or pytest.skip("FAIRDASH_CLEAN_CLONE is not set")
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true"]
    with listening(
        [f"{clone}/.venv/bin/streamlit", "run", "app.py", *flags], port, cwd=clone
    ) as address:
        page = visit(f"{address}/Comparisons?view=wilcoxon")
        expect(page.get_by_text("of 21 pairs of “scenario”")).to_be_visible()
        page = visit(address)
        assert saved(page, page.get_by_role("button", name="A report")).stat().st_size


def test_the_dockerfiles_files_command_and_health_check(visit, tmp_path):
    """Its steps without Docker, on loopback: this finds a file that it forgets to copy."""
    recipe, port = (ROOT / "Dockerfile").read_text(), free_port()
    for source, target in re.findall(r"^COPY (\S+) (\S+)", recipe, re.M):
        (tmp_path / target).mkdir(exist_ok=True)
        copy = (
            partial(shutil.copytree, dirs_exist_ok=True)
            if (ROOT / source).is_dir()
            else shutil.copy
        )
        copy(ROOT / source, tmp_path / target)
    local = recipe.replace("0.0.0.0", "127.0.0.1").replace("8501", str(port))
    check, start = (json.loads(command) for command in re.findall(r"CMD (\[.*\])$", local, re.M))
    environment = {**os.environ, "STREAMLIT_SERVER_PORT": str(port)}
    check[0], start[0] = sys.executable, Path(sys.executable).with_name(start[0])
    with listening(start, port, cwd=tmp_path, env=environment) as address:
        expect(visit(f"{address}/Preferences").locator(".tracecells text")).to_have_count(168)
        assert subprocess.run(check, env=environment).returncode == 0
    assert subprocess.run(check, env=environment, capture_output=True).returncode == 1
