"""Adding and removing files."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study_file.reading import is_study, study_from_bytes
from fairdash.server import uploads
from fairdash.tables.limits import MAX_MEGABYTES
from fairdash.ui.data import review, upload
from fairdash.ui.session import open_study, retention
from fairdash.ui.session.recovery import HOURS_HELD
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets import controls, failures, menu

NamedFiles = list[tuple[str, bytes]]


def files_view() -> None:
    """Show the upload control and the list of files, and take in any that were just added."""
    if not uploads.allowed():
        return
    # The control loses its files on a page change. So we take them, and a new key empties it.
    upload_count = st.session_state.get("uploads", 0)
    files = st.file_uploader(
        "Your survey's export as it is, or one for each condition: CSV, zip, Excel, OpenDocument, "
        f"SPSS, Stata or Parquet, up to {MAX_MEGABYTES} MB. Add saved import settings to skip the "
        "clicks. Or open a saved study.",
        accept_multiple_files=True,
        key=f"files:{upload_count}",
        label_visibility="collapsed" if upload.current().files else "visible",
    )
    if files:
        with st.spinner("Reading…"):
            named, refused, is_opened = _open_studies([(f.name, f.getvalue()) for f in files])
            refused += upload.add(named)
        for added in files:
            uploads.release(added)
        st.session_state.update(uploads=upload_count + 1, refused=refused)
        if is_opened and not named and not refused:
            menu.go_to("Findings")
        st.rerun()
    for message in st.session_state.pop("refused", []):
        st.error(for_markdown(message))
    failures.show_failure()
    _current_files_view(upload.current())


def _current_files_view(uploaded: upload.Upload) -> None:
    if uploaded.replaced and uploaded.used:
        _offer_to_restore()
    if uploaded.waiting and not uploaded.waiting.columns:
        source = uploaded.waiting.settings_of
        st.info(
            for_markdown(f"Add the next export. It will be read with the settings of {source}.")
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        for file in uploaded.files:
            _file_controls(file, len(uploaded.files) > 1)
        warning = retention.warning_before_starting()
        st.caption(
            f"Files stay in the server's memory, for this tab alone, until unused for {HOURS_HELD} "
            "hours. Emails, names, IP addresses and locations are left out. "
            + ("" if warning else retention.promise()),
            width=760 if uploaded.files else 640,
        )
        if not uploaded.files:
            review.template()
    if warning:
        st.warning(for_markdown(warning))
    if len(uploaded.files) > 1:
        st.caption(
            "Ticked files are read as one. Responses go under each other, with the factor “file”. "
            "A table with no ratings, such as a key of conditions, is joined by id."
        )


def _offer_to_restore() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info("A settings file has replaced the changes that you had made on this page.")
        st.button("Bring my changes back", icon=":material/undo:", on_click=upload.restore_replaced)


def _open_studies(named: NamedFiles) -> tuple[NamedFiles, list[str], bool]:
    """Open any saved studies among the files.

    The result is the other files, a message for each refused study, and whether one was opened.
    """
    rest, refused = [], []
    for name, content in named:
        try:
            if is_study(name, content):
                open_study.start(WorkingCopy(study_from_bytes(content), has_work=True))
            else:
                rest.append((name, content))
        except InputError as error:
            refused.append(f"{name} was not added. {error}")
    return rest, refused, len(rest) + len(refused) < len(named)


def _file_controls(file: upload.File, can_choose: bool) -> None:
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
        help="A study that was made from it goes too, unless you have changed, kept or shared it.",
        on_click=failures.attempt,
        args=(upload.remove, file.id),
    )
