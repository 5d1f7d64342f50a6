"""Secret keys, of which the database keeps only a hash."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_hex(16)


def hashed(secret: str) -> str:
    """A fast hash will do, since each secret is 128 random bits and not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
