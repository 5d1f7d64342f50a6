"""Says what is wrong with the database, and whether asking again can help."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from fairdash.errors import InputError

SETTING = "FAIRDASH_DATABASE_URL"
_MEND = "Whoever runs this server must"
_DAMAGED = (
    f"The database is damaged, or is not a database, so nothing was saved. {_MEND} put a backup "
    f"in its place, or give {SETTING} a new one."
)
_READ_ONLY = f"The database is read-only, so nothing was saved. {_MEND} let fairdash write to it."
_FULL = f"The server's disk is full, so nothing was saved. {_MEND} free some space."
_NO_FILE = f"The database's file cannot be opened or made. {_MEND} check the path in {SETTING}."
_LOGIN = f"The database refused the user's name or password. {_MEND} check them in {SETTING}."
_NO_NAME = f"The database server has no database of that name. {_MEND} check it in {SETTING}."
_NO_HOST = f"No database host of that name was found. {_MEND} check it in {SETTING}."
_NO_ANSWER = (
    f"Nothing answers at the database's address. {_MEND} start it, or check the host and port "
    f"in {SETTING}."
)
# The starts of SQLite's error names, and PostgreSQL's SQLSTATE codes.
_BY_CODE = {
    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002"): _DAMAGED,
    ("SQLITE_READONLY", "SQLITE_PERM", "25006", "42501"): _READ_ONLY,
    ("SQLITE_FULL", "53100"): _FULL,
    ("SQLITE_CANTOPEN",): _NO_FILE,
}
# A connection that fails has no error code, so its cause is read from the driver's message.
_BY_WORDS = {
    ("No space",): _FULL,
    ("authentication failed", "no password supplied", 'FATAL:  role "', "pg_hba.conf"): _LOGIN,
    ('FATAL:  database "', "no such database"): _NO_NAME,
    ("invalid connection option", "invalid sslmode"): f"{SETTING} has an option that is unknown.",
}


class Unavailable(InputError):
    """The database failed. What was asked of it may be asked again."""


class Broken(Unavailable):
    """Asking again is of no use until somebody has mended it."""


@contextmanager
def explained(opening: bool = False) -> Iterator[None]:
    """Turn a failure of the database into `Broken` or `Unavailable`, with a plain message.

    While `opening`, the address has never worked, so a host that does not answer may be a typo.
    """
    try:
        yield
    except (sa.exc.SQLAlchemyError, OSError) as error:
        # The details may name the database's host, so they go to the log alone.
        logging.getLogger(__name__).warning("The database failed: %s", error)
        if cause := _cause(getattr(error, "orig", error), opening):
            raise Broken(cause) from error
        raise Unavailable(
            "The database cannot be reached, so nothing was saved. Try again in a moment."
        ) from error


def _cause(error: BaseException, opening: bool) -> str:
    """The message for a failure that somebody must mend, or "" for one that may pass."""
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
    message = "" if code else str(error)
    for codes, cause in _BY_CODE.items():
        if code.startswith(codes):
            return cause
    for phrases, cause in _BY_WORDS.items():
        if any(phrase in message for phrase in phrases):
            return cause
    if not opening:
        return ""
    if isinstance(error, OSError):
        return _NO_FILE
    if "resolve host" in message:
        return _NO_HOST
    if "refused" in message or "timeout expired" in message:
        return _NO_ANSWER
    return ""
