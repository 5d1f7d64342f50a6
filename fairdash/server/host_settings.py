"""Lets `fairdash.hosting` read Streamlit's secrets, and warns if they cannot be read.

Streamlit copies secrets into the environment, but it leaves out those that are true or false. It
also carries on without a secrets file that has one bad line, which would silently switch off a
password. So importing this module makes `hosting` read `st.secrets` itself.

Streamlit raises the same exception for a missing file, which is fine, as for a broken one. Only
the exception's undocumented `error_id` tells them apart. If an upgrade changes it, this fails:
`test_a_missing_secrets_file_is_told_from_a_broken_one` in `tests/system/test_workarounds.py`.
"""

import re
from collections.abc import Mapping

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown


def _read_secrets() -> Mapping[str, object]:
    try:
        return st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, OSError, UnicodeError) as error:
        if getattr(error, "error_id", None) == "no-secrets-found":
            return {}
        # Only the line's number is passed on, because the rest of the message could quote a secret.
        line = re.search(r"at line \d+", str(error))
        place = f" ({line[0]})" if line else ""
        raise InputError(f"This server's secrets.toml cannot be read{place}.") from error


hosting.read_secrets = _read_secrets


def warn_if_unreadable() -> None:
    """Put an error on the page if the server's settings cannot be read."""
    if problem := hosting.problem():
        advice = "Whatever depends on it stays closed until whoever runs this server mends it."
        st.error(for_markdown(f"{problem} {advice}"))
