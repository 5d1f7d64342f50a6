import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError, hosting
from fairdash.storage.database import configured_url
from fairdash.ui.workshop import access
from fairdash.workshop.guesses import Guesses
from fairdash.workshop.programme import Programme
from fairdash.workshop.store import Store, screen_token
from tests.pages.steps import figures, open_page, origins, press, run, text

EVERYTHING = Programme(("8",), comments=True, questions=10, votes=("cancer",))


@pytest.fixture
def store():
    return Store(configured_url())


@given(st.integers(0, 10**9), st.integers(1, 100))
def test_everyone_gets_each_scenario_and_neighbours_cover_all_fourteen(seed, number):
    programme = Programme(("3", "8"))
    mine, theirs = ([step.item for step in programme.steps(n, seed)] for n in (number, number + 2))
    assert len({item.split("|")[1] for item in mine}) == 7
    assert {*mine, *theirs} == {step.item for step in Programme(("3", "8"), 14).steps(number, 0)}


def test_orders_differ():
    assert len({tuple(Programme(("3",), 14).steps(1, seed)) for seed in range(20)}) == 20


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
    monkeypatch.setattr(access, "_CODES", Guesses(2, "Scan it."))
    monkeypatch.setattr("streamlit.runtime.context.ContextProxy.ip_address", "192.0.2.1")
    for code in ("WRONG1", "WRONG2"):
        assert "No room has that code" in text(open_page("Join", room=code))
    assert "too many wrong tries" in text(open_page("Join", room=room.code))
    assert "Mine" in text(open_page("Join", room=room.code, **{"pass": room.link_pass}))


def test_ten_wrong_keys_stop_a_browser():
    app = open_page("Workshop")
    for attempt in range(11):
        app.text_input[-1].set_value(f"key {attempt}")
        app = press(app, "Open the room")
        assert ("too many" in app.error[0].value) == (attempt == 10)


def test_from_joining_to_the_reveal_and_the_active_data(store):
    key = store.create_room("Mine", EVERYTHING)
    phone = press(open_page("Join", room=store.room_with_key(key).code), "Start")
    assert not phone.sidebar.children
    assert "Fair" not in text(phone)
    phone.text_input[0].set_value("my comment")
    for label in ["5"] * 7 + ["Algorithm A"] * 10 + ["Algorithm 2"] * 2:
        phone = press(phone, label)
    assert "All 19 of your answers are saved" in text(phone)
    assert not figures(open_page("Workshop", screen=screen_token(key)))

    console = open_page("Workshop")
    console.text_input[-1].set_value(key)
    console = press(press(console, "Open the room"), "Reveal")
    assert "Phones cannot reach" in text(console)
    for activity, charts in (("ranking", 3), ("quiz", 2), ("vote", 1)):
        screen = open_page("Workshop", screen=screen_token(key), activity=activity)
        assert len(figures(screen)) == charts
        assert not screen.text
        assert key not in str(screen)
    store.show_comment(key, 1, 0, True)
    assert open_page("Workshop", screen=screen_token(key)).text[0].value == "“my comment”"
    console = press(console, "Explore")
    assert "Observed: the room “Mine”" in text(open_page("Preferences", console))
    assert "of 1 participant" in text(open_page("Notions", console, view="results"))


@pytest.mark.parametrize("activity", ["ranking", "quiz", "vote"])
def test_a_rehearsal_is_labelled_and_stores_nothing(store, activity):
    key = store.create_room("Mine", EVERYTHING)
    screen = open_page("Workshop", screen=screen_token(key), rehearsal="true", activity=activity)
    assert origins(screen)[0] == "Simulated"
    assert "Observed" not in text(screen)
    assert store.answers_with_key(key).empty


def test_a_closed_room_says_so(store):
    store.set_open(key := store.create_room("Mine", EVERYTHING), False)
    assert "closed" in text(open_page("Join", room=store.room_with_key(key).code))


def test_a_password_to_create_and_a_switch_to_turn_rooms_off(monkeypatch):
    monkeypatch.setenv("FAIRDASH_PRESENTER_PASSWORD", "sésame")
    app = press(open_page("Workshop"), "Create")
    assert "not the presenters" in text(app)
    next(box for box in app.text_input if "password" in box.label).set_value("sésame")
    assert "secret key" in text(press(run(app), "Create"))
    monkeypatch.setenv("FAIRDASH_ROOMS", "off")
    assert all("switched off" in text(open_page(name)) for name in ("Workshop", "Join"))


def test_without_a_database_people_are_told_and_other_pages_work(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path}")
    app = open_page("Join", room="ABCDEF")
    assert ("cannot be reached" in text(app), app.button[0].label) == (True, "Try again")
    assert figures(open_page("Preferences"))
