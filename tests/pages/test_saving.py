"""A study is saved as its author works, and readers get what she publishes."""

from dataclasses import replace

import pytest
import sqlalchemy as sa

from fairdash import Study, read_ratings
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.locations import EXAMPLE_STUDY
from fairdash.storage import schema
from fairdash.storage.database import configured_url
from fairdash.storage.faults import Unavailable
from fairdash.storage.studies import StudyStore
from fairdash.ui.session import working_copies
from fairdash.ui.session import working_copy as saved_copies
from tests.made_up import survey
from tests.pages.steps import (
    add_file,
    browser_with,
    draft,
    open_page,
    press,
    run,
    text,
    to_copy,
    upload,
    working_copy,
)
from tests.rooms import Rooms, typed

CSV = survey().to_csv(index=False).encode()
DRAFT = Study(read_ratings(survey()), title="Hiring")
SAVED = "Saved]"  # The end of the green badge.


@pytest.fixture(autouse=True)
def own_server(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path}/rooms.db")
    monkeypatch.setenv("FAIRDASH_PUBLIC_URL", "https://fairdash.invalid")
    monkeypatch.setattr(working_copies, "_copies", {})


@pytest.fixture
def author():
    return open_page("Study", upload(CSV, "hiring.csv"), view="words")


def restart():
    working_copies._copies.clear()


def control(app, kind, label):
    return next(element for element in app.get(kind) if label in element.label)


def write(app, label, value):
    kind = "text_area" if label == "Summary" else "text_input"
    return run(control(app, kind, label).set_value(value))


def study(app):
    return working_copy(app).current.study


def another_tab(app, page="Study"):
    return open_page(page, browser_with(app), data=app.session_state["open"].active)


def share(app):
    press(open_page("Study", app, view="share"), "Share a live link")
    link = to_copy(app)["The link for readers"].partition("?data=")[2]
    open_page("Study", app, view="words")
    return link


def readers_title(link):
    return open_page("Findings", data=link).title[0].value


def rows():
    store = StudyStore(configured_url())
    with store.engine.connect() as db:
        count = db.scalar(sa.select(sa.func.count()).select_from(schema.studies))
    store.engine.dispose()
    return count


def from_a_room():
    rooms = Rooms(configured_url())
    rooms.all_answer(key := rooms.room_of(typed(), 2, "Loans"), [1, 2])
    app = open_page("Workshop")
    control(app, "text_input", "secret key").set_value(key)
    return press(press(app, "Open the room"), "Make the answers a study"), rooms, key


STARTS = {
    "an upload": lambda: upload(CSV),
    "a room": lambda: from_a_room()[0],
    "an opened file": lambda: add_file(EXAMPLE_STUDY.read_bytes(), "mine.fairdash"),
    "notes": lambda: open_page(
        "Findings", press(open_page("Preferences"), "Add to findings"), data="notes"
    ),
    "the example": lambda: open_page("Findings", data="example"),
    "scenarios alone": lambda: press(open_page("Study"), "Start with scenarios"),
}


@pytest.mark.parametrize("start", STARTS)
def test_every_kind_of_study_outlasts_a_restart(start):
    app = write(open_page("Study", STARTS[start](), view="words"), "Title", "Mine")
    before = study(app)
    assert SAVED in text(app) and rows() == 1
    restart()
    after = study(another_tab(app))
    assert after is not before and after.title == "Mine"
    assert (after.findings, after.scenarios) == (before.findings, list(before.scenarios))
    assert len(after.ratings or ()) == len(before.ratings or ())


def test_editing_the_example_leaves_it_as_it_was_for_others():
    write(open_page("Study", data="example", view="words"), "Title", "Mine")
    assert "Who should sift" in open_page("Findings", data="example").title[0].value


def test_a_second_tab_adds_to_the_same_notes():
    first = press(open_page("Preferences"), "Add to findings")
    second = press(open_page("Comparisons", browser_with(first)), "Add to findings")
    assert len(study(open_page("Findings", second, data="notes")).findings) == 2 and rows() == 1


def test_a_change_of_words_packs_no_ratings_and_keeps_the_results(author, monkeypatch):
    open_page("Study", draft(author), view="words")
    packed, identity = [], working_copy(author).current.identity
    pack = saved_copies.study_to_bytes
    monkeypatch.setattr(saved_copies, "study_to_bytes", lambda one: packed.append(one) or pack(one))
    press(open_page("Findings", write(author, "Summary", "In short.")), "Remove")
    assert not packed and working_copy(author).current.identity == identity
    control(open_page("Study", author, view="design"), "multiselect", "").set_value(["item"])
    press(author, "State the design")
    assert len(packed) == 1 and working_copy(author).current.identity != identity
    restart()
    again = study(another_tab(author))
    assert (again.summary, list(again.ratings.design.varied)) == ("In short.", ["item"])


