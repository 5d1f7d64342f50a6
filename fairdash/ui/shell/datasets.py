"""The ratings that this reader is looking at. Uploads stay in the reader's own browser session."""

import json
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from fairdash import hosting
from fairdash.launcher import FILE_VARIABLE, OPTIONS_VARIABLE
from fairdash.origin import Origin
from fairdash.ratings.reading import read_ratings
from fairdash.ratings.table import Ratings
from fairdash.studies.sample import SAMPLE_ORIGIN, ranking_sample
from fairdash.ui.shell import address

T = TypeVar("T")
SAMPLE, FILE, UPLOAD, ROOM = "sample", "file", "upload", "room"
_RESULTS_KEPT = 40


@dataclass
class _Shelf:
    active: str
    own: dict[str, Ratings] = field(default_factory=dict)
    version: int = 0
    results: dict[Hashable, Any] = field(default_factory=dict)


def available() -> list[str]:
    return [SAMPLE, *([FILE] if FILE_VARIABLE in os.environ else []), *_shelf().own]


def active_key() -> str:
    return _shelf().active


def active() -> Ratings:
    return load(active_key())


def load(key: str) -> Ratings:
    if key in _shelf().own:
        return _shelf().own[key]
    if key == FILE:
        saved = json.dumps({"settings": hosting.setting("FILE_SETTINGS")})
        return _started_with(os.environ[FILE_VARIABLE], os.environ.get(OPTIONS_VARIABLE, saved))
    return _sample()


def origin() -> Origin:
    return SAMPLE_ORIGIN if active_key() == SAMPLE else active().origin


def identity() -> str:
    """Differs whenever the active ratings do."""
    return f"{active_key()} {_shelf().version if active_key() in _shelf().own else ''}"


def activate(key: str) -> None:
    _shelf().active = key


def use(key: str, ratings: Ratings) -> None:
    """Make the reader's own ratings, UPLOAD or ROOM, the active ones."""
    shelf = _shelf()
    shelf.own[key], shelf.active, shelf.results = ratings, key, {}
    shelf.version += 1


def follow_link() -> None:
    """Switch to the data that the address names, and name the active data in the address."""
    asked = address.get("data")
    if asked and asked[-1] in available():
        if asked[-1] == SAMPLE != active_key():
            st.info("This link switched to the simulated sample. Switch back on the Data page.")
        activate(asked[-1])
    elif asked:
        st.info(
            "This link was made with someone's own data, which does not travel with a link or "
            "survive a reload. Load the file on the Data page to see it here."
        )
        address.current().settings.clear()
    address.put("data", [active_key()])


def remembered(key: Hashable, compute: Callable[[], T], waiting: str = "Working it out…") -> T:
    """A result for the active ratings, worked out once. The oldest are forgotten."""
    results, slot = _shelf().results, (identity(), key)
    if slot not in results:
        with st.spinner(waiting):
            results[slot] = compute()
    result: T = results.pop(slot)
    results[slot] = result
    while len(results) > _RESULTS_KEPT:
        del results[next(iter(results))]
    return result


def _shelf() -> _Shelf:
    first = FILE if FILE_VARIABLE in os.environ else SAMPLE
    shelf: _Shelf = st.session_state.setdefault("datasets", _Shelf(first))
    return shelf


@st.cache_resource(max_entries=1, show_spinner=False)
def _sample() -> Ratings:
    return ranking_sample()


@st.cache_resource(max_entries=1, show_spinner="Reading the file…")
def _started_with(paths: str, options: str) -> Ratings:
    return read_ratings(paths.split(os.pathsep), **json.loads(options))
