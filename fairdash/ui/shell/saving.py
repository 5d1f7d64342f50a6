"""Writing the open study to the server's database, which happens only when its author asks."""

from dataclasses import replace

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.storage.kept import Conflict, Gone
from fairdash.storage.keys import id_of, new_secret
from fairdash.study.study import LONGEST, Study
from fairdash.study.writing import packed
from fairdash.ui.shell import address, datasets, evidence, shelf, show, sources
from fairdash.ui.shell.components import keyring
from fairdash.ui.shell.memo import forget
from fairdash.ui.shell.password import require_password


def why_not_kept() -> str:
    try:
        return "This server does not keep or share studies." * hosting.is_off("KEEPING")
    except InputError as error:
        return str(error)


def keep(password: str) -> None:
    require_password(password)
    key, held = datasets.active_key(), datasets.held()
    study = held.study
    # Chosen first, so that a second press cannot make a second copy.
    secret = st.session_state.setdefault(f"key for {key}", new_secret())
    sources.store().keep(
        secret,
        _content(study),
        readers_download=study.readers_download,
        readers_see_comments=study.readers_see_comments,
    )
    keyring.STUDIES.remember(secret, study.title)
    shelf.put(key, replace(held, has_work=True, secret=secret, version=1, is_saved=True))
    datasets.rename(key, datasets.KEPT + id_of(secret))
    del st.session_state[f"key for {key}"]


def delete() -> None:
    """From the server. This tab still has it."""
    kept = sources.store().with_key(secret := datasets.held().secret)
    sources.store().delete(secret)
    forget(kept.key_hash)
    no_longer_kept()


def no_longer_kept() -> None:
    held = datasets.held()
    keyring.STUDIES.forget(held.secret)
    shelf.put(datasets.active_key(), replace(held, secret="", version=0, is_saved=False))
    datasets.rename(datasets.active_key(), shelf.new_key())


def unsaved_changes(page: str) -> None:
    """A bar that stays in view on every page, as an edit can be made far down any of them."""
    if not (held := shelf.own().get(datasets.active_key())) or not held.secret:
        return
    if held.is_saved:
        if st.session_state.get("just saved") == (page, held.secret):
            st.bottom.success("Saved on this server.")
        else:
            st.session_state.pop("just saved", None)
        return
    with st.bottom, st.container(border=True):
        if theirs := st.session_state.get(f"conflict {held.secret} {held.version}"):
            _conflict(theirs)
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**Changes are not saved.** Readers see the last save.", width="content")
            is_asked = st.button("Save changes", type="primary")
        if is_asked:
            _save(held.version)


def _conflict(theirs: int) -> None:
    held = datasets.held()
    st.error("Not saved: another tab or browser has saved this study since you opened it here.")
    with st.container(horizontal=True):
        take_theirs = st.button("Open that version, and keep mine as a copy")
        overwrite = st.button("Save mine over it")
    try:
        if take_theirs:
            mine = replace(held.study, title=f"My copy: {held.study.title}"[: LONGEST["title"]])
            sources.store().with_key(held.secret)
            shelf.put(shelf.new_key(), shelf.Held(mine, held.stamp, has_work=True))
            datasets.open_kept(held.secret)
            st.rerun()
        if overwrite:
            _save(theirs)
    except InputError as error:
        show.problem(error)


def _save(over: int) -> None:
    held = datasets.held()
    try:
        version = sources.store().save(held.secret, over, _content(held.study))
    except Conflict as conflict:
        st.session_state[f"conflict {held.secret} {held.version}"] = conflict.version
    except Gone as error:
        st.error(for_markdown(f"Not saved. {error} Keep it again, under Keep and share."))
        return
    except InputError as error:
        show.problem(error)
        return
    else:
        shelf.put(datasets.active_key(), replace(held, version=version, is_saved=True))
        keyring.STUDIES.remember(held.secret, held.study.title)
        st.session_state["just saved"] = address.current().page, held.secret
    st.rerun()


def _content(study: Study) -> bytes:
    return evidence.now(lambda working: packed(study.worded(working)), "Saving…")
