"""The studies whose secret keys this browser holds, as one tab sees them.

All of an author's tabs share one working copy of a study. This module remembers which revision of
it this tab is showing, so that an edit is applied to what she was looking at.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from fairdash.errors import InputError
from fairdash.storage.keys import id_of
from fairdash.storage.saved_study import Gone
from fairdash.ui.session import address, password, recovery, working_copies
from fairdash.ui.session.study_keys import OWN_PREFIX
from fairdash.ui.session.study_parts import size_of
from fairdash.ui.session.working_copy import Clash, Revision, WorkingCopy
from fairdash.ui.widgets.components import keyring


class NoKey(InputError):
    """This browser does not have the study's secret key, or has not said so yet."""


@dataclass(frozen=True)
class View:
    """A working copy, and the revision of it that this tab is showing.

    A callback runs before the page does, so it finds the view that the author was looking at.
    """

    copy: WorkingCopy
    revision: Revision


def key_of(copy: WorkingCopy) -> str:
    """The key that names this study in an address. It does not reveal the secret key."""
    return OWN_PREFIX + id_of(copy.secret)


def start(copy: WorkingCopy) -> str:
    """Save a new study, give its secret key to the browser, and return its key in addresses."""
    try:
        password.require_given()
    except InputError as error:
        copy.may_be_stored = False
        copy.problem = str(error)
    copy.save()
    _show_latest(working_copies.add(copy))
    return key_of(copy)


def open_with(secret: str) -> str:
    """Open the study that has this secret key, and return its key in addresses."""
    last = st.session_state.get("last working copy")
    copy = working_copies.find(secret, last if last and last.secret == secret else None)
    _show_latest(copy)
    return key_of(copy)


def view(key: str) -> View:
    """This tab's view of a study. It lasts for a run of the page, unless this tab edits it."""
    if key not in address.current().for_this_run:
        secret = keyring.STUDIES.with_id(key.removeprefix(OWN_PREFIX))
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
    shown: View = address.current().for_this_run[key]
    return shown


def change(key: str, mine: Revision, *, box: str = "", is_work: bool = True) -> None:
    """Apply this tab's edit. While a clash awaits a decision, further edits become part of it."""
    shown = view(key)
    clash = clash_of(shown.copy)
    with changing(shown.copy) as copy:
        copy.change(clash.base if clash else shown.revision, mine, box=box, is_work=is_work)
        set_clash(copy, None)


@contextmanager
def changing(copy: WorkingCopy) -> Iterator[WorkingCopy]:
    """Put this around anything that saves. An edit that clashes waits for the author to decide."""
    try:
        yield copy
    except Clash as clash:
        set_clash(copy, clash.with_traceback(None))
    _show_latest(copy if copy.is_deleted else working_copies.add(copy))


def clash_of(copy: WorkingCopy) -> Clash | None:
    """This tab's edit that clashed with another tab's, if the author has yet to decide."""
    clash: Clash | None = st.session_state.get(f"clash {key_of(copy)}")
    return clash


def set_clash(copy: WorkingCopy, clash: Clash | None) -> None:
    if clash is not clash_of(copy):
        name = f"clash {key_of(copy)}"
        st.session_state[name] = clash
        recovery.hold(name, clash, size_of(clash.mine.study) if clash else 0)


def forget(copy: WorkingCopy) -> None:
    """Take a study off this browser's list. If it was never stored, drop it from memory too."""
    if not copy.kept:
        working_copies.drop(copy.secret)
    set_clash(copy, None)
    keyring.STUDIES.forget(copy.secret)
    address.current().for_this_run.pop(key_of(copy), None)
    st.session_state.pop("last working copy", None)
    st.session_state.pop("evidence", None)


def _show_latest(copy: WorkingCopy) -> None:
    clash = clash_of(copy)
    address.current().for_this_run[key_of(copy)] = View(copy, clash.mine if clash else copy.current)
    # The tab holds the copy too, so that it keeps the study when the server runs short of memory.
    st.session_state["last working copy"] = copy
    keyring.STUDIES.remember(copy.secret, copy.current.study.title)
