"""Gets the studies that come from outside a tab: bundled ones, shared ones, and rooms'.

It also opens the database's two stores, of studies and of rooms.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.findings.bundled import BundledStudy
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import Study
from fairdash.server import cache
from fairdash.storage.saved_study import SavedStudy
from fairdash.ui.session.study_parts import size_of, study_from

if TYPE_CHECKING:
    from fairdash.rooms.store import RoomStore
    from fairdash.storage.studies import StudyStore


@dataclass(frozen=True)
class Opened:
    """A study as one visitor may have it."""

    study: Study
    identity: str  # It differs whenever the ratings do. Results are cached under it.
    is_reader: bool = False  # Whether the visitor is a reader. Then `study` is the readers' copy.
    is_read_only: bool = False  # Whether nobody can edit it, as with a bundled paper.

    @property
    def can_edit(self) -> bool:
        return not self.is_reader and not self.is_read_only

    @property
    def can_download(self) -> bool:
        return not self.is_reader or self.study.readers_download


def bundled(entry: BundledStudy) -> Opened:
    return Opened(entry.study, entry.key, is_read_only=not entry.is_editable)


def store() -> "StudyStore":
    """The database's store of studies."""
    if hosting.is_off("KEEPING"):
        raise InputError("Keeping and sharing studies is switched off on this server.")
    # SQLAlchemy is slow to import, and the first page does not need it.
    from fairdash.storage.database import configured_url

    return _store(configured_url())


def rooms() -> "RoomStore":
    """The database's store of workshop rooms."""
    if hosting.is_off("ROOMS"):
        raise InputError("Workshop rooms are switched off on this server.")
    from fairdash.storage.database import configured_url

    return _rooms(configured_url())


def room_study(key: str) -> Study:
    """A study of a room's latest answers. `key` is the room's secret key."""
    from fairdash.rooms.as_study import as_study
    from fairdash.rooms.results import RoomResults

    room = rooms().room_with_key(key)
    return as_study(
        RoomResults(room.programme, rooms().answers_with_key(key), room.origin), room.title
    )


def shared(link: str) -> Opened:
    """The readers' copy of the study behind a link.

    The database is asked each time, so a withdrawn link stops working at the next click.
    """
    row = store().with_link(link)

    def unpack() -> Opened:
        content = store().published(row)
        study = readers_copy(_with_permissions(study_from(content), row))
        # The author may have published again since `row` was read.
        return Opened(study, f"{row.key_hash} {link} {content.version}", is_reader=True)

    key = cache.Key(f"{row.key_hash} {link} {row.published}", ("copy", row.readers_see_comments))
    opened = cache.get_or_compute(key, unpack, lambda new: 3 * size_of(new.study) + 2**20)
    return replace(opened, study=replace(opened.study, readers_download=row.readers_download))


def _with_permissions(study: Study, row: SavedStudy) -> Study:
    """The readers' permissions come from the database's row, as they hold without publishing."""
    return replace(
        study,
        readers_download=row.readers_download,
        readers_see_comments=row.readers_see_comments,
    )


@st.cache_resource(max_entries=1, show_spinner=False)
def _store(url: str) -> "StudyStore":
    from fairdash.storage.studies import StudyStore

    return StudyStore(url)


@st.cache_resource(max_entries=1, show_spinner=False)
def _rooms(url: str) -> "RoomStore":
    from fairdash.rooms.store import RoomStore

    return RoomStore(url)
