"""Accepts an upload, as a new study or as a new wave of the open study."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_label
from fairdash.findings.drafting import outline, wording_in
from fairdash.findings.scenarios import MOST_SCENARIOS
from fairdash.findings.study import LONGEST, Study
from fairdash.findings.waves import How, with_wave
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import WAVE, varying_factors
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft
from fairdash.ui.session import evidence, open_study
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets import menu, show

Use = Literal["new", "again"] | How  # "again" rereads the files of a study with no work in it.
_USES: dict[Use, str] = {
    "new": "A separate study",
    "replace": "In place of all its ratings",
    "new people": "A new wave, of new people",
    "same people": "A new wave, of the same people",
}


def is_in_use(draft: Draft) -> bool:
    """Whether the open study was made from these files with these settings."""
    copy = open_study.working_copy()
    return bool(copy and copy.current.source == (draft.files, draft.saved))


def accept_view(draft: Draft, has_doubts: bool, above: DeltaGenerator) -> None:
    """Show the button that accepts the draft. Questions and messages go in `above`."""
    copy = open_study.working_copy()
    if is_in_use(draft):
        st.badge("In use", icon=":material/check:", color="green")
        menu.link("Preferences", "**See the heatmap**")
        menu.link("Findings", "See the findings")
        return
    with above:
        use = _ask_use(draft, copy) if copy else "new"
    label = "Confirm and use these ratings" if has_doubts else "Use these ratings"
    if st.button(label, type="primary", disabled=not use) and use:
        with above:
            _accept(draft, use)
    elif copy:
        st.caption(
            "The other pages still show the ratings that you last accepted.", width="content"
        )


def _ask_use(draft: Draft, copy: WorkingCopy) -> Use | None:
    """Ask how the ratings relate to the open study. None means that the author has yet to say."""
    study = copy.current.study
    is_read_again = copy.current.source[0] == draft.files
    ratings = study.ratings
    if is_read_again and not copy.has_work:
        return "again"
    default: Use | None = None if copy.has_work else "new"
    if not ratings or (is_read_again and WAVE not in ratings.factors):
        default = "replace"
    labels = _USES if ratings else {"new": _USES["new"], "replace": "Its first ratings"}
    uses = [use for use in _USES if use in labels]
    return st.radio(
        for_label(f"“{study.title}” is open. What are these ratings?"),
        uses,
        uses.index(default) if default else None,
        format_func=labels.__getitem__,
        key=f"use {draft.files} {copy.current.identity}",
        horizontal=True,
    )


def _accept(draft: Draft, use: Use) -> None:
    assert draft.imported
    ratings = draft.imported.ratings
    source = (draft.files, draft.saved)
    question, scenarios = wording_in(draft.imported)
    wave = Study(
        ratings,
        question=question[: LONGEST["question"]],
        scenarios=scenarios[:MOST_SCENARIOS],
        findings=outline(ratings),
        is_outline=True,
        settings=ImportSettings.from_json(draft.saved.encode()),
        comments=draft.comments,
    )
    if use == "new":
        with st.spinner("Saving…"):
            open_study.start(WorkingCopy(wave, source=source), open_study.UPLOAD)
    elif use == "again":
        with st.spinner("Saving…"):
            open_study.edit(wave, source=source, is_work=False)
        open_study.choose_measure(ratings.measure)
    else:
        before = open_study.opened().study
        try:
            study = evidence.after_a_click(
                lambda get_evidence: with_wave(before, wave, use, get_evidence),
                "Working the findings out again…",
            )
        except InputError as error:
            show.problem(error)
            return
        open_study.edit(study, source=source)
    upload.accept(draft.saved)
    if use in ("new", "again"):
        menu.go_to("Preferences" if varying_factors(ratings) else "Data")
    else:
        menu.go_to("Findings")
