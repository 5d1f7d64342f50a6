"""Studies from outside a tab: the bundled ones, the host's, shared ones, and rooms'."""

import json
import os
import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.launcher import FILE_VARIABLE, OPTIONS_VARIABLE, OWN_VARIABLE
from fairdash.locations import EXAMPLE_STUDY
from fairdash.papers import papers
from fairdash.ratings.reading import read_ratings
from fairdash.storage.kept import Kept
from fairdash.study.drafting import outline
from fairdash.study.reading import as_asked, read_study, study_among, unpacked
from fairdash.study.study import LONGEST, Study
from fairdash.ui.shell import shelf
from fairdash.ui.shell.memo import STUDIES

if TYPE_CHECKING:
    from fairdash.storage.studies import KeptStudies
    from fairdash.workshop.store import Store

_ONE_AT_A_TIME = threading.Lock()  # so that thirty first readers unpack a study once


@dataclass(frozen=True)
class Opened:
    study: Study
    identity: str  # differs whenever the ratings do; results are shared by it
    is_reader: bool = False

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


def hosts_file() -> Opened:
    saved = json.dumps({"settings": hosting.setting("FILE_SETTINGS")})
    return _started_with(
        os.environ[FILE_VARIABLE],
        os.environ.get(OPTIONS_VARIABLE, saved),
        hosting.setting("TITLE"),
        bool(os.environ.get(OWN_VARIABLE)) and not hosting.setting("PUBLIC_URL"),
    )


@st.cache_resource(max_entries=1, show_spinner="Reading the file…")
def _started_with(paths: str, options: str, title: str, is_own: bool) -> Opened:
    identity, given = f"file {shelf.new_stamp()}", json.loads(options)
    if study := study_among(paths.split(os.pathsep)):
        return Opened(as_asked(study, given), identity, is_reader=True)
    ratings = read_ratings(paths.split(os.pathsep), **given)
    study = Study(ratings, title=title[: LONGEST["title"]], findings=outline(ratings))
    return Opened(replace(study, readers_download=not is_own), identity, is_reader=not is_own)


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
    identity = f"{kept.key_hash} {kept.version}"
    if not (study := STUDIES.get((identity, "study"))):
        with _ONE_AT_A_TIME:
            if not (study := STUDIES.get((identity, "study"))):
                version, content = store().content(kept)
                study, identity = unpacked(content), f"{kept.key_hash} {version}"
                STUDIES.put((identity, "study"), study, 3 * shelf.size_of(study) + 2**20)
    return Opened(as_allowed(study, kept), identity, is_reader=True)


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
