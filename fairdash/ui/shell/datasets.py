"""The ratings that this reader is looking at. Uploads stay in the reader's own browser session."""

import json
import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.launcher import FILE_VARIABLE, OPTIONS_VARIABLE
from fairdash.origin import Origin
from fairdash.ratings.reading import read_ratings
from fairdash.ratings.table import Ratings
from fairdash.studies.sample import SAMPLE_ORIGIN, ranking_sample
from fairdash.ui.shell import address, recovery

T = TypeVar("T")
SAMPLE, FILE, UPLOAD, ROOM = "sample", "file", "upload", "room"
_RESULTS_KEPT = 40


class Absent(InputError):
    """The address names someone's own ratings, and this session does not have them."""


@dataclass(frozen=True)
class _Shelf:
    active: str
    own: Mapping[str, Ratings] = field(default_factory=dict)
    version: int = 0
    measure: str = ""  # of the active ratings, where they have several


def available() -> list[str]:
    return [SAMPLE, *([FILE] if FILE_VARIABLE in os.environ else []), *_shelf().own]


def active_key() -> str:
    return _shelf().active


def active() -> Ratings:
    ratings = load(active_key())
    return ratings.measuring(_shelf().measure) if _shelf().measure in ratings.measures else ratings


def choose_measure(measure: str) -> None:
    _store(replace(_shelf(), measure=measure))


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
    shelf = _shelf()
    return f"{shelf.active} {shelf.version if shelf.active in shelf.own else ''} {shelf.measure}"


def activate(key: str) -> None:
    if key != active_key():
        _store(replace(_shelf(), active=key, measure=""))


def use(key: str, ratings: Ratings) -> None:
    """Make the reader's own ratings, UPLOAD or ROOM, the active ones."""
    _store(_Shelf(key, {**_shelf().own, key: ratings}, _shelf().version + 1, ratings.measure))
    st.session_state["results"] = {}


def forget(key: str) -> None:
    own = {other: ratings for other, ratings in _shelf().own.items() if other != key}
    _store(_Shelf(_first() if active_key() == key else active_key(), own, _shelf().version + 1))
    st.session_state["results"] = {}


def link() -> dict[str, str]:
    """What names the active ratings in an address."""
    return {"data": active_key()} | ({"rated": _shelf().measure} if _shelf().measure else {})


def follow_link() -> None:
    """Switch to the data that the address names, and name the active data in the address."""
    asked = "".join(address.get("data")[-1:])
    if asked in available():
        if asked == SAMPLE != active_key():
            address.current().notices.append(
                "This link switched to the simulated sample. Switch back on the Data page."
            )
        activate(asked)
    elif asked in (FILE, UPLOAD, ROOM):
        # Other ratings in their place could be taken for them.
        raise Absent(
            "This view is of someone's own data, which is not here. It does not travel with a "
            f"link, and is forgotten on a restart or after {recovery.HOURS_HELD} hours unused."
        )
    else:
        address.discard("data")
    address.put("data", [active_key()])


def remembered(key: Hashable, compute: Callable[[], T], most: int = _RESULTS_KEPT) -> T:
    """A result for the active ratings, worked out once. The oldest are forgotten."""
    results, slot = st.session_state.setdefault("results", {}), (identity(), key)
    if slot not in results:
        with st.spinner("Working it out…"):
            results[slot] = compute()
    result: T = results.pop(slot)
    results[slot] = result
    while len(results) > min(most, _RESULTS_KEPT):
        del results[next(iter(results))]
    return result


def _first() -> str:
    return FILE if FILE_VARIABLE in os.environ else SAMPLE


def _shelf() -> _Shelf:
    shelf: _Shelf = st.session_state.setdefault("datasets", _Shelf(_first()))
    return shelf


def _store(shelf: _Shelf) -> None:
    if shelf != _shelf():
        st.session_state["datasets"] = shelf
        every = (r for own in shelf.own.values() for r in own.siblings.values() or [own])
        size = sum(int(ratings.frame.memory_usage().sum()) for ratings in every)
        recovery.hold("datasets", shelf if shelf.own else None, size)


@st.cache_resource(max_entries=1, show_spinner=False)
def _sample() -> Ratings:
    return ranking_sample()


@st.cache_resource(max_entries=1, show_spinner="Reading the file…")
def _started_with(paths: str, options: str) -> Ratings:
    return read_ratings(paths.split(os.pathsep), **json.loads(options))
