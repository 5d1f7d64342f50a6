from dataclasses import replace

import pandas as pd
import pytest

from fairdash import InputError, Study, hosting
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.rooms.guesses import Guesses
from fairdash.rooms.phone import batches
from fairdash.rooms.rehearsal import rehearsal
from fairdash.rooms.store import screen_token
from fairdash.storage.database import configured_url
from fairdash.ui.session import sources
from tests.made_up import survey
from tests.pages.steps import (
    add_file,
    charts,
    figures,
    open_page,
    origins,
    press,
    run,
    small_tables,
    text,
    to_copy,
    upload,
)
from tests.rooms import LOANS, Rooms, choice, rankings, slider, typed

EVERYTHING = rankings("8", comments=True, questions=10, votes=("cancer",))


@pytest.fixture
def store():
    return Rooms(configured_url())


def phone(**message):
    return batches.serve_batch(
        sources.rooms, [batches.Request(batches.Message(**message), "a browser", "192.0.2.1")]
    )[0]


def console(key):
    app = open_page("Workshop")
    field(app, "text_input", "secret key").set_value(key)
    return press(app, "Open the room")


def field(app, kind, label):
    return next(one for one in app.get(kind) if label in one.label)


def created(app):
    return to_copy(press(app, "Create the room"))["The key"]


def projector(key, **settings):
    return open_page("Workshop", screen=screen_token(key), **settings)


@pytest.mark.parametrize(
    ("page", "listening", "expected"),
    [
        ("http://localhost:8501/Workshop", "127.0.0.1", ("http://localhost:8501", False)),
        ("http://localhost:8501/Workshop", "0.0.0.0", ("http://192.0.2.7:8501", True)),
        ("https://example.org/fair/Workshop?x=1", "127.0.0.1", ("https://example.org/fair", True)),
        ("https://a.streamlit.app/~/+/Workshop", "0.0.0.0", ("https://a.streamlit.app", True)),
        ("https://a.streamlit.app/~/+/", "0.0.0.0", ("https://a.streamlit.app", True)),
    ],
)
def test_the_address_for_the_audience(monkeypatch, page, listening, expected):
    monkeypatch.setattr(hosting, "_own_address", lambda: "192.0.2.7")
    assert hosting.audience_address(page, listening) == expected
    monkeypatch.setenv("FAIRDASH_PUBLIC_URL", "https://example.com/x/")
    assert hosting.audience_address(page, listening) == ("https://example.com/x", True)


@pytest.mark.parametrize(
    ("page", "public", "expected"),
    [
        ("https://a.org/fair/Workshop", "", "https://a.org/fair/Join"),
        ("https://a.org/~/+/Workshop", "", "https://a.org/~/+/Join"),
        ("https://a.org/~/+/Workshop", "https://a.org", "https://a.org/~/+/Join"),
        ("https://a.org/~/+/Workshop", "https://a.org/~/+/", "https://a.org/~/+/Join"),
        ("https://a.org/~/+/Workshop", "https://b.org", "https://b.org/Join"),
    ],
)
def test_the_join_address_keeps_the_prefix_of_a_frame(monkeypatch, page, public, expected):
    monkeypatch.setenv("FAIRDASH_PUBLIC_URL", public)
    assert hosting.join_address(page, "0.0.0.0") == (expected, True)


def test_wrong_guesses_are_forgotten_in_time():
    now = [0]
    guesses = Guesses(2, "Wait.", clock=lambda: now[0])
    for guess in "aab":
        guesses.require_allowed("me")
        guesses.note_wrong("me", guess)
    guesses.require_allowed("you")
    with pytest.raises(InputError, match="too many"):
        guesses.require_allowed("me")
    now[0] = 601
    guesses.require_allowed("me")


def test_guessing_blocks_typed_codes_but_never_the_link(store, monkeypatch):
    room = store.room_with_key(store.create_room("Mine", EVERYTHING))
    monkeypatch.setattr(batches, "_GUESSES_BY_ADDRESS", Guesses(2, "Scan it."))
    for code in ("WRONG1", "WRONG2"):
        assert "No room has that code" in phone(room=code).problem
    assert "too many wrong tries" in phone(room=room.code).problem
    assert phone(room=room.code, **{"pass": room.link_pass}).screen["heading"] == "Mine"


def test_ten_wrong_keys_stop_a_browser():
    app = open_page("Workshop")
    for attempt in range(11):
        field(app, "text_input", "secret key").set_value(f"key {attempt}")
        app = press(app, "Open the room")
        assert ("too many" in app.error[0].value) == (attempt == 10)


