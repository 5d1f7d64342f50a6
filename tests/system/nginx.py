"""A real nginx on loopback, set up as docs/hosting.md says."""

import re
import shutil

from tests.made_up import ROOT
from tests.system.server import free_port, listening, missing

PREFIX = {"STREAMLIT_SERVER_BASE_URL_PATH": "fairdash"}


def nginx(folder, *ports):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("no nginx")
    docs = (ROOT / "docs" / "hosting.md").read_text()
    location, upstream = re.findall(r"```nginx\n(.*?)```", docs, re.S)
    location = location.replace("127.0.0.1:8501", "fairdash")
    for written, port in zip(("8501;", "8502;"), (ports[0], ports[-1]), strict=True):
        upstream = upstream.replace(written, f"{port};")
    kinds, port = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"), free_port()
    folders = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    site = f"{upstream} server {{ listen 127.0.0.1:{port}; {location} }}"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{ worker_connections 4096; }}"
        f"http {{ access_log off; {folders} {site} }}"
    )
    return listening([program, "-e", folder / "errors", "-c", folder / "nginx.conf"], port)
