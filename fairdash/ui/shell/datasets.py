"""Which study is open in this tab, and how an address names it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.launcher import FILE_VARIABLE
from fairdash.papers import papers
from fairdash.ratings.table import Ratings
from fairdash.storage.kept import Gone
from fairdash.storage.keys import id_of
from fairdash.study.reading import unpacked
from fairdash.study.study import Study
from fairdash.ui.shell import address, hosted, reader_preview, recovery, shelf, sources
from fairdash.ui.shell.components import keyring
from fairdash.ui.shell.shelf import Held
from fairdash.ui.shell.sources import Opened

SAMPLE, EXAMPLE, FILE, UPLOAD, ROOM, NOTES = "sample", "example", "file", "upload", "room", "notes"
KEPT, OF_A_ROOM, SHARED = "kept-", "room-", "shared-"  # then an id, or a link's secret
_NOT_HERE = (
    "This view is of someone's own data, which is not here. It does not travel with a link unless "
    f"it is shared, and is forgotten on a restart or after {recovery.HOURS_HELD} hours unused."
)


class Absent(InputError):
    """The address names a study that this session cannot open."""


class Withdrawn(Absent):
    pass


class NoRatings(InputError):
    pass


@dataclass(frozen=True)
class _Choice:
    active: str
    measure: str = ""  # of its ratings, where they have several
    seen: Mapping[str, str] = field(default_factory=dict)  # shared studies' titles, by key
    moved: Mapping[str, str] = field(default_factory=dict)  # keys that became others when kept


def active_key() -> str:
    key = _choice().active
    is_there = key in shelf.own() or key in _for_everybody() or key.startswith(SHARED)
    return key if is_there else _first()


def opened() -> Opened:
    return reader_preview.applied(active_key(), _opened(active_key()))


def _opened(key: str) -> Opened:
    if key in shelf.own():
        return Opened(shelf.own()[key].study, shelf.own()[key].stamp)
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
    found = {SAMPLE: "The two published papers", EXAMPLE: "An example study (simulated)"}
    found |= {FILE: "This site's study"} if FILE in _for_everybody() else {}
    found |= {KEPT + id_of(key): title for key, title in keyring.STUDIES.known().items()}
    return found | {**_choice().seen} | {key: held.study.title for key, held in shelf.own().items()}


def activate(key: str) -> None:
    if key != _choice().active:
        _choose(active=key, measure="")


def use(key: str, held: Held) -> None:
    """Open a study of the reader's own."""
    shelf.make_room(key, held.study)
    shelf.put(key, held)
    _choose(active=key, measure=held.study.ratings.measure if held.study.ratings else "")


def close(key: str) -> None:
    shelf.put(key, None)
    activate(active_key())


def held() -> Held:
    """The open study as the tab's own. The example and the command's file are copied on demand."""
    found = opened()
    if not found.can_edit:
        raise InputError("This study can be read, but not changed.")
    return shelf.own().get(active_key()) or Held(found.study, found.identity)


def edit(study: Study) -> None:
    changed = shelf.changed(held(), study)
    if study.ratings is not held().study.ratings:
        changed = replace(changed, stamp=shelf.new_stamp())
    shelf.put(active_key(), changed)


def rename(key: str, new: str) -> None:
    """Addresses with the old key follow."""
    if key != new:
        shelf.put(new, shelf.own()[key])
        shelf.put(key, None)
        _choose(active=new, moved={**_choice().moved, key: new})
        address.change("data", [new])


def kept_key(secret: str) -> str:
    """A copy that this tab already has may hold unsaved work, so it is not read again."""
    return key if (key := KEPT + id_of(secret)) in shelf.own() else open_kept(secret)