def test_from_joining_to_the_reveal_and_the_active_data(store):
    key = store.create_room("Mine", EVERYTHING)
    reply = phone(room=store.room_with_key(key).code, me=key[::-1], start=True)
    assert "Fair" not in str(reply.screen)
    for step, value in enumerate("5" * 7 + "A" * 10 + "22"):
        reply = phone(me=key[::-1], answer={"step": step, "value": value, "comment": "my comment"})
    assert "All 19 of your answers are saved" in reply.screen["text"]
    assert not figures(projector(key))

    app = press(console(key), "Reveal")
    assert "Phones cannot reach" in text(app)
    for activity, count in (("ranking", 3), ("quiz", 2), ("vote", 1)):
        screen = projector(key, activity=activity)
        assert len(figures(screen)) == count
        assert "my comment" not in text(screen) and key not in str(screen)
    store.show_comment(key, 1, 0, True)
    about = EVERYTHING.name_of(store.person(key[::-1]).steps[0].item)
    assert f"{about}, rated 5 of 6“my comment”" in text(projector(key))
    app = press(app, "Make the answers a study")
    assert "Observed: the room “Mine”" in text(open_page("Preferences", app))
    app = press(console(key), "Explore the quizzes")
    assert "of 1 participant" in text(open_page("Notions", app, view="results"))


def test_a_room_from_the_open_study_is_shown_beside_it(store):
    app = open_page("Workshop", upload(survey().to_csv(index=False).encode()))
    field(app, "text_input", "no words").set_value("No; Yes")
    assert "Give a question" in text(press(app, "Create the room"))
    field(app, "text_area", "The question").set_value("Is this hiring fair?")
    room = store.room_with_key(key := created(run(app)))
    screen = phone(room=room.code, me=f"{key}1", start=True).screen
    assert "Is this hiring fair?" in screen["question"] and "scholarship" not in str(screen)
    assert (screen["of"], screen["ends"]) == (3, ["1 = No", "5 = Yes"])
    store.all_answer(key, [5])
    store.set_revealed(key, True)
    assert {"This room", "The study"} <= {trace.name for trace in figures(projector(key))[0].data}


def test_the_studys_measure_is_chosen_and_named(store):
    table = survey().rename(columns={"rating": "fairness"}).eval("trust = 6 - fairness")
    app = open_page("Workshop", upload(table.to_csv(index=False).encode()))
    app = run(field(app, "selectbox", "measures").set_value("trust"))
    field(app, "text_input", "no words").set_value("No; Yes")
    field(app, "text_area", "The question").set_value("Do you trust it?")
    baseline = store.room_with_key(created(run(app))).programme.questionnaire.baseline
    assert "for “trust”" in baseline.caveat
    shares = (table["trust"] >= 4).groupby([table["item"], table["condition"]]).mean()
    assert {
        levels: one.estimate for levels, one in baseline.rows_by("").items()
    } == shares.to_dict()


def test_typed_scenarios_and_the_study_that_goes_with_its_room(store):
    app = open_page("Workshop", ask="typed")
    field(app, "text_area", "Your scenarios").set_value(LOANS)
    field(app, "number_input", "Points").set_value(11)
    assert list(small_tables(run(app))[0]["Condition"]) == ["clerk", "program"] * 2
    room = store.room_with_key(key := created(app))
    assert "Nobody has answered" in text(press(app, "Make the answers a study"))
    store.join(room.code, f"{key}1")
    for rating in (11, 1):
        store.all_answer(key, [rating])
    app = open_page("Preferences", press(app, "Make the answers a study"))
    assert origins(app)[0] == "Observed"
    store.delete(key)
    app = open_page("Preferences", app)
    assert "deleted with it" in text(app) and not charts(app)
    assert phone(room=room.code, me=f"{key}1").screen["heading"] == "This room is gone"


@pytest.mark.parametrize(
    ("kind", "box", "words", "refused", "accepted"),
    [
        ("continuous", "Words for the two ends", "No; Yes", "101", "100"),
        ("choice", "The options", "Sam; Kim", "3", "2"),
    ],
)
def test_a_presenter_asks_a_slider_or_a_choice(store, kind, box, words, refused, accepted):
    app = open_page("Workshop", ask="typed")
    field(app, "text_area", "Your scenarios").set_value("A loan is refused.\nA shift is given.")
    app = run(field(app, "radio", "People answer with").set_value(kind))
    field(app, "text_input", box).set_value(words)
    key = created(run(app))
    screen = phone(room=store.room_with_key(key).code, me=f"{key}1", start=True).screen
    if kind == "choice":
        assert screen["choices"] == [("1", "Sam"), ("2", "Kim")]
    else:
        assert (screen["ends"], len(screen["slider"])) == (["0 No", "100 Yes"], 101)
    for value in (refused, "-1", "nan", "1.5", ""):
        assert "not an answer" in phone(me=f"{key}1", answer={"step": 0, "value": value}).problem
    assert not phone(me=f"{key}1", answer={"step": 0, "value": accepted}).problem
    store.all_answer(key, [1])
    assert store.results(key).ratings().kind == kind
    assert (
        origins(open_page("Preferences", press(app, "Make the answers a study")))[0] == "Observed"
    )


