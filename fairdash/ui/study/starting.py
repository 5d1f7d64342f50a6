"""The ways to start or open a study of one's own."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import Study
from fairdash.storage.keys import key_in
from fairdash.studies import example
from fairdash.ui.session import address, open_study, own_studies, retention
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets import menu, show


def open_editable_study() -> bool:
    """Follow the link, and return whether the visitor can edit its study. If not, say why."""
    try:
        open_study.follow_link()
    except open_study.Absent as error:
        st.info(for_markdown(error))
        return False
    if open_study.opened().can_edit:
        return True
    address.put("view")
    st.markdown(
        "The open study is not yours to change. From your own survey's export, fairdash drafts "
        "findings for you to check, and gives you a talk, a report and a link to share."
    )
    return False


def other_ways(is_folded: bool) -> None:
    """Offer to start a study, or to open a saved one."""
    with st.expander("Start or open another study") if is_folded else st.container(border=True):
        menu.link("Data", "**Use your own data**, or open a saved study")
        menu.link("Findings", "Try it on the example study", {"data": example.STUDY.key})
        menu.links_to_own_studies()
        if st.button(
            "Start with scenarios, before there are ratings", type="tertiary", icon=":material/add:"
        ):
            open_study.start(WorkingCopy(Study(), has_work=True))
            menu.go_to("Study", {"view": "scenarios"})
        if not is_folded and (warning := retention.warning_before_starting()):
            st.warning(for_markdown(warning))
        if not retention.why_switched_off():
            _open_by_key()


def _open_by_key() -> None:
    with (
        st.form("by key", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = st.text_input(
            "A saved study's secret key", type="password", autocomplete="off", width=360
        )
        is_submitted = st.form_submit_button("Open the study")
    if is_submitted:
        try:
            open_study.activate(own_studies.open_with(key_in(typed)))
        except InputError as error:
            show.problem(error)
        else:
            menu.go_to("Findings")
