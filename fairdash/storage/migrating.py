"""Brings fairdash's tables up to date, unless they would clash with another program's."""

import threading
import time
from pathlib import Path

import sqlalchemy as sa

from fairdash.storage.faults import SETTING, Broken
from fairdash.storage.schema import REVISION, metadata

MIGRATIONS = Path(__file__).with_name("migrations")
_FORMER_TABLES = ("studies",)  # A new database passes through these on its way up.
_MIGRATION_LOCK = 0xFA12DA5  # The id of a PostgreSQL advisory lock. Any fixed number would do.
_SECONDS_TO_WAIT = 10
_ONE_MIGRATION = threading.Lock()  # Alembic keeps its state in a module, so threads take turns.


def migrate(engine: sa.Engine, revision: str = REVISION) -> None:
    """Upgrade the database to this revision. Alembic is imported only if there is work to do."""
    with engine.connect() as connection:
        stored = _stored_revision(connection)
    if stored == revision:
        return
    from alembic import command, config, script

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [
        step.revision for step in script.ScriptDirectory.from_config(settings).walk_revisions()
    ]
    if stored and stored not in known:
        raise Broken(
            f"The rooms' database is from a newer fairdash (schema {stored}; this one knows up "
            f"to {REVISION}). It was left untouched. Upgrade fairdash."
        )
    with engine.begin() as connection:
        # Several servers may start at once, and only one of them should migrate.
        if engine.dialect.name == "sqlite":
            _use_write_ahead_log(connection)
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings.attributes["connection"] = connection
        with _ONE_MIGRATION:
            command.upgrade(settings, revision)


def _use_write_ahead_log(connection: sa.Connection) -> None:
    """Switch SQLite to its write-ahead log, trying again while another server does the same.

    When two servers ask at once, SQLite refuses one of them instead of making it wait.
    """
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except sa.exc.OperationalError as error:
            is_busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not is_busy or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def _stored_revision(connection: sa.Connection) -> str | None:
    """The database's revision, or None if it has no tables with fairdash's names.

    Another program may number its revisions as fairdash does, so the columns are checked too.
    """
    inspector = sa.inspect(connection)
    tables = set(inspector.get_table_names())
    if not tables & {"alembic_version", *metadata.tables, *_FORMER_TABLES}:
        return None
    columns = (
        [column["name"] for column in inspector.get_columns("rooms")] if "rooms" in tables else []
    )
    if "alembic_version" not in tables or "screen_hash" not in columns:
        raise Broken(
            "This database holds another program's tables, which fairdash would clash with. It "
            f"was left untouched. Give {SETTING} a database of its own."
        )
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
