"""Sharing a study as one file or by a link, keeping it on the server, and downloading it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import Study
from fairdash.findings.study_file.descriptor import SUFFIX
from fairdash.findings.study_file.writing import file_stem, study_to_bytes
from fairdash.report.study_page import study_report
from fairdash.ui.data import upload
from fairdash.ui.session import evidence, open_study, own_studies, password, retention, sources
from fairdash.ui.session.permissions import when_allowed
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.study.readers import readers_view
from fairdash.ui.widgets import menu, show
from fairdash.ui.widgets.components.copying import copyable

_STEPS = {
    "Email": [
        "Attach the file. If your mail refuses an HTML file, zip it first.",
        "Ask readers to save it and open it in a browser. A mail preview draws no charts.",
    ],
    "GitHub Pages": [
        "Rename the file `index.html`, and upload it to a new public repository.",
        "Under Settings, open Pages. Choose “Deploy from a branch” and the branch `main`.",
        "Send the address that appears there. Anybody on the web can open it.",
    ],
    "OSF": [
        "Upload the file under your project's Files.",
        "Make the project public, or create a view-only link under its Settings.",
        "Send that link, and ask readers to download the file and open it in a browser.",
    ],
}


def sharing_view() -> None:
    study = open_study.opened().study
    copy = open_study.working_copy()
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(border=True):
            _one_file(study)
        with st.container(border=True):
            _status(study, copy)
        with st.container(border=True):
            readers_view()
    with right:
        _downloads(study)
        _later_actions(study, copy)


def _one_file(study: Study) -> None:
    st.subheader("Share it as one file", anchor=False)
    st.markdown(
        "Readers get the findings, the talk, the heatmap and the tests. It opens in any browser, "
        "with no server or network. It holds only what readers are allowed to see."
    )
    if study.is_outline:
        menu.link("Findings", "First give the findings your own words")
    report = evidence.for_a_download(lambda get_evidence: study_report(study, get_evidence))
    st.download_button(
        "Download the file to share",
        when_allowed(report, None),
        f"{file_stem(study)}-report.html",
        "text/html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    for tab, steps in zip(st.tabs(list(_STEPS)), _STEPS.values(), strict=True):
        tab.markdown("\n".join(f"1. {step}" for step in steps))


def _status(study: Study, copy: WorkingCopy | None) -> None:
    """Say whether the study is stored and shared, with the buttons that change that."""
    if not copy or not copy.kept:
        _not_stored(copy)
        return
    row = copy.kept
    may_be_wiped = hosting.database_may_be_wiped()
    st.subheader("Shared by a link" if row.link else "Not shared by a link", anchor=False)
    if may_be_wiped:
        st.warning(retention.MAY_BE_WIPED)
    if row.link:
        _readers_link(row.link)
        st.markdown("Readers see your later changes only when you press “Publish changes”.")
        withdraw = partial(sources.store().withdraw, copy.secret)
        if st.button("Withdraw the link"):
            _attempt(withdraw)
    else:
        if _address()[1]:
            st.markdown("Whoever has a live link can explore the study, and change nothing.")
        _keep_or_share(can_keep=row.is_temporary)
    if study.is_draft and study.findings:
        menu.link("Findings", "Readers see it marked as a draft. Check the findings")
    st.markdown(
        "**Save the secret key.** This browser remembers it, but from any other it is the only "
        "way to edit or delete the study."
    )
    with st.container(horizontal=True):
        text = f"The key to a fairdash study. Paste it on the Study page:\n{copy.secret}\n"
        st.download_button("Save the key", text, f"{file_stem(study)}-key.txt", on_click="ignore")
        with st.popover("Show the key"), st.container(width=420):
            copyable("The secret key", copy.secret)
    if not may_be_wiped:
        st.caption(f"Last saved on {row.saved}. {retention.lifetime(row.is_temporary)}")


def _not_stored(copy: WorkingCopy | None) -> None:
    st.subheader(
        "Only in the server's memory" if copy else "Only in this tab, until you change it",
        anchor=False,
    )
    if reason := retention.why_switched_off():
        st.warning(for_markdown(f"{reason} Your study {retention.IN_MEMORY}"))
        return
    if copy and copy.is_deleted:
        st.warning(for_markdown(copy.problem))
    elif copy:
        st.warning(for_markdown(f"{copy.problem} For now, your study {retention.IN_MEMORY}"))
    elif warning := retention.warning_before_starting():
        st.warning(for_markdown(warning))
    else:
        st.markdown("It becomes a study of your own when you first change, keep or share it.")
    _keep_or_share(
        can_keep=True, typed_password=None if password.is_given() else password.ask_for_password()
    )


def _keep_or_share(can_keep: bool, typed_password: str | None = None) -> None:
    """Draw Share and Keep. `typed_password` is None unless the host's password was asked for."""

    def keep(and_share: bool) -> None:
        if typed_password is not None:
            password.require_password(typed_password)
        with own_studies.changing(open_study.make_own()) as copy:
            copy.keep()
            if and_share:
                copy.publish()

    is_reachable = _address()[1]
    if not is_reachable:
        st.markdown("Nobody else can reach this server, so there is no live link to share.")
    with st.container(horizontal=True):
        is_shared = is_reachable and st.button("Share a live link")
        is_kept = can_keep and st.button("Keep on this server", help=retention.lifetime(False))
    if is_shared or is_kept:
        _attempt(partial(keep, is_shared))


def _address() -> tuple[str, bool]:
    """The dashboard's address for readers, and whether they can reach it."""
    return hosting.audience_address(st.context.url or "", st.get_option("server.address"))


def _readers_link(secret: str) -> None:
    base, reachable = _address()
    copyable("The link for readers", f"{base}/?data={open_study.SHARED_PREFIX}{secret}")
    if not reachable:
        st.warning(
            "This server listens only to this computer, so nobody else can open the link. Send "
            "the file instead, or keep the study on a server that your readers can reach."
        )


def _downloads(study: Study) -> None:
    st.subheader("Take it away", anchor=False)
    content = evidence.for_a_download(
        lambda get_evidence: study_to_bytes(study.with_computed_text(get_evidence))
    )
    with st.container(gap="xxsmall"):
        show.file_button("The study as one file", content, file_stem(study) + SUFFIX)
        st.caption(
            "It opens on the Data page, and in R or Python. It holds every rating and comment, "
            "small groups included, so it is for you and not for readers."
        )


def _later_actions(study: Study, copy: WorkingCopy | None) -> None:
    st.subheader("Later", anchor=False)
    if st.button("Add a new wave of ratings" if study.ratings else "Add ratings"):
        open_study.make_own().has_work = True
        upload.expect(study)
        menu.go_to("Data")
    if not copy:
        return
    with st.popover("Delete or close"):
        is_sure = st.checkbox("I have downloaded what I need")
        if st.button("Delete it from this server", disabled=not is_sure):
            _attempt(partial(open_study.delete, copy), then_go_to="Findings")
        if copy.kept and st.button(
            "Close it, and forget its key in this browser", disabled=not is_sure
        ):
            _attempt(partial(open_study.close, copy), then_go_to="Findings")


def _attempt(action: Callable[[], object], then_go_to: str = "") -> None:
    """Run a button's action, and draw the page again only once the change is committed."""
    try:
        action()
    except InputError as error:
        show.problem(error)
        return
    if then_go_to:
        menu.go_to(then_go_to)
    st.rerun()
