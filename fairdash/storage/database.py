"""Opens SQLite or PostgreSQL, and brings its schema up to date."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from platformdirs import user_data_path

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.schema import REVISION

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0xFA12DA5
_ONE_MIGRATION = threading.Lock()  # Alembic keeps its state in a module


class Unavailable(InputError):
    """The database failed. What was asked of it may be asked again."""


def configured_url() -> str:
    return hosting.setting("DATABASE_URL") or f"sqlite:///{user_data_path('fairdash') / 'rooms.db'}"


def open_database(url: str) -> sa.Engine:
    with _failures_explained():
        engine = _engine(url)
        try:
            _migrate(engine)
        except BaseException:
            engine.dispose()
            raise
    return engine


@contextmanager
def transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """Leaving it without an exception means that the change is committed."""
    with _failures_explained(), engine.begin() as connection:
        yield connection


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except (sa.exc.SQLAlchemyError, OSError) as error:
        # The details may name the database's host, so they go to the log alone.
        logging.getLogger(__name__).warning("The rooms' database failed: %s", error)
        full = "full" in str(error) or "No space" in str(error)
        cause = "The server's disk is full" if full else "The database cannot be reached"
        raise Unavailable(f"{cause}, so nothing was saved. Try again in a moment.") from error


def _engine(url: str) -> sa.Engine:
    scheme, _, rest = url.partition("://")
    if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
        return sa.create_engine(
            f"postgresql+psycopg://{rest}",
            pool_pre_ping=True,
            pool_timeout=10,
            hide_parameters=True,
            connect_args={"connect_timeout": 5},
        )
    if scheme != "sqlite" or not (file := sa.make_url(url).database):
        raise InputError("FAIRDASH_DATABASE_URL must be postgresql://… or sqlite:///FILE.")
    Path(file).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": 10})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _migrate(engine: sa.Engine) -> None:
    with engine.connect() as connection:
        stored = _stored_revision(connection)
    if stored == REVISION:
        return
    from alembic import command, config, script

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [
        step.revision for step in script.ScriptDirectory.from_config(settings).walk_revisions()
    ]
    if stored and stored not in known:
        raise InputError(
            f"The rooms' database is from a newer fairdash (schema {stored}; this one knows up "
            f"to {REVISION}). It was left untouched. Upgrade fairdash."
        )
    with engine.begin() as connection:
        # Several servers may start at once, and only one of them should migrate.
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings.attributes["connection"] = connection
        with _ONE_MIGRATION:
            command.upgrade(settings, "head")


def _stored_revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
