"""Each thing that can be wrong with the database gets its own true message."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from fairdash.storage.faults import Broken, Unavailable
from tests.rooms import Rooms, rankings
from tests.system.databases import engine_for, new_postgres_database
from tests.system.server import free_port

RANKINGS = rankings("7", each=14, comments=True)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "rooms.db"


def test_a_database_that_goes_down_and_comes_back(postgres):
    store = Rooms(new_postgres_database(postgres))
    store.all_answer(key := store.room_of(RANKINGS, 1), [1])
    postgres.stop()
    try:
        with pytest.raises(Unavailable, match="Try again") as raised:
            store.all_answer(key, [2])
    finally:
        postgres.start()
    assert not isinstance(raised.value, Broken)
    store.all_answer(key, [2])
    assert list(store.answers_with_key(key)["answer"]) == ["1", "2"]


def test_a_full_disk(file):
    store = Rooms(f"sqlite:///{file}")
    key = store.room_of(RANKINGS, 1)
    with store.engine.connect() as db:
        db.exec_driver_sql("VACUUM")  # migrating leaves free pages
        db.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(Broken, match="disk is full"):
        for step in range(14):
            store.answer(f"{key}1", step, "1", "x" * 500)
    assert len(store.answers_with_key(key)) == step
    store.engine.dispose()
    store.answer(f"{key}1", step, "1", "x" * 500)
    assert len(store.answers_with_key(key)) == step + 1


@pytest.mark.parametrize("pattern", ["rooms.db", "rooms.db*"])
def test_no_answer_is_confirmed_once_the_file_is_deleted(file, pattern):
    store = Rooms(f"sqlite:///{file}")
    key = store.room_of(RANKINGS, 1)
    for one in file.parent.glob(pattern):
        one.unlink()
    for _ in ("the open connection", "a new one"):
        with pytest.raises(Broken, match="was deleted"):
            store.answer(f"{key}1", 0, "1")
        store.engine.dispose()
    assert not file.exists()


def test_an_answer_in_flight_as_the_file_goes_is_refused_and_not_saved_later(file):
    store = Rooms(f"sqlite:///{file}")
    key, away = store.room_of(RANKINGS, 1), file.with_name("away")

    @sa.event.listens_for(store.engine, "after_cursor_execute")
    def move(_, __, statement, *rest):
        if statement.startswith("INSERT") and file.exists():
            file.rename(away)

    with pytest.raises(Broken, match="was deleted"):
        store.answer(f"{key}1", 0, "1")
    away.rename(file)
    assert store.answers_with_key(key).empty


@pytest.mark.parametrize("intact", [0, 200])
def test_a_damaged_file_is_left_as_it_is(file, intact):
    Rooms(f"sqlite:///{file}").engine.dispose()
    file.write_bytes(content := file.read_bytes()[:intact] + b"not a database" * 9_000)
    with pytest.raises(Broken, match="damaged"):
        Rooms(f"sqlite:///{file}")
    assert file.read_bytes() == content


def test_a_read_only_database(url):
    store = Rooms(url)
    key = store.room_of(RANKINGS, 1)
    store.engine.dispose()
    is_file = url.startswith("sqlite")
    as_file = url.replace(":///", ":///file:") + "?mode=ro&uri=true"
    store = Rooms(as_file if is_file else f"{url}?options=-cdefault_transaction_read_only%3Don")
    assert store.room_with_key(key).title == "Mine"
    with pytest.raises(Broken, match="read-only"):
        store.all_answer(key, [1])


@pytest.mark.parametrize(
    "mistyped",
    [
        "postgresql//me:sesame@host/rooms",
        "postgressql://me:sesame@host/rooms",
        "postgresql://me:sesame@host:port/rooms",
        "sqlite://rooms.db",
        "sqlite://",
        "rooms.db",
    ],
)
def test_a_url_of_the_wrong_form(mistyped):
    with pytest.raises(Broken, match="must be postgresql://") as raised:
        Rooms(mistyped)
    assert "sesame" not in str(raised.value)


def test_a_url_with_one_wrong_part(postgres, tmp_path):
    url = postgres.url()
    causes = {
        postgres.url("roms"): "no database of that name",
        url.replace("test@", "tset@"): "name or password",
        url.replace(str(postgres.port), str(free_port())): "Nothing answers",
        f"{url}?ssl_mode=require": "option that is unknown",
        f"sqlite:///{tmp_path}": "cannot be opened",
    }
    for mistyped, cause in causes.items():
        with pytest.raises(Broken, match=cause):
            Rooms(mistyped)


@pytest.mark.parametrize("revision", ["0001", "0003", "ae1027a6acf"])
def test_another_programs_alembic_table(url, revision):
    with (engine := engine_for(url)).begin() as db:
        db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32))")
        db.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{revision}')")
    with pytest.raises(Broken, match="another program's tables"):
        Rooms(url)
    assert sa.inspect(engine).get_table_names() == ["alembic_version"]


def test_other_tables_that_clash_with_nothing_may_stay(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("CREATE TABLE invoices (total)")
    assert "invoices" in sa.inspect(Rooms(f"sqlite:///{file}").engine).get_table_names()