def test_a_room_asks_a_studys_amount_or_choice_but_not_its_composite(store, tmp_path):
    amounts = replace(rehearsal(slider()).ratings(), ends=None, scale=[])
    items = pd.DataFrame({"a": amounts.values, "b": amounts.values})
    measures = {
        "fairness": replace(rehearsal(slider()).ratings(), composite=Composite(items)),
        "pay": amounts,
        "pick": rehearsal(choice()).ratings(),
    }
    for name, ratings in measures.items():
        origin = Origin("Observed", "a file")
        measures[name] = replace(ratings, measure=name, siblings=measures, origin=origin)
    Study(measures["fairness"], findings=[]).save(path := tmp_path / "s.fairdash")
    app = open_page("Workshop", add_file(path.read_bytes(), path.name))
    assert field(app, "selectbox", "measures").value == "pay"
    assert "mean of 2 items" in text(run(field(app, "selectbox", "measures").set_value("fairness")))

    for measure, asked in (("pay", (0, 100)), ("pick", ("A clerk", "A program", "Neither"))):
        app = run(field(app, "selectbox", "measures").set_value(measure))
        field(app, "text_area", "The question").set_value("Well?")
        if measure == "pay":
            field(app, "text_input", "What do 0 and 100 mean?").set_value("Nothing; All")
        room = store.room_with_key(key := created(run(app)))
        questionnaire = room.programme.questionnaire
        assert (questionnaire.ends or questionnaire.scale) == asked
        (figure,) = figures(projector(key, rehearsal="true"))
        assert {"This room", "The study"} <= {trace.name for trace in figure.data}
        app = open_page("Workshop", press(app, "All rooms"))


def test_a_ranking_from_the_playground_is_shown_beside_its_metrics(store):
    app = press(open_page("Playground", scenario="Both Unfair"), "Ask a room")
    room = store.room_with_key(key := created(open_page("Workshop", app, ask="playground")))
    screen = phone(room=room.code, me=f"{key}1", start=True).screen
    assert len(screen["table"]["rows"]) == 8 and "Unfair" not in str(screen)
    store.all_answer(key, [6])
    store.set_revealed(key, True)
    row = small_tables(projector(key))[0].iloc[0]
    assert (row["Ranking"], row["The room's share"], row["ARP"]) == ("Both Unfair", "100%", "1.00")


def test_ask_reveal_ask_again_and_see_who_moved(store):
    key = store.room_of(typed(paced=True), 4)
    app = press(console(key), "Ask the first question")
    assert "on your phone" in text(asking := projector(key)) and "clerk" not in text(asking)
    store.all_answer(key, [1, 2, 3, 4])
    app = press(app, "Reveal")
    assert "program: A program refuses a loan." in text(projector(key))
    app = press(app, "Ask again")
    assert not figures(projector(key))
    store.all_answer(key, [5, 2, None, 1])
    app = press(app, "Reveal")
    assert charts(projector(key))[1]["title"] == "2 of 3 moved: 1 up and 1 down"
    assert "At first you chose “1 Unfair”" in phone(me=f"{key}1").screen["text"]
    app = press(app, "Next question")
    assert "night shifts" in text(projector(key))
    app = press(press(app, "Finish"), "Reveal")
    assert "First answers only" in text(projector(key))
    press(app, "Back")
    assert "closed" in phone(me=f"{key}1").screen["heading"]


@pytest.mark.parametrize(
    ("programme", "view"),
    [
        *((EVERYTHING, {"activity": one}) for one in ("ranking", "quiz", "vote")),
        (typed(), {}),
        (slider(), {}),
        (choice(paced=True), {"question": "1"}),
        (typed(paced=True), {"question": "1"}),
        *((rankings("3", "8", votes=("cancer",), paced=True), {"question": n}) for n in "19"),
    ],
)
def test_a_rehearsal_is_labelled_and_stores_nothing(store, programme, view):
    screen = projector(key := store.room_of(programme), rehearsal="true", **view)
    assert origins(screen)[0] == "Simulated"
    assert "Observed" not in text(screen)
    assert store.answers_with_key(key).empty


