import os
import re
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from fairdash.cli import main
from tests.browser.steps import choose, settle, upload
from tests.made_up import BALANCED, ROOT
from tests.server import dashboard, free_port, listening, missing

pytestmark = pytest.mark.browser


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def test_a_link_shows_the_same_view_on_a_fresh_server(visit, server):
    page = visit(f"{server}/Comparisons")
    choose(page, "Wilcoxon tests")
    choose(page, "One pair")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("combobox", name="split").click()
    page.get_by_role("option", name="6 v 2").click()
    expect(page.get_by_text("Showing only split")).to_be_visible()
    settle(page)
    sentence = page.get_by_test_id("stMain").locator("li").first.inner_text()
    assert "n = 160 pairs" in " ".join(sentence.split())
    with dashboard() as fresh:
        other = visit(page.url.replace(server, fresh))
        expect(other.get_by_test_id("stMain").locator("li").first).to_have_text(sentence)


def test_a_chart_saves_with_its_title_and_source(visit, server):
    page = visit(server)
    settle(page)
    expect(page.locator(".chart .point").first).to_be_visible()
    svg = ElementTree.parse(saved(page, page.get_by_role("button", name="Save as SVG").first))
    words = "".join(svg.getroot().itertext())
    assert all(
        part in words for part in ("The further from", "Fair by ARP", "Published: Alkhathlan")
    )
    picture = Image.open(saved(page, page.get_by_role("button", name="Save as PNG").first))
    assert len(set(picture.getcolors(10**6))) > 100


def test_the_report_works_offline_and_prints(visit, tmp_path):
    assert main(["report", str(BALANCED), "--output", str(tmp_path / "report.html")]) == 0
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    assert Image.open(saved(page, page.get_by_role("button", name="PNG").first)).width > 1000
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="PNG")).to_have_count(0)
    assert page.pdf().startswith(b"%PDF")


def test_the_button_gives_the_report(visit, server):
    page = visit(server)
    report = saved(page, page.get_by_role("button", name="A report to share"))
    assert "How sure? Strong evidence" in report.read_text()


def test_arrow_keys_and_a_clicker_move_the_presentation(visit, server):
    page = visit(f"{server}/Present")
    settle(page)
    page.wait_for_function("document.onkeydown !== null")
    for key in ("ArrowRight", "PageDown", "PageDown"):
        page.keyboard.press(key)
    expect(page.get_by_text("4/11")).to_be_visible()
    settle(page)
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("3/11")).to_be_visible()
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") > 19


def test_behind_nginx_under_a_prefix_as_the_docs_say(visit, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("no nginx")
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.S)[1]
    inner, outer = free_port(), free_port()
    folders = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    site = f"server {{ listen 127.0.0.1:{outer}; {location.replace('8501', str(inner))} }}"
    main_part = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
    (tmp_path / "nginx.conf").write_text(f"{main_part} http {{ access_log off; {folders} {site} }}")
    command = [nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    prefix = {"STREAMLIT_SERVER_BASE_URL_PATH": "fairdash"}
    with dashboard(port=inner, environment=prefix), listening(command, outer) as proxy:
        console = visit(f"{proxy}/fairdash/Workshop")
        console.get_by_role("button", name="Create the room").click()
        link = console.get_by_text("The join link").inner_text().replace("\u2060", "").split()[-1]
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
        expect(page.get_by_text("Holm-adjusted over 21 pairs")).to_be_visible()
        page = visit(address)
        assert saved(page, page.get_by_role("button", name="A report")).stat().st_size
