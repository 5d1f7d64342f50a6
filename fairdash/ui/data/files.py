"""Adding and removing files."""

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.tables.limits import MAX_MEGABYTES
from fairdash.ui.data import review, upload
from fairdash.ui.shell import controls, uploads
from fairdash.ui.shell.recovery import HOURS_HELD


def files_view() -> None:
    if not uploads.allowed():
        return
    # The control cannot be refilled after a page change, so it only hands files over to our list.
    turn = st.session_state.get("uploads", 0)
    files = st.file_uploader(
        "Your survey's export as it is, or one for each condition: CSV, zip, Excel, OpenDocument, "
        f"SPSS, Stata or Parquet, up to {MAX_MEGABYTES} MB. Add saved import settings to skip the "
        "clicks.",
        accept_multiple_files=True,
        key=f"files:{turn}",
        label_visibility="collapsed" if upload.current().files else "visible",
    )
    if files:
        with st.spinner("Reading…"):
            refused = upload.add([(file.name, file.getvalue()) for file in files])
        for added in files:
            uploads.release(added)
        st.session_state.update(uploads=turn + 1, refused=refused)
        st.rerun()
    for message in st.session_state.pop("refused", []):
        st.error(for_markdown(message))
    held = upload.current()
    if held.waiting and not held.waiting.columns:
        st.info("These are import settings. Add the export that they are for.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for file in held.files:
            _listed(file, len(held.files) > 1)
        st.caption(
            f"Files stay in the server's memory, for this tab alone, until unused for {HOURS_HELD} "
            "hours. Emails, names, IP addresses and locations are left out.",
            width=520 if held.files else 640,
        )
        if not held.files:
            review.template()
    if len(held.files) > 1:
        st.caption("The ticked files are read as one study, with the factor “file”.")


def _listed(file: upload.File, can_choose: bool) -> None:
    name = for_markdown(file.name)
    if can_choose:
        key = controls.widget_key(f"use {file.id}", file.is_used)
        st.checkbox(
            f"Read {name}",
            file.is_used,
            key=key,
            on_change=lambda: upload.set_used(file.id, st.session_state[key]),
        )
    st.button(
        f"Remove {name}",
        key=f"remove {file.id}",
        type="tertiary",
        icon=":material/delete:",
        on_click=upload.remove,
        args=(file.id,),
    )
