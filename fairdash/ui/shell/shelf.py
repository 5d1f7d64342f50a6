"""The studies that this tab is working on. They are in memory, and no other session sees them."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.study.study import Study
from fairdash.ui.shell import memo, recovery

MOST_STUDIES = 20
_OWN = "own-"


def new_stamp() -> str:
    return _OWN + secrets.token_hex(16)


@dataclass(frozen=True)
class Held:
    study: Study
    stamp: str = field(default_factory=new_stamp)  # differs whenever the ratings do
    has_work: bool = False  # of the author's, which must not be dropped
    source: tuple[tuple[str, ...], str] = ((), "")  # the Data page's files and settings
    secret: str = ""  # if it is kept on the server
    version: int = 0
    is_saved: bool = False  # as that version, or as the file that it came from


def own() -> Mapping[str, Held]:
    """By their keys in addresses."""
    found: Mapping[str, Held] = st.session_state.get("studies", {})
    return found


def put(key: str, held: Held | None) -> None:
    earlier = own().get(key)
    studies = {other: one for other, one in {**own(), key: held}.items() if one}
    st.session_state["studies"] = studies
    recovery.hold("studies", studies or None, sum(size_of(one.study) for one in studies.values()))
    if earlier and earlier.stamp not in [one.stamp for one in studies.values()]:
        st.session_state.pop("evidence", None)
        if earlier.stamp.startswith(_OWN):
            memo.forget(earlier.stamp)


def new_key() -> str:
    return _OWN + secrets.token_hex(3)


def make_room(key: str, study: Study) -> None:
    """A study with work in it moves aside for the next to take this key."""
    staying = [one.study for other, one in own().items() if other != key or one.has_work]
    too_large = sum(map(size_of, [*staying, study])) > recovery.MEGABYTES_HELD * 2**20 / 2
    if staying and (too_large or len(staying) >= MOST_STUDIES):
        raise InputError("This tab holds as many studies as it can. Close one on the Study page.")
    if (earlier := own().get(key)) and earlier.has_work:
        put(new_key(), earlier)


def changed(held: Held, study: Study) -> Held:
    return replace(held, study=study, has_work=True, is_saved=False)


def has_unsaved_work() -> bool:
    return any(held.has_work and not held.is_saved for held in own().values())


def size_of(study: Study) -> int:
    measures = (study.ratings.siblings.values() or [study.ratings]) if study.ratings else []
    tables = sum(int(ratings.frame.memory_usage().sum()) for ratings in measures)
    comments = 0 if study.comments is None else int(study.comments.memory_usage().sum())
    return tables + comments + sum(len(scenario.text) for scenario in study.scenarios)
