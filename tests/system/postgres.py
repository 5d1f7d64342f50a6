"""A real PostgreSQL on loopback, for the length of a test run, and a pooler for it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.system.server import free_port, listening, missing


class Postgres:
    def __init__(self):
        found = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        if not found:
            missing("PostgreSQL's initdb is not installed")
        self.programs, self.port = Path(found).parent, free_port()
        self.folder = Path(tempfile.mkdtemp())
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb",
            "--auth=trust",
            "--username=test",
            "--no-sync",
            "--encoding=UTF8",
            "--locale=C",
        )
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def pgbouncer(postgres, url):
    """It takes its two connections in turn, so a transaction seldom gets the last one's."""
    program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    port, settings = free_port(), postgres.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
    )
    command = [program or missing("PgBouncer is not installed"), "--quiet", settings]
    with listening(command, port, user=postgres.user):
        yield url.replace(f":{postgres.port}/", f":{port}/")
