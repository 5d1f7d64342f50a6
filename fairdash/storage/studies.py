"""Studies saved on the server. Each method returns only once its change is committed."""

import re
import secrets
from datetime import date, timedelta

import sqlalchemy as sa

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.database import open_database, transaction
from fairdash.storage.keys import hashed
from fairdash.storage.saved_study import Conflict, Content, Gone, SavedStudy
from fairdash.storage.schema import studies, study_parts

_NO_KEY = "No study on this server has that key. It may have been deleted, or have expired."
_NO_LINK = "This link opens no study. Its author may have withdrawn it, or it was cut short."
_PERMANENT = {"is_temporary": False, "room": None}


class StudyStore:
    """The studies in the database at `url`.

    An author holds a study's secret key, and a reader holds its link. A shared study is stored
    twice: the author's latest version, and the version that was published to readers.
    """

    def __init__(self, url: str) -> None:
        self.engine = open_database(url)

    def keep(
        self,
        key: str,
        file: bytes,
        words: bytes | None = None,
        *,
        is_temporary: bool = False,
        room: str | None = None,
        readers_download: bool = False,
        readers_see_comments: bool = False,
    ) -> None:
        """Store a new study under `key`, of which only a hash is kept. Repeating this is safe."""
        _require_small_enough(file, words)
        row = studies.insert().values(
            key_hash=hashed(key),
            version=1,
            saved=date.today(),
            opened=date.today(),
            is_temporary=is_temporary,
            room=room,
            readers_download=readers_download,
            readers_see_comments=readers_see_comments,
        )
        with transaction(self.engine) as db:
            db.execute(studies.delete().where(~_unexpired() | _has_key(key)))
            _require_a_place(db, is_temporary)
            db.execute(row)
            _write_parts(db, key, file, words)

    def require_space(self) -> None:
        """Raise the error that `keep` would, if a new temporary study would not fit."""
        with transaction(self.engine) as db:
            _require_a_place(db, is_temporary=True)

    def save(
        self,
        key: str,
        version: int,
        file: bytes | None = None,
        words: bytes | None = None,
        *,
        room: str | None = None,
    ) -> int:
        """Save a study, and return its new version. With no `file`, the stored file stays.

        Raises `Conflict` unless the stored version is still `version`. Readers go on getting the
        version that was published.
        """
        _require_small_enough(file, words)
        change = studies.update().where(_has_key(key), studies.c.version == version)
        new = {"version": version + 1, "saved": date.today(), "opened": date.today(), "room": room}
        with transaction(self.engine) as db:
            if db.execute(change.values(**new)).rowcount:
                _write_parts(db, key, file, words)
                return version + 1
        stored = self.latest(self.with_key(key))
        if stored.words != words or file not in (None, stored.file):
            raise Conflict
        return stored.version  # This very save went through before, and its answer was lost.

    def with_key(self, key: str) -> SavedStudy:
        """The study for its author. The visit puts off a temporary study's expiry."""
        kept = self._find(_has_key(key), _NO_KEY)
        if kept.is_temporary and kept.opened < date.today():
            self._change(studies.update().where(_has_key(key)).values(opened=date.today()))
        return kept

    def with_link(self, link: str) -> SavedStudy:
        """The study that a reader's link opens."""
        # PostgreSQL would fail on a link with a NUL in it, so only a well-formed one is looked up.
        is_well_formed = re.fullmatch(r"[\w-]{1,32}", link, re.ASCII)
        has_link = studies.c.link == link if is_well_formed else sa.false()
        return self._find(has_link & _unexpired(), _NO_LINK)

    def latest(self, kept: SavedStudy) -> Content:
        """The author's version, which may be newer than `kept` says."""
        return self._content(kept, is_published=False)

    def published(self, kept: SavedStudy) -> Content:
        """The readers' version, which may be newer than `kept` says."""
        return self._content(kept, is_published=True)

    def share(self, key: str, version: int | None = None) -> None:
        """Publish the latest version, which must be `version` if that is given.

        A link that is already out stays as it is.
        """
        link = sa.func.coalesce(studies.c.link, secrets.token_hex(16))
        change = studies.update().values(link=link, published=studies.c.version, **_PERMANENT)
        with transaction(self.engine) as db:
            _change_version(db, change, key, version)
            _copy_parts(db, key, to_published=True)

    def discard_changes(self, key: str, version: int) -> None:
        """Put the published version in place of the author's, which must be `version`."""
        change = studies.update().where(studies.c.published.is_not(None))
        with transaction(self.engine) as db:
            _change_version(
                db, change.values(version=version + 1, published=version + 1), key, version
            )
            _copy_parts(db, key, to_published=False)

    def withdraw(self, key: str) -> None:
        """Stop sharing a study. Its link then opens nothing."""
        with transaction(self.engine) as db:
            _change_version(db, studies.update().values(link=None, published=None), key, None)
            db.execute(study_parts.delete().where(_parts_of(hashed(key), is_published=True)))

    def make_permanent(self, key: str) -> None:
        self._change(studies.update().where(_has_key(key)).values(**_PERMANENT))

    def allow(self, key: str, **permissions: bool) -> None:
        """Set `readers_download`, `readers_see_comments` or both."""
        self._change(studies.update().where(_has_key(key)).values(**permissions))

    def delete(self, key: str) -> None:
        self._change(studies.delete().where(_has_key(key)))

    def _find(self, where: sa.ColumnElement[bool], message_if_none: str) -> SavedStudy:
        with transaction(self.engine) as db:
            row = db.execute(studies.select().where(where)).first()
        if row is None:
            raise Gone(message_if_none)
        return SavedStudy(**row._asdict())

    def _content(self, kept: SavedStudy, is_published: bool) -> Content:
        version = studies.c.published if is_published else studies.c.version
        query = sa.select(version, study_parts.c.name, study_parts.c.content).join_from(
            studies, study_parts
        )
        with transaction(self.engine) as db:
            rows = db.execute(query.where(_parts_of(kept.key_hash, is_published))).all()
        if not rows:
            raise Gone(_NO_LINK if is_published else _NO_KEY)
        return Content(rows[0][0], **{name: bytes(content) for _, name, content in rows})

    def _change(self, statement: sa.Update | sa.Delete) -> None:
        with transaction(self.engine) as db:
            if not db.execute(statement).rowcount:
                raise Gone(_NO_KEY)


