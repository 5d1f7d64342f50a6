"""Which study is open in this tab, and how an address names it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.findings.bundled import BundledStudy, bundled_studies, default_study
from fairdash.findings.study import Study
from fairdash.launcher import FILE_VARIABLE
from fairdash.ratings.table import Ratings
from fairdash.storage.kept import Gone
from fairdash.storage.keys import hashed, id_of
from fairdash.ui.session import (
    address,
    hosted_study,
    own_studies,
    reader_preview,
    recovery,
    sources,
    working_copies,
)
from fairdash.ui.session.sources import Opened
from fairdash.ui.session.study_parts import changed_fields
from fairdash.ui.session.working_copy import Revision, Source, WorkingCopy
from fairdash.ui.widgets.components import keyring

FILE, UPLOAD, ROOM, NOTES = "file", "upload", "room", "notes"
KEPT, OF_A_ROOM, SHARED = own_studies.PREFIX, "room-", "shared-"  # then an id, or a link's secret
_NOT_HERE = (
    "This view is of someone's own data, which is not here. It does not travel with a link unless "
    "it is shared."
)


class Absent(InputError):
    """The address names a study that this session cannot open."""


class Withdrawn(Absent):
    pass


class Awaited(Absent):
    """The browser has yet to say which keys it holds."""


class NoRatings(InputError):
    pass


@dataclass(frozen=True)
class _Choice:
    active: str
    measure: str = ""  # of its ratings, where they have several
    seen: Mapping[str, str] = field(default_factory=dict)  # shared studies' titles, by key
    # The study that a key such as `upload`, or `example` once it is edited, stands for in this tab.
    aliases: Mapping[str, str] = field(default_factory=dict)


def active_key() -> str:
    key = _choice().active
    return key if key in _for_everybody() or key.startswith((KEPT, SHARED)) else _first()


def first_key() -> str:
    """The open study's key, as it was before a first edit made the example her own."""
    aliases, key = _choice().aliases, active_key()
    return next((alias for alias in (*bundled_studies(), FILE) if aliases.get(alias) == key), key)


def opened() -> Opened:
    return reader_preview.applied(active_key(), _opened(active_key()))


def _opened(key: str) -> Opened:
    if key.startswith(KEPT):
        revision = _own(key).revision
        return Opened(revision.study, revision.identity)
    if not key.startswith(SHARED):
        return _for_everybody()[key]()
    found: dict[str, Opened] = address.current().for_this_run
    if key not in found:
        found[key] = _shared(key)
    return found[key]


def active() -> Ratings:
    """The open study's ratings, as this visitor may have them."""
    found = opened()
    if not (ratings := found.study.ratings):
        raise NoRatings("This study has no ratings yet.")
    is_other = _choice().measure in ratings.measures and _choice().measure != ratings.measure
    return ratings.measuring(_choice().measure) if is_other else ratings


def identity() -> str:
    return opened().identity


def choose_measure(measure: str) -> None:
    _choose(measure=measure)


def titles() -> dict[str, str]:
    """Every study that this tab can switch to, by key."""
    found = {key: bundled.name for key, bundled in bundled_studies().items()}
    found |= {FILE: "This site's study"} if FILE in _for_everybody() else {}
    found = {key: title for key, title in found.items() if key not in _choice().aliases}
    found |= {KEPT + id_of(key): title for key, title in keyring.STUDIES.known().items()}
    return found | {**_choice().seen}


def activate(key: str) -> None:
    if key != _choice().active:
        _choose(active=key, measure="")


def working_copy(key: str = "") -> WorkingCopy | None:
    """Of the open study, or the one that `key` stands for, if it is her own and can be read."""
    key = _resolved(key) if key else active_key()
    try:
        return _own(key).copy if key.startswith(KEPT) else None
    except InputError:
        return None


def start(copy: WorkingCopy, alias: str = "", is_opened: bool = True) -> None:
    """Saves a new study of her own. Her earlier studies stay as they are."""
    key = own_studies.start(copy)
    if alias:
        _choose(aliases={**_choice().aliases, alias: key})
    if is_opened:
        ratings = copy.current.study.ratings
        _choose(active=key, measure=ratings.measure if ratings else "")


def make_own() -> WorkingCopy:
    """The example and the command's file become hers when she first changes or keeps them."""
    found, key = opened(), active_key()
    if not found.can_edit:
        raise InputError("This study can be read, but not changed.")
    if key.startswith(KEPT):
        return _own(key).copy
    start(copy := WorkingCopy(found.study, identity=found.identity), key, is_opened=False)
    _choose(active=own_studies.key_of(copy))
    if address.get("data"):
        address.change("data", [active_key()])
    return copy


def edit(
    study: Study, *, box: str = "", source: Source | None = None, is_work: bool = True
) -> None:
    """Saves a change to the open study. `box` is the key of the text box that it was typed in."""
    if not changed_fields(opened().study, study):
        return
    copy = make_own()
    seen = _own(active_key()).revision
    identity = seen.identity if study.ratings is seen.study.ratings else copy.new_identity()
    mine = Revision(study, identity, source or seen.source)
    own_studies.change(active_key(), mine, box=box, is_work=is_work)


def close(copy: WorkingCopy) -> None:
    own_studies.forget(copy)
    _leave(own_studies.key_of(copy))


