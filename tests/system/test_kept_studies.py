"""Kept studies, on SQLite and on PostgreSQL."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from fairdash import InputError
from fairdash.storage import schema
from fairdash.storage.kept import Conflict, Gone
from fairdash.storage.keys import new_secret
from fairdash.storage.studies import KeptStudies
from fairdash.study.reading import unpacked
from tests.made_up import ROOT


@pytest.fixture
def store(url):
    opened = KeptStudies(url)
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
    assert store.content(store.with_link(link)) == (1, b"first\0")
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
    key, servers = kept(store), [store, KeptStudies(url)]

    def save(number):
        try:
            return servers[number % 2].save(key, 1, bytes([number])) and number + 1
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(save, range(8)))
    assert store.content(store.with_key(key)) == (2, bytes([winner - 1]))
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
    assert store.content(store.with_key(key)) == (1, b"first\0")
    with store.engine.begin() as db:
        db.execute(schema.studies.update().values(saved=date.today() - timedelta(31)))
    with pytest.raises(Gone):
        store.with_key(key)
    assert store.with_key(kept(store)).version == 1


def test_a_database_of_the_second_version_opens_whole(tmp_path):
    shutil.copy(ROOT / "tests" / "stored" / "rooms-2.db", tmp_path / "rooms.db")
    store = KeptStudies(f"sqlite:///{tmp_path}/rooms.db")
    found = store.with_link("e3d18c2d65b721f3921890d900d135ab")
    assert found == store.with_key("0123456789abcdef" * 2)
    assert (found.readers_download, found.readers_see_comments) == (False, True)
    assert unpacked(store.content(found)[1]).title == "First version"
