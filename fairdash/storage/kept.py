"""What the pages know of a kept study. It is apart from the store, which is slow to import."""

import re
from dataclasses import dataclass
from datetime import date

from fairdash.errors import InputError
from fairdash.storage.keys import hashed


class Gone(InputError):
    """No study has this key or link."""


class Conflict(InputError):
    """Another tab or browser has saved since this one read the study."""

    def __init__(self, version: int) -> None:
        super().__init__("Not saved: another tab or browser has saved this study since.")
        self.version = version


@dataclass(frozen=True)
class Kept:
    key_hash: str
    version: int
    saved: date
    link: str | None
    # They stand apart from the file, so that taking one back needs no save, and no save undoes it.
    readers_download: bool
    readers_see_comments: bool


def id_of(key: str) -> str:
    """Names a study in its author's addresses, and opens nothing without the key."""
    return hashed(key)[:12]


def key_in(text: str) -> str:
    """People paste the whole file that the key came in."""
    found = re.search(r"\b[0-9a-f]{32}\b", text)
    return found[0] if found else text.strip()
