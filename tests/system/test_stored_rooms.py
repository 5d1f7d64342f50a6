"""Rooms and studies that earlier versions stored open whole, on either database."""

import json
import shutil

import pytest
import sqlalchemy as sa

from fairdash.rooms.charts.question import question_charts
from fairdash.rooms.store import Progress
from fairdash.storage.keys import id_of
from fairdash.storage.migrating import migrate
from fairdash.storage.studies import StudyStore
from fairdash.ui.session import working_copies
from fairdash.ui.session.study_parts import study_from
from tests.made_up import ROOT
from tests.pages.steps import browser_with, open_page, text
from tests.rooms import Rooms
from tests.system.databases import engine_for


def restore(version, url, folder):
    """The stored file itself; or for PostgreSQL its rows, in the tables of its revision."""
    target = engine_for(url)
    copy = target.url.database if url.startswith("sqlite") else folder / "copy.db"
    shutil.copy(ROOT / "tests" / "stored" / f"rooms-{version}.db", copy)
    if not url.startswith("sqlite"):
        migrate(target, f"000{version}")
        with engine_for(f"sqlite:///{copy}").connect() as old, target.begin() as new:
            tables = ("rooms", "people", "answers", "studies", "saved_studies", "study_parts")
            for name in filter(sa.inspect(old).has_table, tables):
                ours, theirs = (sa.Table(name, sa.MetaData(), autoload_with=d) for d in (old, new))
                if rows := old.execute(ours.select()).mappings().all():
                    new.execute(theirs.insert(), rows)
    target.dispose()
    return Rooms(url)


def test_the_released_version(url, tmp_path):
    store, key = restore(1, url, tmp_path), "9edc1fdc886dd9a11443bab533e95b30"
    room, found = store.room_with_key(key), store.results(key)
    assert (room.title, store.progress(room)) == ("First version", Progress(2, 1, 21, 0))
    assert list(found.rating_rows()["rating"]) == [1, 2, 3, 4, 5, 6, 1, 6, 5]
    assert found.rating_rows()["comment"].iloc[0] == "Made up, für den Test"
    assert found.notions().people["DP"].item() == pytest.approx(0.142494004)
    assert found.votes()["votes"].sum() == 2
    for token, number in (("first", 1), ("second", 2)):
        asked = list(found.answers["item"][found.answers["number"] == number])
        assert [step.item for step in store.person(token).steps[: len(asked)]] == asked

    assert (store.person("first").due, store.person("second").due) == (None, (2, 1))
    for step, value in enumerate("43215ABABABABAB12", 2):
        store.answer("second", step, value)
    store.join(room.code, "third")
    assert store.person("third").number == 3
    assert store.progress(room) == Progress(3, 2, 38, 0)
    (studies := StudyStore(url)).keep(key, b"a study")
    assert studies.with_key(key).version == 1
    store.delete(key)
    with store.engine.connect() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM answers").scalar() == 0


def test_a_study_of_the_second_version_opens_at_both_its_addresses(url, tmp_path, monkeypatch):
    restore(2, url, tmp_path)
    store, key = StudyStore(url), "0123456789abcdef" * 2
    found = store.with_link("e3d18c2d65b721f3921890d900d135ab")
    assert found == store.with_key(key)
    assert (found.readers_download, found.readers_see_comments) == (False, True)
    assert not found.is_temporary and not found.has_unpublished_changes
    assert store.latest(found) == store.published(found)
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", url)
    monkeypatch.setattr(working_copies, "_copies", {})
    author = browser_with()
    author.session_state["report"]["keys"]["studies"] = json.dumps({key: "First version"})
    open_page("Findings", author, data=f"kept-{id_of(key)}")
    assert author.title[0].value == "First version" and "Readers see this version" in text(author)
    assert open_page("Findings", data=f"shared-{found.link}").title[0].value == "First version"


def test_a_study_of_the_fourth_version_has_its_unpublished_changes(url, tmp_path):
    restore(4, url, tmp_path)
    store = StudyStore(url)
    found = store.with_key("fedcba9876543210" * 2)
    author, readers = study_from(store.latest(found)), study_from(store.published(found))
    assert (author.title, readers.title) == ("Not published yet", "Published")
    assert len(author.ratings) == len(readers.ratings) == 180 and len(author.findings) == 5


def test_the_third_version(url, tmp_path):
    store, key = restore(3, url, tmp_path), "a7f16ea95c7d27a45e4c6917ecc255be"
    found = store.results(key)
    questionnaire = found.programme.questionnaire
    assert (questionnaire.question, questionnaire.scale[-1], questionnaire.cases[0].name) == (
        "Is it fair?",
        "10 Fair",
        "First",
    )
    assert (questionnaire.cases[0].ranking.names, questionnaire.cases[0].awards) == (
        ("Ana", "Bo"),
        (2.0, 1.0),
    )
    assert questionnaire.baseline.rows[0].counts == (1,) * 11
    assert list(found.rating_rows()["rating"]) == [10, 0]
    assert list(found.comments()["about"]) == ["First, rated 9 of 10 when asked again"]
    assert store.person("third").removed
    store.answer("second", 0, "2", round=2)
    assert question_charts(store.results(key), 0)[1].title == "2 of 2 moved: 1 up and 1 down"
    store.set_revealed(key, True)
    store.ask(key, 1)
    store.ask(key, 0)
    reopened = Rooms(url).room_with_key(key)
    assert (reopened.revealed, reopened.round) == (True, 2)
    assert reopened.programme.questionnaire.cases == questionnaire.cases
