"""The button “Add to findings”, which makes the view on screen a finding of the study."""

from dataclasses import replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.bundled import BundledStudy, bundled_studies
from fairdash.findings.evidence import is_released
from fairdash.findings.finding import Finding
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.study import Study
from fairdash.ui.session import open_study, own_studies
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets import menu


def add_button(finding: Finding, key: str, label: str = "Add to findings") -> None:
    """Draw the button, or a link to the finding if the study has it already.

    On a bundled study that is read-only, the finding goes into the visitor's own notes.
    """
    opened = open_study.opened()
    if opened.is_reader:
        return
    if opened.is_read_only:
        bundled = bundled_studies()[open_study.active_key()]
        study_key = open_study.notes_key(bundled)
        copy = open_study.working_copy(study_key)
        study = _notes(bundled, copy)
    else:
        study_key = open_study.active_key()
        copy = open_study.working_copy(study_key)
        study = opened.study
    if finding.question in [other.question for other in study.findings]:
        text = _link_text(finding, study, copy, is_in_notes=opened.is_read_only)
        menu.link("Findings", text, {"data": own_studies.key_of(copy) if copy else study_key})
    elif st.button(label, key=key, icon=":material/add:"):
        try:
            study = replace(study, findings=[*study.findings, finding])
        except InputError as error:
            st.error(for_markdown(f"Not added. {error}"))
            return
        if opened.is_read_only:
            _save_notes(study, copy, study_key)
        else:
            open_study.edit(study)
        st.rerun()  # The menu and the status bar are outside this fragment.


def _link_text(finding: Finding, study: Study, copy: WorkingCopy | None, is_in_notes: bool) -> str:
    if not copy or not copy.has_work:
        text = "See it in the drafted findings"
    elif is_in_notes:
        text = "Added. See your notes"
    else:
        text = "Added. See the findings"
    if study.ratings and not is_released(finding, for_readers(study.ratings)):
        text += " (readers do not get it yet)"
    return text


def _notes(bundled: BundledStudy, copy: WorkingCopy | None) -> Study:
    """The visitor's notes on a bundled study, which are empty until she adds a finding."""
    if copy:
        return own_studies.view(own_studies.key_of(copy)).revision.study
    title = open_study.notes_title(bundled)
    return Study(bundled.study.ratings, title=title, findings=[], is_draft=False)


def _save_notes(notes: Study, copy: WorkingCopy | None, alias: str) -> None:
    if copy:
        key = own_studies.key_of(copy)
        own_studies.change(key, replace(own_studies.view(key).revision, study=notes))
    else:
        new_copy = WorkingCopy(notes, has_work=True, identity=open_study.identity())
        open_study.start(new_copy, alias, is_opened=False)
