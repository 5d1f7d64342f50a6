"""Fixtures for a new database of each kind."""

import secrets
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.system.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


def engine_for(url, **options):
    """Without fairdash's checks or migrations."""
    if url.startswith("sqlite"):
        Path(url.removeprefix("sqlite:///")).parent.mkdir(exist_ok=True)
    return sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), **options)


def new_postgres_database(postgres):
    name = f"rooms_{secrets.token_hex(4)}"
    engine = engine_for(postgres.url(), isolation_level="AUTOCOMMIT")
    with engine.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return postgres.url(name)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/new folder/rooms.db"
    return new_postgres_database(request.getfixturevalue("postgres"))