@pytest.mark.parametrize("through_another_server", [False, True])
def test_two_tabs_that_change_different_things_keep_both(author, through_another_server):
    if through_another_server:
        restart()
    other = write(another_tab(author), "Summary", "Theirs")
    if through_another_server:
        restart()
    write(author, "Title", "Mine")
    restart()
    both = study(another_tab(other))
    assert (both.title, both.summary) == ("Mine", "Theirs")


@pytest.mark.parametrize("through_another_server", [False, True])
@pytest.mark.parametrize(
    ("choice", "titles"),
    [("keep mine as a copy", ["First", "My copy: Second"]), ("Save mine over", ["Second"])],
)
def test_two_tabs_never_overwrite_each_other_silently(
    author, choice, titles, through_another_server
):
    if through_another_server:
        restart()
    other = another_tab(author)
    if through_another_server:
        restart()
    write(author, "Title", "First")
    if through_another_server:
        restart()
    shown = text(write(other, "Title", "Second"))
    assert "has also changed the title" in shown and SAVED not in shown
    assert study(another_tab(author)).title == "First"
    press(other, choice)
    assert control(other, "text_input", "Title").value == titles[0] and SAVED in text(other)
    assert list(other.session_state["new keys studies"].values()) == titles
    restart()
    assert study(another_tab(author)).title == titles[0]


def test_a_tab_cannot_undo_a_change_that_it_has_not_seen(author):
    write(another_tab(write(author, "Title", "Mine")), "Summary", "Theirs")
    assert "changed in another tab" in text(press(author, "Undo"))
    assert (study(author).title, study(author).summary) == ("Mine", "Theirs")


def test_readers_see_changes_once_they_are_published(author):
    link = share(author)
    assert "Readers see this version" in text(author)
    write(author, "Title", "Second")
    assert readers_title(link) == "Hiring" and "Readers do not see" in text(author)
    press(author, "Publish changes")
    assert readers_title(link) == "Second"
    press(write(author, "Title", "Third"), "Discard changes")
    assert control(author, "text_input", "Title").value == "Second"
    assert "Readers see this version" in text(author)
    assert study(press(author, "Undo")).title == "Third" and readers_title(link) == "Second"


def test_several_steps_are_undone_and_redone_and_a_run_of_typing_is_one():
    author = open_page("Study", add_file(study_to_bytes(DRAFT), "hiring.fairdash"), view="words")
    findings = study(author).findings
    for title in ("M", "Mi ", "Mi ne"):
        assert control(write(author, "Title", title), "text_input", "Title").value == title
    open_page("Findings", author)
    press(press(author, "Remove"), "Remove")
    assert study(author).findings == findings[2:]
    assert study(press(press(author, "Undo"), "Undo")).findings == findings
    assert study(press(author, "Undo")).title == "Hiring"
    assert "Undo" not in [button.label for button in author.button]
    press(author, "Redo")
    restart()
    again = study(another_tab(author))
    assert (again.title, again.findings) == ("Mi ne", findings)


def test_text_whose_callback_was_missed_is_saved_by_the_next_run(author):
    author.session_state[control(author, "text_input", "Title").key] = "Typed"
    assert study(run(author)).title == "Typed" and SAVED in text(author)


def test_undo_never_gives_readers_back_a_permission(author):
    share(author)
    copy = working_copy(author)
    for is_allowed, title in ((True, "Allowed"), (False, "No longer")):
        changed = replace(copy.current.study, readers_download=is_allowed, title=title)
        copy.change(copy.current, replace(copy.current, study=changed))
    copy.undo()
    copy.refresh()
    assert copy.current.study.title == "Allowed"
    assert not copy.current.study.readers_download and not copy.kept.readers_download


def test_a_separate_study_leaves_an_untouched_one_alone(author):
    first = author.session_state["open"].active
    upload(survey(1).iloc[:, :3].to_csv(index=False).encode(), "second.csv", author)
    assert study(author).title == "Second" and rows() == 2
    assert open_page("Findings", author, data=first).title[0].value == "Hiring"


def test_edits_come_back_after_wrong_settings_files():
    app = add_file(CSV)
    held, own = app.session_state["upload"], ImportSettings(design=["item"])
    app.session_state["upload"] = replace(held, files=(replace(held.files[0], edits=own),))
    for wrong in ("nothing", "nowhere"):
        add_file(ImportSettings(design=[wrong]).to_json().encode(), f"{wrong}.json", app)
        assert "has replaced the changes that you had made" in text(app)
    assert press(app, "Bring my changes back").session_state["upload"].edits == own
    assert "has replaced" not in text(app)


