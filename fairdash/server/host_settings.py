"""Hands Streamlit's secrets to `hosting`, and says so on every page if they cannot be read."""

import re
from collections.abc import Mapping

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown


def _secrets() -> Mapping[str, object]:
    """Streamlit passes on no true or false, and goes on without a file that it cannot read."""
    try:
        return st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, OSError, UnicodeError) as error:
        if getattr(error, "error_id", None) == "no-secrets-found":
            return {}
        line = re.search(r"at line \d+", str(error))  # the rest could quote a secret
        place = f" ({line[0]})" if line else ""
        raise InputError(f"This server's secrets.toml cannot be read{place}.") from error


hosting.read_secrets = _secrets


def warn_if_unreadable() -> None:
    if problem := hosting.problem():
        advice = "Whatever depends on it stays closed until whoever runs this server mends it."
        st.error(for_markdown(f"{problem} {advice}"))