def open_kept(secret: str) -> str:
    """Reads it from the database, in place of any copy in this tab. Returns its key."""
    version, content = sources.store().content(kept := sources.store().with_key(secret))
    key, study = KEPT + id_of(secret), sources.as_allowed(unpacked(content), kept)
    shelf.put(key, Held(study, has_work=True, secret=secret, version=version, is_saved=True))
    keyring.STUDIES.remember(secret, study.title)
    return key


def open_room(secret: str) -> None:
    use(OF_A_ROOM + id_of(secret), Held(sources.room_study(secret)))


def close_room(secret: str) -> bool:
    """Its ratings go with it. Returns whether they stay, in a study that has been worked on."""
    keyring.ROOMS.forget(secret)
    held = shelf.own().get(key := OF_A_ROOM + id_of(secret))
    if held and not held.has_work:
        close(key)
    return bool(held and held.has_work)


def link() -> dict[str, str]:
    """What names the active ratings in an address."""
    return {"data": active_key()} | ({"rated": _choice().measure} if _choice().measure else {})


def follow_link() -> None:
    """Switch to the study that the address names, and name the open study in the address."""
    asked = "".join(address.get("data")[-1:])
    if (asked or active_key()).startswith(OF_A_ROOM):
        _follow_room(_choice().moved.get(asked, asked) or active_key())
    if asked not in shelf.own() and asked not in _for_everybody():
        asked = _fetched(_choice().moved.get(asked, asked))
    if not asked:
        address.discard("data")
    elif asked == SAMPLE != active_key():
        address.current().notices.append(
            "This link switched to the two papers and their simulated sample. Switch back at the "
            "top of the menu."
        )
    activate(asked or active_key())
    address.put("data", [active_key()])


def _follow_room(key: str) -> None:
    """A room's study is made again after a restart, and closed once any tab deletes the room."""
    held = shelf.own().get(key)
    if (held and held.has_work) or not (
        secret := keyring.ROOMS.with_id(key.removeprefix(OF_A_ROOM))
    ):
        return
    try:
        sources.rooms().room_with_key(secret)
    except Gone as error:
        close_room(secret)
        raise Absent("These ratings were a room's, and have been deleted with it.") from error
    except InputError:
        if held:  # the database is away, which is no reason to take the study away
            return
        raise
    if not held:
        open_room(secret)
        address.current().notices.append("The study is made afresh from the room's answers.")


def _fetched(key: str) -> str:
    """ "" if it is no study's key. Another study in place of an absent one could pass for it."""
    if key in shelf.own():
        return key
    if key.startswith(SHARED):
        found = address.current().for_this_run[key] = _shared(key)
        _choose(seen={**_choice().seen, key: found.study.title})
        return key
    if key.startswith(KEPT):
        secret = keyring.STUDIES.with_id(key.removeprefix(KEPT))
        if not secret:
            raise Absent(
                "This is the author's own address for a study, and this browser does not have its "
                "key. Readers need the link from Share."
            )
        try:
            open_kept(secret)
        except Gone as error:
            keyring.STUDIES.forget(secret)
            raise Absent(str(error)) from error
        # After a restart, this is the only sign that unsaved changes are gone.
        address.current().notices.append("Your study is opened as it was last saved.")
        return key
    if key in (FILE, UPLOAD, ROOM, NOTES) or key.startswith(("own-", OF_A_ROOM)):
        raise Absent(_NOT_HERE)
    return ""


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
        SAMPLE: lambda: Opened(papers(), SAMPLE),
        EXAMPLE: sources.example,
    }
    return found | ({FILE: hosted.hosts_file} if FILE_VARIABLE in os.environ else {})


def _first() -> str:
    return FILE if FILE_VARIABLE in os.environ else SAMPLE


def _choice() -> _Choice:
    choice: _Choice = st.session_state.setdefault("open", _Choice(_first()))
    return choice


def _choose(**changes: Any) -> None:
    if (choice := replace(_choice(), **changes)) != _choice():
        st.session_state["open"] = choice
        recovery.hold("open", None if choice == _Choice(_first()) else choice)
