"""“Add to findings”."""

from dataclasses import replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.release import for_readers
from fairdash.study.finding import Finding
from fairdash.study.study import Study
from fairdash.study.telling import is_released
from fairdash.ui.shell import datasets, menu, own_studies
from fairdash.ui.shell.working_copy import WorkingCopy


def add_button(finding: Finding, key: str, label: str = "Add to findings") -> None:
    """The papers' findings are not the reader's to change, so the sample's go into notes."""
    opened = datasets.opened()
    if opened.is_reader:
        return
    place = datasets.NOTES if opened.is_papers else datasets.active_key()
    copy = datasets.working_copy(place)
    study = _notes(copy) if opened.is_papers else opened.study
    if finding.question in [other.question for other in study.findings]:
        where = "your notes" if opened.is_papers else "the findings"
        said = f"Added. See {where}" if copy and copy.has_work else "See it in the drafted findings"
        if study.ratings and not is_released(finding, for_readers(study.ratings)):
            said += " (readers do not get it yet)"
        menu.link("Findings", said, {"data": own_studies.key_of(copy) if copy else place})
    elif st.button(label, key=key, icon=":material/add:"):
        try:
            study = replace(study, findings=[*study.findings, finding])
        except InputError as error:
            st.error(for_markdown(f"Not added. {error}"))
        else:
            if opened.is_papers:
                _save_notes(study, copy)
            else:
                datasets.edit(study)
            st.rerun()  # the menu and the status bar are outside this fragment


def _notes(copy: WorkingCopy | None) -> Study:
    if copy:
        return own_studies.view(own_studies.key_of(copy)).revision.study
    ratings = datasets.opened().study.ratings
    return Study(ratings, title=datasets.NOTES_TITLE, findings=[], is_draft=False)


def _save_notes(notes: Study, copy: WorkingCopy | None) -> None:
    if copy:
        key = own_studies.key_of(copy)
        own_studies.change(key, replace(own_studies.view(key).revision, study=notes))
    else:
        first = WorkingCopy(notes, has_work=True, identity=datasets.identity())
        datasets.start(first, datasets.NOTES, is_opened=False)
