"""Secret keys, of which the database keeps only a hash."""

import hashlib
import re
import secrets


def new_secret() -> str:
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    """A fast hash will do, since each secret is 128 random bits and not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def id_of(key: str) -> str:
    """Names a study or a room in its holder's addresses, and opens nothing without the key."""
    return hashed(key)[:12]


def key_in(text: str) -> str:
    """People paste the whole file that the key came in."""
    found = re.search(r"\b[0-9a-f]{32}\b", text)
    return found[0] if found else text.strip()
