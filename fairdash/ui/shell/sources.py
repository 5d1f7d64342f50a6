"""Studies from outside a tab: the bundled ones, the host's, shared ones, and rooms'."""

import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.locations import EXAMPLE_STUDY
from fairdash.papers import papers
from fairdash.storage.kept import Kept
from fairdash.study.reading import read_study
from fairdash.study.release import readers_copy
from fairdash.study.study import Study
from fairdash.ui.shell.memo import STUDIES
from fairdash.ui.shell.study_parts import size_of, study_from

if TYPE_CHECKING:
    from fairdash.storage.studies import KeptStudies
    from fairdash.workshop.store import Store

_ONE_AT_A_TIME = threading.Lock()  # so that thirty first readers unpack a study once


@dataclass(frozen=True)
class Opened:
    study: Study
    identity: str  # differs whenever the ratings do; results are shared by it
    is_reader: bool = False  # If so, `study` is the readers' copy.

    @property
    def is_papers(self) -> bool:
        return self.study is papers()

    @property
    def can_edit(self) -> bool:
        return not self.is_reader and not self.is_papers

    @property
    def can_download(self) -> bool:
        return not self.is_reader or self.study.readers_download


@st.cache_resource(max_entries=1, show_spinner=False)
def example() -> Opened:
    return Opened(read_study(EXAMPLE_STUDY), "example")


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
    from fairdash.workshop.as_study import as_study
    from fairdash.workshop.results import RoomResults

    room = rooms().room_with_key(key)
    return as_study(
        RoomResults(room.programme, rooms().answers_with_key(key), room.origin), room.title
    )


def shared(link: str) -> Opened:
    """Asks the database each time, so that a withdrawn link stops at the next click."""
    kept = store().with_link(link)
    identity, part = f"{kept.key_hash} {link} {kept.published}", ("copy", kept.readers_see_comments)
    if not (study := STUDIES.get((identity, part))):
        with _ONE_AT_A_TIME:
            if not (study := STUDIES.get((identity, part))):
                content = store().published(kept)
                study = readers_copy(as_allowed(study_from(content), kept))
                identity = f"{kept.key_hash} {link} {content.version}"
                STUDIES.put((identity, part), study, 3 * size_of(study) + 2**20)
    return Opened(replace(study, readers_download=kept.readers_download), identity, is_reader=True)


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
    from fairdash.workshop.store import Store

    return Store(url)