def test_back_returns_to_the_results_and_only_asking_again_reopens_a_question(store):
    key = store.room_of(typed(paced=True), 2)
    app = press(console(key), "Ask the first question")
    store.all_answer(key, [1, None])
    app = press(press(press(app, "Reveal"), "Next question"), "Back")
    assert "Its results are up" in text(app) and figures(projector(key))
    app = press(app, "Hide")
    assert "until you ask again" in text(app) and not figures(projector(key))
    assert phone(me=f"{key}2").screen["heading"] == "This question is closed"
    press(app, "Ask again")
    assert phone(me=f"{key}2").screen["round"] == 2


def test_an_answer_that_loses_to_another_phones_is_not_dropped_in_silence(store):
    me = f"{store.room_of(EVERYTHING, 1)}1"
    messages = [batches.Message(me=me, answer={"step": 0, "value": value}) for value in "525"]
    replies = batches.serve_batch(
        sources.rooms, [batches.Request(one, "a browser", "192.0.2.1") for one in messages]
    )
    assert ["already answered" in reply.problem for reply in replies] == [False, True, False]


def test_a_full_room_offers_to_free_the_places_of_the_silent(store, monkeypatch):
    monkeypatch.setenv("FAIRDASH_MAX_PEOPLE", "3")
    store.all_answer(key := store.room_of(EVERYTHING, 3), [4])
    app = console(key)
    app.session_state["Remove a participant"] = True
    app = run(app)
    app.session_state["Remove a participant"] = True
    press(app, "Remove the 2 who have not answered")
    assert store.progress(store.room_with_key(key)).joined == 1


def test_a_stored_form_brings_back_a_studys_edited_texts_and_is_checked(store):
    app = open_page("Workshop", upload(survey().to_csv(index=False).encode()))
    field(app, "text_input", "no words").set_value("No; Yes")
    field(app, "text_area", "The question").set_value("Is this hiring fair?")
    draft = run(app).session_state["room draft"]
    study = next(name for name in draft.values if name.startswith("ends ")).removeprefix("ends ")
    first, second, third, *_ = draft.table["Scenario"]
    factors = field(app, "multiselect", "differ by").value
    rows = {first: [False, first, ""], second: [True, second, "Rewritten."], third: "no row"}
    draft.values |= {f"cases {study} {factors}": rows, "title": 7, "pace": "fast", "votes": 1}
    draft.restored, count = True, len(draft.table)
    room = store.room_with_key(created(run(app)))
    questionnaire = room.programme.questionnaire
    assert (len(questionnaire.cases), questionnaire.cases[0].text) == (count - 1, "Rewritten.")
    assert (room.title, questionnaire.question) == ("What is fair?", "Is this hiring fair?")


def test_a_paced_form_says_which_unlike_names_go_together():
    app = open_page("Workshop", ask="typed")
    field(app, "radio", "Pace").set_value(True)
    field(app, "text_area", "Your scenarios").set_value("[Loans|a] 1\n[Bail|b] 2\n[Shifts] 3")
    assert "at the same time: Loans with Bail." in text(run(app))


def test_a_closed_room_says_so(store):
    store.set_open(key := store.room_of(EVERYTHING), False)
    assert "closed" in phone(room=store.room_with_key(key).code).screen["text"]
    assert "closed" in text(projector(key)) and "Scan" not in text(projector(key))


def test_rankings_with_no_condition_are_not_left_out_in_silence():
    app = open_page("Workshop")
    field(app, "toggle", "quiz").set_value(True)
    field(app, "multiselect", "Conditions").set_value([])
    assert "Choose a condition" in press(run(app), "Create").error[0].value
    assert not to_copy(app)


def test_a_password_to_create_and_a_switch_to_turn_rooms_off(monkeypatch):
    monkeypatch.setenv("FAIRDASH_PRESENTER_PASSWORD", "sésame")
    app = press(open_page("Workshop"), "Create")
    assert "not the presenters" in text(app)
    field(app, "text_input", "password").set_value("sésame")
    assert len(created(run(app))) == 32
    monkeypatch.setenv("FAIRDASH_ROOMS", "off")
    assert "switched off" in text(open_page("Workshop"))
    assert "switched off" in phone(room="ABCDEF").problem
    assert not [one for one in open_page("Playground").button if "Ask a room" in one.label]


def test_without_a_database_people_are_told_and_other_pages_work(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path}")
    assert "cannot be opened" in phone(room="ABCDEF").problem
    assert "cannot be opened" in text(open_page("Workshop"))
    assert figures(open_page("Preferences"))
