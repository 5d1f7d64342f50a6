"""“Add to findings”."""

from dataclasses import replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.release import for_readers
from fairdash.study.finding import Finding
from fairdash.study.study import Study
from fairdash.study.telling import is_released
from fairdash.ui.shell import datasets, menu, shelf
from fairdash.ui.shell.shelf import Held


def add_button(finding: Finding, key: str, label: str = "Add to findings") -> None:
    """The papers' findings are not the reader's to change, so the sample's go into notes."""
    opened = datasets.opened()
    if opened.is_reader:
        return
    place = datasets.NOTES if opened.is_papers else datasets.active_key()
    held = _notes() if opened.is_papers else datasets.held()
    if finding.question in [other.question for other in held.study.findings]:
        where = "your notes" if opened.is_papers else "the findings"
        said = f"Added. See {where}" if held.has_work else "See it in the drafted findings"
        if held.study.ratings and not is_released(finding, for_readers(held.study.ratings)):
            said += " (readers do not get it yet)"
        menu.link("Findings", said, {"data": place})
    elif st.button(label, key=key, icon=":material/add:"):
        try:
            study = replace(held.study, findings=[*held.study.findings, finding])
        except InputError as error:
            st.error(for_markdown(f"Not added. {error}"))
        else:
            shelf.put(place, shelf.changed(held, study))
            st.rerun()  # the menu and the bar that saves are outside this fragment


def _notes() -> Held:
    opened = datasets.opened()
    title = "Notes on the simulated sample"
    notes = Study(opened.study.ratings, title=title, findings=[], is_draft=False)
    return shelf.own().get(datasets.NOTES) or Held(notes, opened.identity)
