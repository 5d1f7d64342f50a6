"""How a server starts, and how plotly.js gets from it to the browser."""

import re
import shutil
from urllib.request import urlopen

from playwright.sync_api import expect

from fairdash.locations import plotly_script
from fairdash.rooms.store import RoomStore, screen_token
from fairdash.server.plotly_js import plotly_address
from fairdash.storage.database import configured_url
from tests.rooms import rankings
from tests.system.server import dashboard, free_port, listening, missing
from tests.system.steps import go_to

DOWNLOADS = """() => performance.getEntriesByType("resource")
  .filter((entry) => entry.name.includes("plotly.min.js")).map((entry) => entry.toJSON())"""


def expect_a_chart(page):
    expect(page.locator(".chart .main-svg").first).to_be_visible()


def test_plotly_comes_compressed_and_is_kept_over_a_reload(visit, server):
    page = visit(f"{server}/Plan")
    expect_a_chart(page)
    (first,) = page.evaluate(DOWNLOADS)
    assert 0 < first["transferSize"] < first["decodedBodySize"] / 2
    page.reload()
    expect_a_chart(page)
    assert [again["transferSize"] for again in page.evaluate(DOWNLOADS)] == [0]


def test_the_script_that_is_served_is_plotlys_own(server):
    with urlopen(f"{server}/{plotly_address().removeprefix('./')}") as answer:
        assert answer.read() == plotly_script().read_bytes()


def test_a_phone_in_a_room_is_not_sent_plotly(visit, server):
    page = visit(f"{server}/Join")
    expect(page.get_by_role("button", name="Join")).to_be_visible()
    assert page.evaluate(DOWNLOADS) == []


def test_a_new_server_under_a_prefix_draws_charts_for_visitors_who_come_at_once(visit):
    """Their sessions import the pages' modules at the same time, each in its own thread."""
    with dashboard(environment={"STREAMLIT_SERVER_BASE_URL_PATH": "lab/fairdash"}) as address:
        pages = [visit(f"{address}/lab/fairdash{path}") for path in ("", "/Preferences", "/Plan/")]
        for page in pages:
            expect_a_chart(page)


def test_charts_and_joining_work_under_a_prefix_that_only_the_proxy_knows(visit, server, tmp_path):
    """Community Cloud passes on what is under /~/+/, and answers other addresses itself."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("no nginx")
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid {tmp_path}/pid; events {{}}
        http {{ access_log off; {folders} server {{
            listen 127.0.0.1:{port};
            location / {{ return 404; }}
            location /~/+/ {{
                proxy_pass {server}/;
                proxy_http_version 1.1;
                proxy_set_header Host $http_host;
                proxy_set_header Upgrade $http_upgrade;
                proxy_set_header Connection upgrade;
            }}
        }} }}"""
    )
    command = [nginx, "-e", tmp_path / "errors", "-c", tmp_path / "nginx.conf"]
    with listening(command, port) as proxy:
        page = visit(f"{proxy}/~/+/Plan")
        expect_a_chart(page)
        go_to(page, "Findings")
        page.reload()
        expect_a_chart(page)

        store = RoomStore(configured_url())
        key = store.create_room("Behind a proxy", rankings("8"))
        page.goto(f"{proxy}/~/+/Workshop?screen={screen_token(key)}")
        shown = page.get_by_text(re.compile(r"127\.0\.0\.1:\d+\S*/Join")).first.inner_text()
        phone = visit("http://" + re.search(r"127\S+/Join", shown)[0])
        phone.get_by_role("textbox").fill(store.room_with_key(key).code)
        phone.get_by_role("button", name="Join").click()
        expect(phone.get_by_role("button", name="Start")).to_be_visible()
