"""The ratings that this reader is looking at. Uploads stay in the reader's own browser session."""

import json
import os
import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from fairdash.launcher import FILE_VARIABLE, OPTIONS_VARIABLE
from fairdash.origin import Origin
from fairdash.ratings.reading import read_ratings
from fairdash.ratings.table import Ratings
from fairdash.studies.sample import SAMPLE_ORIGIN, ranking_sample
from fairdash.ui import view

T = TypeVar("T")
SAMPLE, FILE, UPLOAD = "sample", "file", "upload"
_RESULTS_KEPT = 30


@dataclass
class _Shelf:
    active: str
    upload: Ratings | None = None
    upload_id: str = ""
    results: dict[Hashable, Any] = field(default_factory=dict)


def available() -> list[str]:
    present = {SAMPLE: True, FILE: FILE_VARIABLE in os.environ, UPLOAD: _shelf().upload is not None}
    return [key for key, there in present.items() if there]


def active_key() -> str:
    return _shelf().active


def active() -> Ratings:
    return load(active_key())


def load(key: str) -> Ratings:
    if key == UPLOAD and (upload := _shelf().upload) is not None:
        return upload
    if key == FILE:
        return _started_with(os.environ[FILE_VARIABLE], os.environ.get(OPTIONS_VARIABLE, "{}"))
    return _sample()


def origin() -> Origin:
    return SAMPLE_ORIGIN if active_key() == SAMPLE else active().origin


def identity() -> str:
    """Differs whenever the active ratings do."""
    return _shelf().upload_id if active_key() == UPLOAD else active_key()


def activate(key: str) -> None:
    _shelf().active = key


def use_upload(ratings: Ratings) -> None:
    st.session_state["datasets"] = _Shelf(UPLOAD, ratings, secrets.token_hex(8))


def follow_link() -> None:
    """Switch to the data that the address names, and name the active data in the address."""
    asked = view.get("data")
    if asked and asked[-1] in available():
        if asked[-1] == SAMPLE != active_key():
            st.info("This link switched to the simulated sample. Switch back on the Data page.")
        activate(asked[-1])
    elif asked:
        st.info(
            "This link was made with someone's own data, which does not travel with a link or "
            "survive a reload. Load the file on the Data page to see it here."
        )
        view.current().settings.clear()
    view.put("data", [active_key()])


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """A result for the active ratings, worked out once. The oldest are forgotten."""
    results, slot = _shelf().results, (identity(), key)
    result: T = results.pop(slot) if slot in results else compute()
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
