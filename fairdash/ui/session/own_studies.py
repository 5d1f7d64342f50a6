"""A tab's view of its author's studies, each named by its key in an address."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from fairdash.errors import InputError
from fairdash.storage.kept import Gone
from fairdash.storage.keys import id_of
from fairdash.ui.session import address, password, recovery, working_copies
from fairdash.ui.session.study_parts import size_of
from fairdash.ui.session.working_copy import Clash, Revision, WorkingCopy
from fairdash.ui.widgets.components import keyring

PREFIX = "kept-"


class NoKey(InputError):
    """This browser does not have the study's secret key, or has not said so yet."""


@dataclass(frozen=True)
class View:
    """A callback runs before the page does, so it finds the view that its author was looking at."""

    copy: WorkingCopy
    revision: Revision


def key_of(copy: WorkingCopy) -> str:
    return PREFIX + id_of(copy.secret)


def start(copy: WorkingCopy) -> str:
    """Saves a new study, and hands its secret key to the browser. Returns its key in addresses."""
    try:
        password.require_given()
    except InputError as error:
        copy.may_be_stored, copy.problem = False, str(error)
    copy.save()
    _show(working_copies.add(copy))
    return key_of(copy)


def open_with(secret: str) -> str:
    """Returns the study's key in addresses."""
    last = st.session_state.get("last working copy")
    copy = working_copies.find(secret, last if last and last.secret == secret else None)
    _show(copy)
    return key_of(copy)


def view(key: str) -> View:
    """The same throughout a run of the page, unless this tab changes the study."""
    if key not in address.current().for_this_run:
        secret = keyring.STUDIES.with_id(key.removeprefix(PREFIX))
        if not secret:
            raise NoKey(
                "This is the author's own address for a study, and this browser does not have its "
                "key. Readers need the link from Share."
            )
        try:
            open_with(secret)
        except Gone:
            keyring.STUDIES.forget(secret)
            raise
    found: View = address.current().for_this_run[key]
    return found


def change(key: str, mine: Revision, *, box: str = "", is_work: bool = True) -> None:
    """While a clash is open, further changes join it."""
    seen = view(key)
    clash = clash_of(seen.copy)
    with changing(seen.copy) as copy:
        copy.change(clash.base if clash else seen.revision, mine, box=box, is_work=is_work)
        set_clash(copy, None)


@contextmanager
def changing(copy: WorkingCopy) -> Iterator[WorkingCopy]:
    """Around anything that saves. A change that clashes waits in this tab for her decision."""
    try:
        yield copy
    except Clash as clash:
        set_clash(copy, clash.with_traceback(None))
    _show(copy if copy.is_deleted else working_copies.add(copy))


def clash_of(copy: WorkingCopy) -> Clash | None:
    clash: Clash | None = st.session_state.get(f"clash {key_of(copy)}")
    return clash


def set_clash(copy: WorkingCopy, clash: Clash | None) -> None:
    if clash is not clash_of(copy):
        st.session_state[name := f"clash {key_of(copy)}"] = clash
        recovery.hold(name, clash, size_of(clash.mine.study) if clash else 0)


def forget(copy: WorkingCopy) -> None:
    """This browser no longer lists it. One that was never stored leaves the server's memory."""
    if not copy.kept:
        working_copies.drop(copy.secret)
    set_clash(copy, None)
    keyring.STUDIES.forget(copy.secret)
    address.current().for_this_run.pop(key_of(copy), None)
    st.session_state.pop("last working copy", None)
    st.session_state.pop("evidence", None)


def _show(copy: WorkingCopy) -> None:
    clash = clash_of(copy)
    address.current().for_this_run[key_of(copy)] = View(copy, clash.mine if clash else copy.current)
    # So that a tab which is open does not lose the study when the server needs the room.
    st.session_state["last working copy"] = copy
    keyring.STUDIES.remember(copy.secret, copy.current.study.title)
