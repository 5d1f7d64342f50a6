"""Studies from outside a tab: the bundled ones, the host's, shared ones, and rooms'."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.findings.bundled import BundledStudy
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import Study
from fairdash.server import cache
from fairdash.storage.kept import Kept
from fairdash.ui.session.study_parts import size_of, study_from

if TYPE_CHECKING:
    from fairdash.rooms.store import Store
    from fairdash.storage.studies import KeptStudies


@dataclass(frozen=True)
class Opened:
    """A study as one visitor may have it."""

    study: Study
    identity: str  # It differs whenever the ratings do. Results are cached under it.
    is_reader: bool = False  # If so, `study` is the readers' copy.
    is_read_only: bool = False  # A bundled paper is, for everybody.

    @property
    def can_edit(self) -> bool:
        return not self.is_reader and not self.is_read_only

    @property
    def can_download(self) -> bool:
        return not self.is_reader or self.study.readers_download


def bundled(entry: BundledStudy) -> Opened:
    return Opened(entry.study, entry.key, is_read_only=not entry.is_editable)


def store() -> "KeptStudies":
    if hosting.is_off("KEEPING"):
        raise InputError("Keeping and sharing studies is switched off on this server.")
    from fairdash.storage.database import configured_url  # SQLAlchemy would slow the first paint

    return _store(configured_url())


def rooms() -> "Store":
    if hosting.is_off("ROOMS"):
        raise InputError("Workshop rooms are switched off on this server.")
    from fairdash.storage.database import configured_url

    return _rooms(configured_url())


def room_study(key: str) -> Study:
    """Of the room's answers as they are now."""
    from fairdash.rooms.as_study import as_study
    from fairdash.rooms.results import RoomResults

    room = rooms().room_with_key(key)
    return as_study(
        RoomResults(room.programme, rooms().answers_with_key(key), room.origin), room.title
    )


def shared(link: str) -> Opened:
    """Asks the database each time, so that a withdrawn link stops at the next click."""
    kept = store().with_link(link)

    def unpack() -> Opened:
        content = store().published(kept)
        study = readers_copy(as_allowed(study_from(content), kept))
        # The author may have published again since `kept` was read.
        return Opened(study, f"{kept.key_hash} {link} {content.version}", is_reader=True)

    key = cache.Key(f"{kept.key_hash} {link} {kept.published}", ("copy", kept.readers_see_comments))
    opened = cache.get_or_compute(key, unpack, lambda new: 3 * size_of(new.study) + 2**20)
    return replace(opened, study=replace(opened.study, readers_download=kept.readers_download))


def as_allowed(study: Study, kept: Kept) -> Study:
    return replace(
        study,
        readers_download=kept.readers_download,
        readers_see_comments=kept.readers_see_comments,
    )


@st.cache_resource(max_entries=1, show_spinner=False)
def _store(url: str) -> "KeptStudies":
    from fairdash.storage.studies import KeptStudies

    return KeptStudies(url)


@st.cache_resource(max_entries=1, show_spinner=False)
def _rooms(url: str) -> "Store":
    from fairdash.rooms.store import Store

    return Store(url)