def delete(copy: WorkingCopy) -> None:
    copy.delete()
    close(copy)


def open_room(secret: str) -> None:
    """Its earlier study takes the latest answers, unless she has worked on that one."""
    study, alias = sources.room_study(secret), OF_A_ROOM + id_of(secret)
    if (earlier := working_copy(alias)) and not earlier.has_work:
        _choose(active=own_studies.key_of(earlier), measure="")
        edit(study, is_work=False)
    else:
        start(WorkingCopy(study, room=hashed(secret)), alias)


def close_room(secret: str) -> bool:
    """Its ratings go with it. Returns whether they stay, in a study that has been worked on."""
    keyring.ROOMS.forget(secret)
    copies = [copy for copy in working_copies.everything() if copy.room == hashed(secret)]
    for copy in copies:
        if copy.is_untouched():
            delete(copy)
    return any(copy.has_work for copy in copies)


def link() -> dict[str, str]:
    """What names the active ratings in an address."""
    return {"data": active_key()} | ({"rated": _choice().measure} if _choice().measure else {})


def follow_link() -> None:
    """Switch to the study that the address names, and name the open study in the address."""
    asked = _fetched(_resolved("".join(address.get("data")[-1:])))
    if not asked:
        address.discard("data")
    elif asked == default_study().key and asked != active_key():
        # Such a link is easily taken for a view of one's own ratings.
        address.current().notices.append(
            "This link switched to the two papers and their simulated sample. Switch back at the "
            "top of the menu."
        )
    activate(asked or active_key())
    if active_key().startswith(KEPT):
        _own(active_key())
    address.put("data", [active_key()])


def notes_key(bundled: BundledStudy) -> str:
    """The key that stands for a visitor's notes on a read-only study."""
    return NOTES if bundled.is_default else f"{NOTES}-{bundled.key}"


def notes_title(bundled: BundledStudy) -> str:
    return bundled.notes_title or f"Notes on “{bundled.name}”"


def _notes_titles() -> dict[str, str]:
    return {notes_key(bundled): notes_title(bundled) for bundled in bundled_studies().values()}


def _resolved(key: str) -> str:
    """The key of the study that an alias, such as `upload`, stands for in this tab."""
    if key in _choice().aliases:
        return _choice().aliases[key]
    if wanted := _notes_titles().get(key):  # She may have started her notes in another tab.
        for own_key, title in titles().items():
            if own_key.startswith(KEPT) and title == wanted:
                return own_key
    return key


def _fetched(key: str) -> str:
    """ "" if it is no study's key. Another study in place of an absent one could pass for it."""
    if key in _for_everybody():
        return key
    if key.startswith(SHARED):
        found = address.current().for_this_run[key] = _shared(key)
        _choose(seen={**_choice().seen, key: found.study.title})
        return key
    if key.startswith(KEPT):
        _own(key)
        return key
    if key.startswith(OF_A_ROOM):
        if secret := keyring.ROOMS.with_id(key.removeprefix(OF_A_ROOM)):
            open_room(secret)
            address.current().notices.append("The study is made afresh from the room's answers.")
            return active_key()
        _require_keys()
    if key in (FILE, UPLOAD, ROOM, *_notes_titles()) or key.startswith(("own-", OF_A_ROOM)):
        raise Absent(_NOT_HERE)
    return ""


def _own(key: str) -> own_studies.View:
    try:
        found = own_studies.view(key)
    except own_studies.NoKey as error:
        _require_keys()
        _leave(key)
        raise Absent(str(error)) from error
    except Gone as error:
        _leave(key)
        raise Absent(str(error)) from error
    if found.copy.is_deleted and not found.copy.has_work:
        close(found.copy)
        if found.copy.room:
            raise Absent("These ratings were a room's, and have been deleted with it.")
        raise Absent("This study has been deleted.")
    return found


def _require_keys() -> None:
    if not keyring.has_heard():
        raise Awaited("Opening your study…")


def _leave(key: str) -> None:
    _choose(aliases={alias: own for alias, own in _choice().aliases.items() if own != key})
    if _choice().active == key:
        activate(_first())


def _shared(key: str) -> Opened:
    try:
        return sources.shared(key.removeprefix(SHARED))
    except Gone as error:
        st.session_state.pop("evidence", None)
        seen = {other: title for other, title in _choice().seen.items() if other != key}
        _choose(seen=seen, active=_first() if _choice().active == key else _choice().active)
        raise Withdrawn(f"{error} Ask them for a new one.") from error


def _for_everybody() -> dict[str, Callable[[], Opened]]:
    found: dict[str, Callable[[], Opened]] = {
        key: partial(sources.bundled, bundled) for key, bundled in bundled_studies().items()
    }
    return found | ({FILE: hosted_study.hosts_file} if FILE_VARIABLE in os.environ else {})


def _first() -> str:
    return FILE if FILE_VARIABLE in os.environ else default_study().key


def _choice() -> _Choice:
    choice: _Choice = st.session_state.setdefault("open", _Choice(_first()))
    return choice


def _choose(**changes: Any) -> None:
    if (choice := replace(_choice(), **changes)) != _choice():
        st.session_state["open"] = choice
        recovery.hold("open", None if choice == _Choice(_first()) else choice)