def test_the_upload_control_says_where_the_study_goes_and_for_how_long():
    shown = text(open_page("Data"))
    assert "saved on this server as you work" in shown and "30 days unopened" in shown


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("KEEPING", "off", "does not keep or share"),
        ("PRESENTER_PASSWORD", "sesame", "presenters' password"),
        ("MAX_STUDIES", "0", "is full"),
        ("DURABLE_DISK", "off", "may be wiped"),
    ],
)
def test_a_server_that_cannot_keep_it_says_so_first_and_never_says_saved(
    monkeypatch, name, value, reason
):
    monkeypatch.setenv(f"FAIRDASH_{name}", value)
    before = text(open_page("Data"))
    assert reason in before and "saved on this server as you work" not in before
    app = write(open_page("Study", upload(CSV), view="words"), "Title", "Mine")
    assert "Saved" not in text(app) and rows() == (name == "DURABLE_DISK")
    shown = text(open_page("Study", app, view="share"))
    assert reason in shown and "Saved" not in shown and "Last saved" not in shown
    assert study(another_tab(app)).title == "Mine"


def test_a_study_that_is_too_large_is_packed_once_and_stays_in_memory(monkeypatch):
    monkeypatch.setenv("FAIRDASH_STUDY_MB", "0")
    app = open_page("Study", upload(CSV), view="words")
    monkeypatch.setattr(saved_copies, "study_to_bytes", None)
    assert "keeps up to 0 MB" in text(write(app, "Title", "Mine")) and SAVED not in text(app)
    assert study(another_tab(app)).title == "Mine"


def test_the_password_is_asked_once_and_switching_keeping_off_ends_links(monkeypatch):
    monkeypatch.setenv("FAIRDASH_PRESENTER_PASSWORD", "sesame")
    app = press(open_page("Study", upload(CSV), view="share"), "Keep on")
    assert "not the presenters' password" in text(app) and not rows()
    control(app, "text_input", "password").set_value("sesame")
    link = share(press(app, "Keep on"))
    add_file(EXAMPLE_STUDY.read_bytes(), "mine.fairdash", app)
    assert rows() == 2
    monkeypatch.setenv("FAIRDASH_KEEPING", "off")
    assert "switched off" in text(open_page("Findings", data=link))
    share_view = open_page("Study", data="example", view="share")
    assert "Keep on this server" not in [button.label for button in share_view.button]


def test_a_change_made_while_the_database_is_away_is_saved_later(author, monkeypatch):
    def fail(*_, **__):
        raise Unavailable("The database cannot be reached.")

    with monkeypatch.context() as away:
        for method in ("with_key", "save"):
            away.setattr(StudyStore, method, fail)
        shown = text(write(author, "Title", "Mine"))
    assert "cannot be reached" in shown and SAVED not in shown
    assert SAVED in text(press(author, "Try again"))
    restart()
    assert study(another_tab(author)).title == "Mine"


def test_deleting_ends_the_link_and_another_tab_can_save_the_study_again(author):
    link, other = share(author), another_tab(author)
    open_page("Study", author, view="share")
    press(run(control(author, "checkbox", "I have downloaded").check()), "Delete it from")
    assert not rows() and "opens no study" in text(open_page("Findings", data=link))
    shown = text(write(other, "Title", "Late"))
    assert "has been deleted" in shown and SAVED not in shown and not rows()
    press(open_page("Study", other, view="share"), "Keep on this server")
    restart()
    assert study(another_tab(other)).title == "Late"


@pytest.mark.parametrize("is_worked_on", [False, True])
def test_a_rooms_study_goes_with_the_room_unless_it_was_worked_on(is_worked_on):
    app, rooms, key = from_a_room()
    if is_worked_on:
        write(open_page("Study", app, view="words"), "Title", "Mine")
    rooms.delete(key)
    assert rows() == is_worked_on


def test_when_memory_runs_short_saved_studies_go_first_and_are_read_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("FAIRDASH_KEEPING", "off")
        unsaved = upload(CSV)
    monkeypatch.setattr(working_copies, "MEGABYTES", 2.5 * working_copy(unsaved).size / 2**20)
    saved, newest = upload(CSV, "saved.csv"), upload(CSV)
    assert working_copies.everything() == [working_copy(unsaved), working_copy(newest)]
    assert study(another_tab(saved)).title == "Saved"
