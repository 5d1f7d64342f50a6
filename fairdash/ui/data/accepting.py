"""An upload becomes a new study, or a new wave of the open one."""

from dataclasses import replace
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_label
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.structure import WAVE, varying_factors
from fairdash.study.drafting import outline, wording_in
from fairdash.study.scenarios import MOST_SCENARIOS
from fairdash.study.study import LONGEST, Study
from fairdash.study.waves import How, with_wave
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft
from fairdash.ui.shell import datasets, evidence, menu, shelf, show
from fairdash.ui.shell.shelf import Held

Use = Literal["new"] | How
_USES: dict[Use, str] = {
    "new": "A separate study",
    "replace": "In place of all its ratings",
    "new people": "A new wave, of new people",
    "same people": "A new wave, of the same people",
}


def accept_view(draft: Draft, has_doubts: bool, above: DeltaGenerator) -> None:
    held = shelf.own().get(datasets.active_key())
    if held and held.source == (draft.files, draft.saved):
        st.badge("In use", icon=":material/check:", color="green")
        menu.link("Preferences", "**See the heatmap**")
        menu.link("Findings", "See the findings")
        return
    with above:
        use = _ask_use(draft, held) if held else "new"
    label = "Confirm and use these ratings" if has_doubts else "Use these ratings"
    if st.button(label, type="primary", disabled=not use) and use:
        with above:
            _accept(draft, use)
    elif held:
        st.caption(
            "The other pages still show the ratings that you last accepted.", width="content"
        )


def _ask_use(draft: Draft, held: Held) -> Use | None:
    ratings, is_read_again = held.study.ratings, held.source[0] == draft.files
    if is_read_again and not held.has_work:
        return "new"
    usual: Use | None = None if held.has_work else "new"
    if not ratings or (is_read_again and WAVE not in ratings.factors):
        usual = "replace"
    labels = _USES if ratings else {"new": _USES["new"], "replace": "Its first ratings"}
    uses = [use for use in _USES if use in labels]
    return st.radio(
        for_label(f"“{held.study.title}” is open. What are these ratings?"),
        uses,
        uses.index(usual) if usual else None,
        format_func=labels.__getitem__,
        key=f"use {draft.files} {held.stamp}",
        horizontal=True,
    )


def _accept(draft: Draft, use: Use) -> None:
    assert draft.imported
    ratings, source = draft.imported.ratings, (draft.files, draft.saved)
    question, scenarios = wording_in(draft.imported)
    wave = Study(
        ratings,
        question=question[: LONGEST["question"]],
        scenarios=scenarios[:MOST_SCENARIOS],
        findings=outline(ratings),
        settings=ImportSettings.from_json(draft.saved.encode()),
        comments=draft.comments,
    )
    if use == "new":
        datasets.use(datasets.UPLOAD, Held(wave, source=source))
    else:
        held = datasets.held()
        try:
            study = evidence.now(
                lambda working: with_wave(held.study, wave, use, working),
                "Working the findings out again…",
            )
        except InputError as error:
            show.problem(error)
            return
        changed = replace(shelf.changed(held, study), stamp=shelf.new_stamp(), source=source)
        shelf.put(datasets.active_key(), changed)
    upload.accept(draft.saved)
    menu.go_to(
        "Findings" if use != "new" else "Preferences" if varying_factors(ratings) else "Data"
    )
