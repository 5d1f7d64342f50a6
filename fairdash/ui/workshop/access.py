"""A presenter's rooms. The browser holds their keys, and the address says which one is open."""

import secrets
import time

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms import guesses
from fairdash.rooms.guesses import Guesses
from fairdash.rooms.room import NotFound, Room
from fairdash.storage.keys import id_of, key_in
from fairdash.ui.notions import loaded
from fairdash.ui.session import address, open_study, sources
from fairdash.ui.widgets import menu, show
from fairdash.ui.widgets.components import keyring

_GUESSES_BY_BROWSER = Guesses(guesses.FOR_A_BROWSER, "Wait ten minutes.")
_NOTICE_SECONDS = 10  # A notice lasts, as the console's last refresh may rerun the page.
_STUDY_STAYS = "The study that you made from it and worked on stays: delete it under Study."


def open_room() -> tuple[str, Room] | None:
    """The secret key and the room that the address names, if this browser holds that key."""
    opened = _named_room()
    notice, when = st.session_state.get("room notice", ("", 0))
    if notice and not opened and time.monotonic() - when < _NOTICE_SECONDS:
        address.current().notices.append(notice)
    return opened


def _set_notice(notice: str) -> None:
    st.session_state["room notice"] = notice, time.monotonic()


def _close_deleted_room(key: str, notice: str) -> None:
    study_stays = open_study.close_room(key)
    _set_notice(f"{notice} {_STUDY_STAYS}" if study_stays else notice)


def _named_room() -> tuple[str, Room] | None:
    room_id = "".join(address.get("room"))
    if not room_id or is_awaited():
        return None
    if key := keyring.ROOMS.with_id(room_id):
        try:
            return key, sources.rooms().room_with_key(key)
        except NotFound:
            _close_deleted_room(key, "That room has been deleted.")
    else:
        _set_notice("This browser does not have that room's key. Paste it below.")
    address.put("room")
    return None


def is_awaited() -> bool:
    """Whether the browser has yet to say which keys it holds."""
    return (
        bool(address.get("room"))
        and not keyring.browser_has_reported()
        and not keyring.ROOMS.known()
    )


def enter(key: str) -> None:
    """Open the room with this key, and have the browser remember the key."""
    room = sources.rooms().room_with_key(key)
    keyring.ROOMS.remember(key, f"{room.title} (code {room.code})")
    address.clear()
    address.change("room", [id_of(key)])
    _set_notice("")


def forget(key: str) -> None:
    keyring.ROOMS.forget(key)
    address.clear()


def delete(key: str, room: Room) -> None:
    sources.rooms().delete(key)
    loaded.drop(room.origin)
    _close_deleted_room(key, "The room and its answers are deleted.")
    address.clear()


def your_rooms() -> None:
    """List the rooms that this browser remembers, above a box for the key of another."""
    with st.container(border=True):
        st.subheader("Your rooms", anchor=False)
        with st.container(gap="xxsmall"):
            for key, title in reversed(keyring.ROOMS.known().items()):
                menu.link("Workshop", for_markdown(title), {"room": id_of(key)})
            if not keyring.ROOMS.known():
                st.caption("This browser remembers each room that you create or open.")
        with st.form("return", border=False):
            help = "Paste the key, or all of the file that it was saved in."
            pasted = st.text_input(
                "A room's secret key", type="password", autocomplete="off", help=help
            )
            problem = st.empty()
            if st.form_submit_button("Open the room"):
                try:
                    _enter_pasted(key_in(pasted))
                except InputError as error:
                    with problem:
                        show.problem(error)
                else:
                    st.rerun()


def _enter_pasted(key: str) -> None:
    browser = st.session_state.setdefault("browser", secrets.token_hex(8))
    _GUESSES_BY_BROWSER.require_allowed(browser)
    try:
        enter(key)
    except NotFound:
        _GUESSES_BY_BROWSER.note_wrong(browser, key)
        raise
