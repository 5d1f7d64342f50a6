"""Ways into a study of one's own, for whoever has none open."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import Study
from fairdash.storage.keys import key_in
from fairdash.studies import example
from fairdash.ui.session import address, open_study, own_studies, retention
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets import menu, show


def has_a_study() -> bool:
    """Says why not, if not."""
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
    with st.expander("Start or open another study") if is_folded else st.container(border=True):
        menu.link("Data", "**Use your own data**, or open a saved study")
        menu.link("Findings", "Try it on the example study", {"data": example.STUDY.key})
        menu.link_to_kept_studies()
        if st.button(
            "Start with scenarios, before there are ratings", type="tertiary", icon=":material/add:"
        ):
            open_study.start(WorkingCopy(Study(), has_work=True))
            menu.go_to("Study", {"view": "scenarios"})
        if not is_folded and (warning := retention.warning_before_starting()):
            st.warning(for_markdown(warning))
        if not retention.why_switched_off():
            _by_key()


def _by_key() -> None:
    with (
        st.form("by key", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        given = st.text_input(
            "A saved study's secret key", type="password", autocomplete="off", width=360
        )
        is_asked = st.form_submit_button("Open the study")
    if is_asked:
        try:
            open_study.activate(own_studies.open_with(key_in(given)))
        except InputError as error:
            show.problem(error)
        else:
            menu.go_to("Findings")
