"""The rooms' store, on SQLite and on PostgreSQL."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from websockets.exceptions import ConnectionClosed

from benchmarks.visitor import visit
from fairdash import InputError
from fairdash.storage import schema
from fairdash.storage.faults import Unavailable
from fairdash.workshop.programme import Programme
from fairdash.workshop.results import RoomResults
from fairdash.workshop.store import NotFound, Store, screen_token
from tests.made_up import ROOT
from tests.system.databases import new_postgres_database
from tests.system.server import dashboard

TABLES = [schema.rooms, schema.people, schema.answers]
RANKINGS = Programme(("7", "8"), comments=True)


@pytest.fixture
def store(url):
    opened = Store(url)
    yield opened
    opened.engine.dispose()


def room_with(store, *tokens, programme=RANKINGS):
    key = store.create_room("A room", programme)
    for token in tokens:
        store.join(store.room_with_key(key).code, token)
    return key


def everything(store):
    with store.engine.connect() as db:
        return [db.execute(table.select()).all() for table in TABLES]


def test_migrations_give_the_schema_even_when_servers_start_together(url):
    with ThreadPoolExecutor() as pool:
        stores = list(pool.map(Store, [url] * 3))
    with stores[0].engine.connect() as db:
        context = MigrationContext.configure(db)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_a_newer_schema_is_refused_untouched(store, url):
    room_with(store, "a")
    with store.engine.begin() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = everything(store)
    with pytest.raises(InputError, match="newer fairdash"):
        Store(url)
    assert everything(store) == before


def test_secrets_are_stored_as_hashes_and_only_the_key_has_a_say(store):
    key = room_with(store, "my-token")
    store.answer("my-token", 0, "4", "private")
    assert not any(
        secret in str(everything(store)) for secret in (key, screen_token(key), "my-token")
    )
    room, other = store.room_with_key(key), room_with(store)
    for wrong in (room.code, screen_token(key), "my-token", ""):
        assert store.answers_with_key(wrong).empty
        for action, *arguments in (
            (store.delete,),
            (store.set_open, False),
            (store.set_revealed, True),
        ):
            with pytest.raises(NotFound):
                action(wrong, *arguments)
    with pytest.raises(NotFound):
        store.show_comment(other, 1, 0, True)


def test_the_screen_sees_only_what_is_revealed_and_chosen(store):
    key = room_with(store, "a")
    store.answer("a", 0, "4", "first\0")
    store.answer("a", 1, "2", "second")
    store.show_comment(key, 1, 0, True)
    assert store.answers_on_screen(screen_token(key)).empty
    store.set_revealed(key, True)
    assert list(store.answers_on_screen(screen_token(key))["comment"]) == ["first", ""]


def test_taps_and_joins_at_once_count_once_across_two_servers(store, url):
    key = room_with(store)
    code, stores = store.room_with_key(key).code, [store, Store(url)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: stores[n % 2].join(code, str(n // 4)), range(40)))
        list(pool.map(lambda n: stores[n % 2].answer(str(n // 4), 0, str(n % 4 + 1)), range(40)))
    table = store.answers_with_key(key)
    assert list(table["number"]) == list(range(1, 11))
    assert sorted(table["item"].str[0]) == ["7"] * 5 + ["8"] * 5
    assert (store.room_with_key(key).joined, store.progress(store.room_with_key(key))) == (
        10,
        (0, 10),
    )


def test_close_reopen_and_delete(store):
    key = room_with(store, "a")
    code = store.room_with_key(key).code
    store.set_open(key, False)
    for action, *arguments in ((store.answer, "a", 0, "3"), (store.join, code, "b")):
        with pytest.raises(InputError, match="closed"):
            action(*arguments)
    store.set_open(key, True)
    store.answer("a", 0, "3")
    assert store.room_with_code(f" {code[:3]}-{code[3:]}".lower()).joined == 1
    store.delete(key)
    assert everything(store) == [[], [], []]


def test_limits(store, monkeypatch):
    monkeypatch.setenv("FAIRDASH_MAX_ROOMS", "1")
    monkeypatch.setenv("FAIRDASH_MAX_PEOPLE", "1")
    code = store.room_with_key(room_with(store, "a")).code
    refused = {
        "at most 1 rooms": lambda: room_with(store),
        "full": lambda: store.join(code, "b"),
        "500 characters": lambda: store.answer("a", 0, "1", "x" * 501),
        "not an answer": lambda: store.answer("a", 0, "7"),
        "current question": lambda: store.answer("a", 3, "1"),
        "one activity": lambda: room_with(store, programme=Programme()),
    }
    for cause, action in refused.items():
        with pytest.raises(InputError, match=cause):
            action()
    assert [len(rows) for rows in everything(store)] == [1, 1, 0]


def test_old_rooms_go_only_when_the_host_says_so(store, monkeypatch):
    room_with(store)
    with store.engine.begin() as db:
        db.exec_driver_sql("UPDATE rooms SET created = '2020-01-01'")
    room_with(store)
    assert len(everything(store)[0]) == 2
    monkeypatch.setenv("FAIRDASH_ROOM_DAYS", "30")
    room_with(store)
    assert len(everything(store)[0]) == 2


def test_a_database_that_goes_down_and_comes_back(postgres):
    store = Store(new_postgres_database(postgres))
    key = room_with(store, "a")
    store.answer("a", 0, "1")
    postgres.stop()
    try:
        with pytest.raises(Unavailable, match="cannot be reached"):
            store.answer("a", 1, "2")
    finally:
        postgres.start()
    store.answer("a", 1, "2")
    assert list(store.answers_with_key(key)["answer"]) == ["1", "2"]


def test_a_full_disk(tmp_path):
    store = Store(f"sqlite:///{tmp_path}/rooms.db")
    key = room_with(store, "a", programme=Programme(("7",), 14, comments=True))
    with store.engine.connect() as db:
        db.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(Unavailable, match="disk is full"):
        for step in range(14):
            store.answer("a", step, "1", "x" * 500)
    assert len(store.person("a").given) == len(store.answers_with_key(key)) == step
    store.engine.dispose()
    store.answer("a", step, "1", "x" * 500)
    assert len(store.answers_with_key(key)) == step + 1


def test_killing_the_server_in_mid_vote_loses_and_doubles_nothing(store, url):
    key = room_with(store, programme=Programme(("7",), 14, questions=20))
    confirmed, queries = {}, {}

    async def vote(address, who, enough):
        with suppress(ConnectionClosed):
            async with visit(f"{address}/Join?room={store.room_with_key(key).code}") as phone:
                await phone.run(phone.answer_buttons[0])
                queries[who], confirmed[who] = phone.query, 0
                while phone.question:
                    await phone.run(phone.answer_buttons[0])
                    confirmed[who] += 1
                    if len(confirmed) == 6 and sum(confirmed.values()) >= 40:
                        enough.set()

    async def scene():
        enough = asyncio.Event()
        with dashboard(environment={"FAIRDASH_DATABASE_URL": url}) as address:
            voters = [asyncio.create_task(vote(address, who, enough)) for who in range(6)]
            await asyncio.wait_for(enough.wait(), 90)
        await asyncio.gather(*voters)
        with dashboard(environment={"FAIRDASH_DATABASE_URL": url}) as address:
            for who, query in queries.items():
                async with visit(f"{address}/Join?{query}") as phone:
                    yield who, (phone.question or 35) - 1

    async def collect():
        return {who: count async for who, count in scene()}

    with ThreadPoolExecutor(1) as apart:  # Playwright's own loop may be running in this thread
        resumed = apart.submit(asyncio.run, collect()).result()
    # One answer may have been committed while its confirmation was still on the way.
    assert all(resumed[who] - confirmed[who] in (0, 1) for who in confirmed)
    steps = store.answers_with_key(key).groupby("number")["step"].agg(list)
    assert sorted(steps) == sorted(list(range(count)) for count in resumed.values() if count)


def test_a_database_of_the_first_version_opens_whole(tmp_path):
    shutil.copy(ROOT / "tests" / "stored" / "rooms-1.db", tmp_path / "rooms.db")
    store, key = Store(f"sqlite:///{tmp_path}/rooms.db"), "9edc1fdc886dd9a11443bab533e95b30"
    room = store.room_with_key(key)
    found = RoomResults(room.programme, store.answers_with_key(key), None)
    assert (room.title, room.joined, store.progress(room)) == ("First version", 2, (1, 21))
    assert list(found.rating_rows()["rating"]) == [1, 2, 3, 4, 5, 6, 1, 6, 5]
    assert found.rating_rows()["comment"].iloc[0] == "Made up, für den Test"
    assert found.notions().people["DP"].item() == pytest.approx(0.142494004)
    assert found.votes()["votes"].sum() == 2
    person = store.person("second")
    assert [step.item for step in person.steps[:2]] == list(found.answers["item"][-2:])
    store.answer("second", 2, "4")
    assert store.person("second").given == "654"
