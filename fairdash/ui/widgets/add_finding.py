"""“Add to findings”."""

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
    """On a bundled study that is read-only, the finding goes into the visitor's own notes."""
    opened = open_study.opened()
    if opened.is_reader:
        return
    if opened.is_read_only:
        bundled = bundled_studies()[open_study.active_key()]
        place, where = open_study.notes_key(bundled), "your notes"
        copy = open_study.working_copy(place)
        study = _notes(bundled, copy)
    else:
        place, where = open_study.active_key(), "the findings"
        copy = open_study.working_copy(place)
        study = opened.study
    if finding.question in [other.question for other in study.findings]:
        said = f"Added. See {where}" if copy and copy.has_work else "See it in the drafted findings"
        if study.ratings and not is_released(finding, for_readers(study.ratings)):
            said += " (readers do not get it yet)"
        menu.link("Findings", said, {"data": own_studies.key_of(copy) if copy else place})
    elif st.button(label, key=key, icon=":material/add:"):
        try:
            study = replace(study, findings=[*study.findings, finding])
        except InputError as error:
            st.error(for_markdown(f"Not added. {error}"))
            return
        if opened.is_read_only:
            _save_notes(study, copy, place)
        else:
            open_study.edit(study)
        st.rerun()  # The menu and the status bar are outside this fragment.


def _notes(bundled: BundledStudy, copy: WorkingCopy | None) -> Study:
    if copy:
        return own_studies.view(own_studies.key_of(copy)).revision.study
    title = open_study.notes_title(bundled)
    return Study(bundled.study.ratings, title=title, findings=[], is_draft=False)


def _save_notes(notes: Study, copy: WorkingCopy | None, alias: str) -> None:
    if copy:
        key = own_studies.key_of(copy)
        own_studies.change(key, replace(own_studies.view(key).revision, study=notes))
    else:
        first = WorkingCopy(notes, has_work=True, identity=open_study.identity())
        open_study.start(first, alias, is_opened=False)
