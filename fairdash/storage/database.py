"""Opens SQLite or PostgreSQL, and runs transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from platformdirs import user_data_path

from fairdash import hosting
from fairdash.storage.faults import SETTING, Broken, explained
from fairdash.storage.migrating import migrate

_BAD_URL = f"{SETTING} must be postgresql://user:password@host:port/name, or sqlite:///FILE."
_DELETED = (
    "The database's file was deleted or replaced while the server ran, so nothing was saved. "
    "Whoever runs this server must restart fairdash, first putting back any copy of the file."
)


def configured_url() -> str:
    return hosting.setting("DATABASE_URL") or f"sqlite:///{user_data_path('fairdash') / 'rooms.db'}"


def open_database(url: str) -> sa.Engine:
    """Connect to the database, and create or migrate its tables."""
    with explained(opening=True):
        engine = _engine(url)
        try:
            migrate(engine)
        except BaseException:
            engine.dispose()
            raise
    return engine


@contextmanager
def transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A connection whose changes are committed if the block ends without an exception."""
    with explained(), engine.begin() as connection:
        yield connection


def _engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError) as error:
        raise Broken(_BAD_URL) from error
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            pool_timeout=10,
            hide_parameters=True,
            # PgBouncer hands each transaction to another connection, which has prepared nothing.
            connect_args={"connect_timeout": 5, "prepare_threshold": None},
        )
    if url.drivername != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise Broken(_BAD_URL)
    return _sqlite(url, Path(str(url.database).removeprefix("file:")).absolute())


def _sqlite(url: sa.URL, file: Path) -> sa.Engine:
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": 10})
    first_inode: int | None = None  # It identifies the file that was first opened.

    def require_in_place(*_: object) -> None:
        """SQLite goes on writing to a file that has been deleted, and connecting makes another."""
        if first_inode is not None and _inode(file) != first_inode:
            raise Broken(_DELETED)

    for moment in ("do_connect", "begin", "commit"):
        sa.event.listen(engine, moment, require_in_place)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        nonlocal first_inode
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")
        if first_inode is None:
            first_inode = _inode(file)

    return engine


def _inode(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return None
