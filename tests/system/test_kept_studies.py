"""Kept studies, on SQLite and on PostgreSQL."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from fairdash import InputError
from fairdash.storage import schema
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.saved_study import Conflict, Content, Gone
from fairdash.storage.studies import StudyStore


@pytest.fixture
def store(url):
    opened = StudyStore(url)
    yield opened
    opened.engine.dispose()


def kept(store, content=b"first\0"):
    store.keep(key := new_secret(), content)
    return key


def test_only_the_key_has_a_say_and_only_its_hash_is_stored(store):
    store.share(key := kept(store))
    link = store.with_key(key).link
    with store.engine.connect() as db:
        assert key not in str(db.execute(schema.studies.select()).all())
    assert store.published(store.with_link(link)) == Content(1, b"first\0")
    assert (
        not store.with_link(link).readers_download
        and not store.with_link(link).readers_see_comments
    )
    for other in (link, store.with_key(key).key_hash, "", "\0"):
        for action in (
            store.with_key,
            store.withdraw,
            store.delete,
            lambda k: store.save(k, 1, b""),
        ):
            with pytest.raises(Gone):
                action(other)
    store.withdraw(key)
    for gone in (link, key, "", "\0", "None"):
        with pytest.raises(Gone):
            store.with_link(gone)


def test_of_saves_at_once_on_two_servers_exactly_one_is_confirmed(store, url):
    key, servers = kept(store), [store, StudyStore(url)]

    def save(number):
        try:
            return servers[number % 2].save(key, 1, bytes([number])) and number + 1
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(save, range(8)))
    assert store.latest(store.with_key(key)) == Content(2, bytes([winner - 1]))
    assert store.save(key, 1, bytes([winner - 1])) == 2  # the same save again is no conflict
    servers[1].engine.dispose()


def test_a_save_leaves_the_link_and_the_permissions_alone(store):
    store.share(key := kept(store))
    store.allow(key, readers_download=True)
    before = store.with_key(key)
    store.save(key, 1, b"second")
    store.share(key)
    assert (store.with_key(key).link, store.with_key(key).readers_download) == (before.link, True)


def test_quotas(store, monkeypatch):
    for name, value in {"MAX_STUDIES": 1, "STUDY_MB": 1, "STUDY_DAYS": 30}.items():
        monkeypatch.setenv(f"FAIRDASH_{name}", str(value))
    key = kept(store)
    with pytest.raises(InputError, match="at most 1 studies"):
        kept(store)
    with pytest.raises(InputError, match="up to 1 MB"):
        store.save(key, 1, bytes(2**20 + 1))
    assert store.latest(store.with_key(key)) == Content(1, b"first\0")
    with store.engine.begin() as db:
        db.execute(schema.studies.update().values(saved=date.today() - timedelta(31)))
    with pytest.raises(Gone):
        store.with_key(key)
    assert store.with_key(kept(store)).version == 1


def test_words_are_saved_beside_the_file_and_readers_get_what_was_published(store):
    store.save(key := kept(store), 1, words=b"one")
    store.share(key, 2)
    store.save(key, 2, words=b"two")
    row = store.with_key(key)
    assert row.has_unpublished_changes
    assert store.latest(row) == Content(3, b"first\0", b"two")
    assert store.published(row) == Content(2, b"first\0", b"one")
    for stale in (store.share, store.discard_changes):
        with pytest.raises(Conflict):
            stale(key, 2)
    store.save(key, 3, b"second")
    assert store.latest(row) == Content(4, b"second")
    store.discard_changes(key, 4)
    assert store.latest(row) == store.published(row) == Content(5, b"first\0", b"one")
    store.withdraw(key)
    with pytest.raises(Gone):
        store.published(row)
    store.delete(key)
    with store.engine.connect() as db:
        assert not db.execute(schema.study_parts.select()).all()


def test_temporary_studies_expire_unopened_and_leave_places_for_sharing(store, monkeypatch):
    monkeypatch.setenv("FAIRDASH_MAX_STUDIES", "4")
    left, visited, shared = keys = [new_secret() for _ in range(3)]
    for key in keys:
        store.keep(key, b"", is_temporary=True)
    with pytest.raises(InputError, match="nearly full"):
        store.keep(new_secret(), b"", is_temporary=True)
    permanent = kept(store)
    store.share(shared)

    def last_opened(days, *keys):
        change = schema.studies.update().where(schema.studies.c.key_hash.in_(map(hashed, keys)))
        with store.engine.begin() as db:
            db.execute(change.values(opened=date.today() - timedelta(days)))

    last_opened(31, left, shared, permanent)
    last_opened(30, visited)
    with pytest.raises(Gone):
        store.with_key(left)
    store.with_key(visited)
    assert store.with_key(visited).opened == date.today()
    store.keep(new := new_secret(), b"", is_temporary=True)
    with store.engine.connect() as db:
        stored = {row.key_hash for row in db.execute(schema.studies.select())}
    assert stored == set(map(hashed, (visited, shared, permanent, new)))


OPEN_EACH = """
import alembic.command
from fairdash.storage.database import open_database
for url in iter(input, ""):
    try:
        open_database(url).dispose()
        print("opened", flush=True)
    except Exception as error:
        print(repr(error.__cause__ or error).replace("\\n", " "), flush=True)
"""


def test_servers_that_open_a_new_sqlite_file_together_all_start(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    servers = [subprocess.Popen([sys.executable, "-c", OPEN_EACH], **pipes) for _ in range(2)]
    try:
        for attempt in range(30):
            for server in servers:
                print(f"sqlite:///{tmp_path}/{attempt}.db", file=server.stdin, flush=True)
            assert [server.stdout.readline() for server in servers] == ["opened\n"] * 2
    finally:
        for server in servers:
            server.communicate("\n")
