"""The rooms' store, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from fairdash import InputError
from fairdash.rooms import audience
from fairdash.rooms.audience import Answer
from fairdash.rooms.programme import Programme
from fairdash.rooms.room import NotFound
from fairdash.rooms.store import Progress, RoomStore, screen_token
from fairdash.storage import schema
from tests.rooms import Rooms, rankings, typed
from tests.system.databases import new_postgres_database
from tests.system.postgres import pgbouncer

TABLES = [schema.rooms, schema.people, schema.answers]
RANKINGS = rankings("7", "8", comments=True)


@pytest.fixture
def store(url):
    opened = Rooms(url)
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
        stores = list(pool.map(RoomStore, [url] * 3))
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
        RoomStore(url)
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
            (store.ask, 0),
            (store.ask_again, 0, 2),
            (store.set_removed, 1, True),
            (store.remove_silent,),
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
    code, stores = store.room_with_key(key).code, [store, Rooms(url)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: stores[n % 2].join(code, str(n // 4)), range(40)))
        list(pool.map(lambda n: stores[n % 2].answer(str(n // 4), 0, str(n % 4 + 1)), range(40)))
    table = store.answers_with_key(key)
    assert list(table["number"]) == list(range(1, 11))
    assert sorted(table["item"].str[0]) == ["7"] * 5 + ["8"] * 5
    assert store.progress(store.room_with_key(key)) == Progress(10, 0, 10, 0)


def test_close_reopen_and_delete(store):
    key = room_with(store, "a")
    code = store.room_with_key(key).code
    store.set_open(key, False)
    for action, *arguments in ((store.answer, "a", 0, "3"), (store.join, code, "b")):
        with pytest.raises(InputError, match="closed"):
            action(*arguments)
    store.set_open(key, True)
    store.answer("a", 0, "3")
    assert store.room_with_code(f" {code[:3]}-{code[3:]}".lower()).code == code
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


def test_one_refusal_in_a_batch_leaves_the_others_saved(store):
    key = room_with(store, "a", "b", "c")
    given = {"a": Answer(0, "1"), "b": Answer(0, "9"), "c": Answer(0, "3"), "d": Answer(0, "4")}
    assert set(audience.answer(store, given)) == {"b", "d"}
    assert store.answers_with_key(key)[["number", "answer"]].values.tolist() == [[1, "1"], [3, "3"]]


def test_a_point_with_two_digits(store):
    store.all_answer(key := store.room_of(typed("One", points=11), 2), [11, 10])
    assert list(store.results(key).rating_rows()["rating"]) == [10, 9]  # the scale runs from 0


def test_a_paced_room_takes_only_the_question_that_is_up(store):
    key = room_with(store, "a", "b", programme=typed(paced=True))

    def is_refused(*answer, **more):
        with pytest.raises(InputError, match="moved on"):
            store.answer(*answer, **more)

    is_refused("a", 0, "1")
    store.ask(key, 0)
    is_refused("a", 1, "1")
    store.answer("a", 0, "1")
    store.set_revealed(key, True)
    is_refused("b", 0, "2")
    store.answer("a", 0, "5")  # sent again, by a phone that never heard that it was saved
    store.ask_again(key, 0, 2)
    is_refused("b", 0, "2")
    store.answer("b", 0, "3", round=2)
    store.ask(key, 1)
    store.answer("a", 1, "4")
    assert store.answers_on_screen(screen_token(key)).empty
    store.ask(key, 0)
    assert (store.person("a").due, store.person("b").due) == ((0, 2), None)
    store.set_revealed(key, True)
    shown = store.answers_on_screen(screen_token(key))[["number", "step", "round", "answer"]]
    assert shown.values.tolist() == [[1, 0, 1, "1"], [2, 0, 2, "3"]]


def test_a_round_that_was_revealed_never_takes_another_answer(store, url):
    key, other_server = room_with(store, "a", "b", programme=typed(paced=True)), Rooms(url)

    def state():
        room = other_server.room_with_key(key)
        return room.revealed, other_server.person("b").due

    store.ask(key, 0)
    store.answer("a", 0, "1")
    store.set_revealed(key, True)
    store.ask(key, 1)
    assert state() == (False, (1, 1))
    store.ask(key, 0)
    assert state() == (True, None)
    store.set_revealed(key, False)
    assert state() == (False, None)
    with pytest.raises(InputError, match="not saved"):
        store.answer("b", 0, "2")
    store.ask_again(key, 0, 2)
    assert state() == (False, (0, 2))
    store.set_revealed(key, True)  # with no answers in this round
    store.ask(key, 1)
    assert state() == (False, (1, 1))
    store.ask(key, 0)
    assert (state(), store.room_with_key(key).round) == ((True, None), 2)
    store.ask(key, 2)
    store.set_revealed(key, True)  # every question together
    store.ask(key, 1)
    assert state() == (True, None)
    assert (
        Rooms(url).room_with_key(key).programme.questionnaire.cases == typed().questionnaire.cases
    )


def test_the_places_of_those_who_never_answered_can_be_freed(store):
    store.all_answer(key := store.room_of(RANKINGS, 3), [None, 6, None])
    other = store.room_of(RANKINGS, 1)
    store.remove_silent(key)
    assert [store.person(f"{key}{number}").removed for number in (1, 2, 3)] == [True, False, True]
    assert not store.person(f"{other}1").removed


def test_somebody_who_is_removed_counts_nowhere_until_put_back(store, monkeypatch):
    monkeypatch.setenv("FAIRDASH_MAX_PEOPLE", "2")
    store.all_answer(key := store.room_of(RANKINGS, 2), [1, 6])
    store.set_revealed(key, True)
    store.set_removed(key, 1, True)
    room = store.room_with_key(key)
    for table in (store.answers_with_key(key), store.answers_on_screen(screen_token(key))):
        assert list(table["answer"]) == ["6"]
    assert store.progress(room) == Progress(1, 0, 1, 0)
    with pytest.raises(InputError, match="taken you out"):
        store.all_answer(key, [2])
    store.join(room.code, "in their seat")
    store.set_removed(key, 1, False)
    assert list(store.answers_with_key(key)["answer"]) == ["1", "6"]


def test_through_pgbouncer_in_transaction_mode(postgres):
    with pgbouncer(postgres, new_postgres_database(postgres)) as url:
        stores = [Rooms(url), Rooms(url)]
        key = stores[0].room_of(rankings("8", each=14))
        code = stores[0].room_with_key(key).code

        def take_part(who):
            stores[who % 2].join(code, str(who))
            for step in range(14):
                stores[who % 2].answer(str(who), step, "3")

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(take_part, range(8)))
        assert stores[1].progress(stores[1].room_with_key(key)) == Progress(8, 8, 112, 0)
