"""The presenters' password, which guards whatever writes to the server's database."""

import secrets

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.workshop.guesses import PASSWORDS_FOR_AN_ADDRESS, Guesses

_PASSWORDS = Guesses(PASSWORDS_FOR_AN_ADDRESS, "Wait ten minutes.")


def ask_for_password() -> str:
    if not hosting.setting("PRESENTER_PASSWORD"):
        return ""
    return st.text_input("The presenters' password", type="password", width=320)


def require_password(given: str) -> None:
    if wanted := hosting.setting("PRESENTER_PASSWORD"):
        _PASSWORDS.require_allowed(st.context.ip_address)
        if not secrets.compare_digest(given.encode(), wanted.encode()):
            _PASSWORDS.note_wrong(st.context.ip_address, given)
            raise InputError("That is not the presenters' password. Ask whoever runs this server.")