def _change_version(db: sa.Connection, change: sa.Update, key: str, version: int | None) -> None:
    """Update a study's row, if it is at `version`, or at any version if that is None.

    This also locks the row, so nobody else writes the study's parts during this transaction.
    """
    is_as_read = sa.true() if version is None else studies.c.version == version
    if not db.execute(change.where(_has_key(key), is_as_read)).rowcount:
        exists = db.execute(sa.select(studies.c.version).where(_has_key(key))).first()
        raise Conflict() if exists else Gone(_NO_KEY)


def _write_parts(db: sa.Connection, key: str, file: bytes | None, words: bytes | None) -> None:
    """Replace the author's parts. A new file has the latest words, so older ones are deleted."""
    replaced = ["words"] if file is None else ["file", "words"]
    authors_parts = _parts_of(hashed(key), is_published=False)
    db.execute(study_parts.delete().where(authors_parts, study_parts.c.name.in_(replaced)))
    for name, content in {"file": file, "words": words}.items():
        if content is not None:
            row = {"study": hashed(key), "is_published": False, "name": name, "content": content}
            db.execute(study_parts.insert().values(**row))


def _copy_parts(db: sa.Connection, key: str, to_published: bool) -> None:
    columns = study_parts.c
    db.execute(study_parts.delete().where(_parts_of(hashed(key), to_published)))
    copies = sa.select(columns.study, sa.literal(to_published), columns.name, columns.content)
    copies = copies.where(_parts_of(hashed(key), not to_published))
    db.execute(study_parts.insert().from_select(list(columns), copies))


def _parts_of(key_hash: str, is_published: bool) -> sa.ColumnElement[bool]:
    return (study_parts.c.study == key_hash) & (study_parts.c.is_published == is_published)


def _has_key(key: str) -> sa.ColumnElement[bool]:
    return (studies.c.key_hash == hashed(key)) & _unexpired()


def _unexpired() -> sa.ColumnElement[bool]:
    is_in_use = ~studies.c.is_temporary | _is_within("UNUSED_DAYS", studies.c.opened)
    return is_in_use & _is_within("STUDY_DAYS", studies.c.saved)


def _is_within(setting: str, day: sa.Column[date]) -> sa.ColumnElement[bool]:
    """Whether a day is as recent as this setting asks. A setting of 0 days means no limit."""
    days = min(hosting.limit(setting), 36_500)
    return day >= date.today() - timedelta(days) if days else sa.true()


def _require_a_place(db: sa.Connection, is_temporary: bool) -> None:
    """A quarter of the places are reserved, so that passing visitors cannot stop all sharing."""
    most = hosting.limit("MAX_STUDIES")
    count = sa.select(sa.func.count()).select_from(studies).where(_unexpired())
    if db.execute(count).scalar_one() >= most:
        raise InputError(f"This server keeps at most {most:,} studies, and is full.")
    temporary = count.where(studies.c.is_temporary)
    if is_temporary and db.execute(temporary).scalar_one() >= most - most // 4:
        raise InputError(
            "This server is nearly full, and saves a new study only if you ask it to, on the "
            "Study page."
        )


def _require_small_enough(*parts: bytes | None) -> None:
    size = max(len(part or b"") for part in parts)
    most = hosting.limit("STUDY_MB")
    if size > most * 2**20:
        raise InputError(
            f"The study takes {size / 2**20:.1f} MB, and this server keeps up to {most} MB of each."
        )
