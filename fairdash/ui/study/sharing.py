"""Taking a study away, keeping it on the server, and sharing it by a link."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.report.page import study_report
from fairdash.storage.kept import Gone, Kept
from fairdash.study.descriptor import SUFFIX
from fairdash.study.study import Study
from fairdash.study.writing import file_stem, packed
from fairdash.ui.data import upload
from fairdash.ui.shell import (
    datasets,
    evidence,
    menu,
    saving,
    shelf,
    show,
    sources,
    takeaway,
)
from fairdash.ui.shell.components import keyring
from fairdash.ui.shell.components.copying import copyable
from fairdash.ui.shell.password import ask_for_password
from fairdash.ui.shell.recovery import HOURS_HELD, MEGABYTES_HELD
from fairdash.ui.shell.shelf import Held
from fairdash.ui.study.readers import readers_view
from fairdash.wording.numbers import counted


def sharing_view() -> None:
    held = datasets.held()
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(border=True):
            kept = _status(held)
        with st.container(border=True):
            readers_view(kept or held.study, _allow)
    with right:
        _files(held.study)
        _more(held, kept)


def _status(held: Held) -> Kept | None:
    if not held.secret:
        _offer_to_keep()
        return None
    try:
        kept = sources.store().with_key(held.secret)
    except Gone:
        saving.no_longer_kept()
        st.session_state["was gone"] = datasets.active_key()
        st.rerun()
    except InputError as error:
        show.problem(error)
        return None
    st.subheader("Shared by a link" if kept.link else "Kept, and not shared", anchor=False)
    if kept.link:
        _link(kept.link)
        _button("Withdraw the link", partial(sources.store().withdraw, held.secret))
    else:
        st.markdown("Whoever has the link can read and explore the study, and change nothing.")
        _button("Share", partial(sources.store().share, held.secret), type="primary")
    if held.study.is_draft and held.study.findings:
        menu.link("Findings", "Readers see it marked as a draft. Check the findings")
    st.markdown(
        "**Save the secret key.** This browser remembers it, but from any other it is the only "
        "way to edit or delete the study."
    )
    with st.container(horizontal=True):
        text = f"The key to a fairdash study. Paste it on the Study page:\n{held.secret}\n"
        st.download_button(
            "Save the key", text, f"{file_stem(held.study)}-key.txt", on_click="ignore"
        )
        with st.popover("Show the key"), st.container(width=420):
            copyable("The secret key", held.secret)
    st.caption(f"Last saved on {kept.saved}. {_lifetime()}")
    return kept


def _offer_to_keep() -> None:
    st.subheader("Only in this tab", anchor=False)
    if st.session_state.get("was gone") == datasets.active_key():
        st.warning("This study has been deleted from the server. This tab still has it.")
    st.markdown(
        "It is in the server's memory, and outlasts a reload or a sleep. It is lost when you "
        f"close the tab, when the server restarts, or after {HOURS_HELD} hours unused (sooner if "
        f"visitors hold over {MEGABYTES_HELD} MB between them)."
    )
    if why_not := saving.why_not_kept():
        st.info(for_markdown(f"{why_not} Download the study to keep it."))
        return
    password = ask_for_password()
    _button("Keep on this server", partial(saving.keep, password), type="primary")
    st.caption(
        "Only this writes it to the server's disk, and then you can share it by a link. The server "
        f"keeps up to {hosting.limit('MAX_STUDIES'):,} studies of {hosting.limit('STUDY_MB')} MB "
        f"each. {_lifetime()}"
    )


def _lifetime() -> str:
    days = hosting.limit("STUDY_DAYS")
    return f"A study is deleted {counted(days, 'day')} after its last save." * bool(days)


def _link(secret: str) -> None:
    base, reachable = hosting.audience_address(
        st.context.url or "", st.get_option("server.address")
    )
    copyable("The link for readers", f"{base}/?data={datasets.SHARED}{secret}")
    if not reachable:
        st.warning(
            "This server listens only to this computer, so nobody else can open the link. Send "
            "the report instead, or keep the study on a server that your readers can reach."
        )


def _allow(name: str, is_on: bool) -> None:
    """It holds at once, and leaves any other changes unsaved."""
    held, change = datasets.held(), dict[str, Any]({name: is_on})
    if held.secret:
        sources.store().allow(held.secret, **change)
    shelf.put(
        datasets.active_key(), replace(held, study=replace(held.study, **change), has_work=True)
    )


def _files(study: Study) -> None:
    st.subheader("Take it away", anchor=False)
    content = evidence.later(lambda working: packed(study.worded(working)))
    with st.container(gap="xxsmall"):
        show.file_button("The study as one file", content, file_stem(study) + SUFFIX)
        st.caption(
            "It opens on the Data page, and in R or Python. It holds every rating and comment, "
            "small groups included, so it is for you and not for readers."
        )
    with st.container(gap="xxsmall"):
        report = evidence.later(lambda working: study_report(study, working))
        takeaway.report_button(report, name=file_stem(study))
        st.caption("The findings as one page, to send or to put on any web site.")


def _more(held: Held, kept: Kept | None) -> None:
    st.subheader("Later", anchor=False)
    if st.button("Add a new wave of ratings" if held.study.ratings else "Add ratings"):
        shelf.put(datasets.active_key(), replace(held, has_work=True))
        upload.expect(held.study)
        menu.go_to("Data")
    with st.popover("Delete or close"):
        sure = st.checkbox("I have downloaded what I need")
        if kept:
            _button("Delete it from this server", saving.delete, disabled=not sure)
        label = "Close it, and forget its key in this browser" if held.secret else "Close it"
        if st.button(label, disabled=not sure):
            if held.secret:
                keyring.STUDIES.forget(held.secret)
            datasets.close(datasets.active_key())
            menu.go_to("Findings")


def _button(label: str, action: Callable[[], object], **look: Any) -> None:
    """The page shows the change only once `action` has returned, and so has committed it."""
    if st.button(label, **look):
        try:
            action()
        except InputError as error:
            show.problem(error)
        else:
            st.rerun()
