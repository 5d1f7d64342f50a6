"""Studies kept on the server. Each method returns only once its change is committed."""

import re
import secrets
from datetime import date, timedelta

import sqlalchemy as sa

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.database import open_database, transaction
from fairdash.storage.kept import Conflict, Gone, Kept
from fairdash.storage.keys import hashed
from fairdash.storage.schema import studies

_NO_KEY = "No study on this server has that key. It may have been deleted."
_NO_LINK = "This link opens no study. Its author may have withdrawn it, or it was cut short."


class KeptStudies:
    def __init__(self, url: str) -> None:
        self.engine = open_database(url)

    def keep(self, key: str, content: bytes, **permissions: bool) -> None:
        """Under a new key, of which only a hash is stored. Asking twice keeps it once."""
        _require_small_enough(content)
        most = hosting.limit("MAX_STUDIES")
        row = {"key_hash": hashed(key), "version": 1, "saved": date.today(), "content": content}
        with transaction(self.engine) as db:
            db.execute(studies.delete().where(~_unexpired()))
            db.execute(studies.delete().where(_holds(key)))
            allowed = {"readers_download": False, "readers_see_comments": False} | permissions
            db.execute(studies.insert().values(**row, **allowed))
            if db.execute(sa.select(sa.func.count()).select_from(studies)).scalar_one() > most:
                raise InputError(
                    f"This server keeps at most {most} studies, and is full. Download the study "
                    "instead, or ask whoever runs the server."
                )

    def save(self, key: str, version: int, content: bytes) -> int:
        """Only over the `version` that was read. Returns the new one."""
        _require_small_enough(content)
        change = studies.update().where(_holds(key), studies.c.version == version)
        with transaction(self.engine) as db:
            new = {"version": version + 1, "saved": date.today(), "content": content}
            is_saved = db.execute(change.values(**new)).rowcount
        if is_saved:
            return version + 1
        stored_version, stored = self.content(self.with_key(key))
        if stored != content:  # or else this very save went through, and its answer was lost
            raise Conflict(stored_version)
        return stored_version

    def with_key(self, key: str) -> Kept:
        return self._found(_holds(key), _NO_KEY)

    def with_link(self, link: str) -> Kept:
        is_plain = re.fullmatch(r"[\w-]{1,32}", link, re.ASCII)  # PostgreSQL refuses a NUL
        return self._found(
            (studies.c.link == link if is_plain else sa.false()) & _unexpired(), _NO_LINK
        )

    def content(self, kept: Kept) -> tuple[int, bytes]:
        """With its version, which may be newer than `kept`'s."""
        query = sa.select(studies.c.version, studies.c.content)
        with transaction(self.engine) as db:
            row = db.execute(query.where(studies.c.key_hash == kept.key_hash)).first()
        if row is None:
            raise Gone(_NO_KEY)
        return row.version, bytes(row.content)

    def share(self, key: str) -> None:
        """A link that is already out stays as it is."""
        link = sa.func.coalesce(studies.c.link, secrets.token_hex(16))
        self._change(studies.update().where(_holds(key)).values(link=link))

    def withdraw(self, key: str) -> None:
        self._change(studies.update().where(_holds(key)).values(link=None))

    def allow(self, key: str, **permissions: bool) -> None:
        self._change(studies.update().where(_holds(key)).values(**permissions))

    def delete(self, key: str) -> None:
        self._change(studies.delete().where(_holds(key)))

    def _found(self, where: sa.ColumnElement[bool], otherwise: str) -> Kept:
        columns = [column for column in studies.c if column.name != "content"]
        with transaction(self.engine) as db:
            row = db.execute(sa.select(*columns).where(where)).first()
        if row is None:
            raise Gone(otherwise)
        return Kept(**row._asdict())

    def _change(self, statement: sa.Update | sa.Delete) -> None:
        with transaction(self.engine) as db:
            if not db.execute(statement).rowcount:
                raise Gone(_NO_KEY)


def _holds(key: str) -> sa.ColumnElement[bool]:
    return (studies.c.key_hash == hashed(key)) & _unexpired()


def _unexpired() -> sa.ColumnElement[bool]:
    days = min(hosting.limit("STUDY_DAYS"), 36_500)
    return studies.c.saved >= date.today() - timedelta(days) if days else sa.true()


def _require_small_enough(content: bytes) -> None:
    if len(content) > (most := hosting.limit("STUDY_MB")) * 2**20:
        raise InputError(
            f"The study takes {len(content) / 2**20:.1f} MB, and this server keeps up to {most} MB "
            "of each. Download it instead."
        )
