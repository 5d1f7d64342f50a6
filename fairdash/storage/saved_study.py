"""The types that describe a saved study.

They are apart from `studies.py`, so that a page can use them without importing SQLAlchemy.
"""

from dataclasses import dataclass
from datetime import date

from fairdash.errors import InputError


class Gone(InputError):
    """Nothing has this key, link or code."""


class Conflict(InputError):
    """Another server has saved the study since this one read it."""

    def __init__(self) -> None:
        super().__init__("The study has been changed in another tab or browser. Look at it again.")


@dataclass(frozen=True)
class SavedStudy:
    """A study's row, whose columns `schema.py` describes."""

    key_hash: str
    version: int
    published: int | None
    saved: date
    opened: date
    is_temporary: bool
    room: str | None
    link: str | None
    # These permissions are stored outside the study's file. So an author can take one back without
    # saving the study, and no later save can restore it by accident.
    readers_download: bool
    readers_see_comments: bool

    @property
    def has_unpublished_changes(self) -> bool:
        return self.published is not None and self.published != self.version


@dataclass(frozen=True)
class Content:
    """One version of a study, as it is stored."""

    version: int
    file: bytes  # The whole study, as it was when its ratings last changed.
    words: bytes | None = None  # Its texts and findings, if they have changed since.
