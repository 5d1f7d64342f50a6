"""What the pages know of a kept study. It is apart from the store, which is slow to import."""

from dataclasses import dataclass
from datetime import date

from fairdash.errors import InputError


class Gone(InputError):
    """Nothing has this key, link or code."""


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
