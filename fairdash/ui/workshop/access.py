"""The store, and who may get into which room."""

import secrets

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.storage.database import configured_url
from fairdash.workshop import guesses
from fairdash.workshop.guesses import Guesses
from fairdash.workshop.store import NotFound, Room, Store

_WAIT = "Wait ten minutes."
_BY_BROWSER = Guesses(guesses.FOR_A_BROWSER, _WAIT)
_CODES = Guesses(guesses.CODES_FOR_AN_ADDRESS, "Scan the QR code instead, or wait ten minutes.")


def store() -> Store:
    if hosting.is_off("ROOMS"):
        raise InputError("Workshop rooms are switched off on this server.")
    return _store(configured_url())


def room_with_code(code: str, link_pass: str) -> Room:
    """The room's own link always works, so nobody's guesses can shut an audience out."""
    try:
        room: Room | NotFound = store().room_with_code(code)
    except NotFound as error:
        room = error
    if isinstance(room, Room) and secrets.compare_digest(
        link_pass.encode(), room.link_pass.encode()
    ):
        return room
    limits = ((_BY_BROWSER, _browser()), (_CODES, st.context.ip_address))
    for limit, guesser in limits:
        limit.require_allowed(guesser)
    if isinstance(room, Room):
        return room
    for limit, guesser in limits:
        limit.note_wrong(guesser, code)
    raise room


def room_with_key(key: str) -> Room:
    _BY_BROWSER.require_allowed(_browser())
    try:
        return store().room_with_key(key)
    except NotFound:
        _BY_BROWSER.note_wrong(_browser(), key)
        raise


def _browser() -> str:
    return str(st.session_state.setdefault("browser", secrets.token_hex(8)))


@st.cache_resource(max_entries=1, show_spinner=False)
def _store(url: str) -> Store:
    return Store(url)
