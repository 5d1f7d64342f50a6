"""“Add to findings”."""

from dataclasses import replace

import streamlit as st

from fairdash.analyses.analysis import Analysis
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.study.finding import Finding
from fairdash.study.replay import replayed
from fairdash.study.study import Study
from fairdash.study.telling import readers_ratings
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
        menu.link("Findings", f"Added. See {where}", {"data": place})
        return

    def add() -> None:
        now = shelf.own().get(place, held)
        try:
            _require_readable(finding, now.study)
            study = replace(now.study, findings=[*now.study.findings, finding])
            shelf.put(place, shelf.changed(now, study))
        except InputError as error:
            st.session_state[f"{key}:refused"] = f"Not added. {error}"

    st.button(label, key=key, icon=":material/add:", on_click=add)
    if refusal := st.session_state.pop(f"{key}:refused", None):
        st.error(for_markdown(refusal))


def _require_readable(finding: Finding, study: Study) -> None:
    if study.ratings and isinstance(finding.evidence, Analysis):
        ratings = readers_ratings(finding, study.ratings)
        replayed(finding.evidence, ratings).selected(ratings)


def _notes() -> Held:
    opened = datasets.opened()
    title = "Notes on the simulated sample"
    notes = Study(opened.study.ratings, title=title, findings=[], is_draft=False)
    return shelf.own().get(datasets.NOTES) or Held(notes, opened.identity)
