"""The presenters' password, which guards whatever writes to the server's database."""

import secrets

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.rooms.guesses import PASSWORDS_FOR_AN_ADDRESS, Guesses
from fairdash.ui.session import recovery

_GIVEN = "password given"
_GUESSES = Guesses(PASSWORDS_FOR_AN_ADDRESS, "Wait ten minutes.")


def ask_for_password() -> str:
    """Draw a box for the password if the host has set one, and return what was typed."""
    if not hosting.setting("PRESENTER_PASSWORD"):
        return ""
    return st.text_input("The presenters' password", type="password", width=320)


def require_password(given: str) -> None:
    """Raise unless this is the host's password. Wrong guesses are limited by address."""
    if wanted := hosting.setting("PRESENTER_PASSWORD"):
        _GUESSES.require_allowed(st.context.ip_address)
        if not secrets.compare_digest(given.encode(), wanted.encode()):
            _GUESSES.note_wrong(st.context.ip_address, given)
            raise InputError("That is not the presenters' password. Ask whoever runs this server.")
        st.session_state[_GIVEN] = True
        recovery.hold(_GIVEN, True)


def is_given() -> bool:
    """Whether this tab has given the password, or needs none. It is asked only once."""
    return not hosting.setting("PRESENTER_PASSWORD") or bool(st.session_state.get(_GIVEN))


def require_given() -> None:
    if not is_given():
        raise InputError(
            "This server saves a study only once you give the presenters' password, on the Study "
            "page."
        )
