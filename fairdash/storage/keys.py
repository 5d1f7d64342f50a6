"""Secret keys, of which the database keeps only a hash."""

import hashlib
import re
import secrets


def new_secret() -> str:
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    """The hash to store. A fast one will do, as a secret is 128 random bits, not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def id_of(key: str) -> str:
    """An id for a study or a room, for use in addresses. It opens nothing without the key."""
    return hashed(key)[:12]


def key_in(text: str) -> str:
    """The key in a pasted text, which may be the whole file that the key was saved in."""
    match = re.search(r"\b[0-9a-f]{32}\b", text)
    return match[0] if match else text.strip()
