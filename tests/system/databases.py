"""Fixtures for a new database of each kind."""

import secrets
import shutil

import pytest
import sqlalchemy as sa

from tests.system.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


def new_postgres_database(postgres):
    name = f"rooms_{secrets.token_hex(4)}"
    engine = sa.create_engine(
        postgres.url().replace("://", "+psycopg://"), isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return postgres.url(name)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/new folder/rooms.db"
    return new_postgres_database(request.getfixturevalue("postgres"))
