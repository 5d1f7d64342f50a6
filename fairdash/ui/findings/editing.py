"""What an author does on the first page: rewrite, reorder and remove findings."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.findings.finding import LONGEST, Finding, Part
from fairdash.findings.record import LONGEST_NOTE, Record
from fairdash.findings.scenarios import unmatched_in
from fairdash.ui.session import open_study, recovery
from fairdash.ui.widgets import menu, text_boxes
from fairdash.wording.claims import MOST_WORDS
from fairdash.wording.numbers import counted
from fairdash.wording.prose import HINT

_LABELS: dict[Part, str] = {"claim": "The claim", "how_sure": "How sure?", "limits": "Limits"}


def authors_bar() -> None:
    """Draw the bar above the findings, which says what the author has still to do."""
    study = open_study.opened().study
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        if study.is_draft and study.findings:
            st.markdown(":orange-badge[Draft] Check each finding below.", width="content")
            st.button("I have checked them", on_click=_mark_checked)
        flagged = [str(number) for number, finding in enumerate(study.findings, 1) if finding.flag]
        if flagged:
            changed = (
                f"New ratings changed {counted(len(flagged), 'finding')}: {', '.join(flagged)}"
            )
            st.markdown(f":red-badge[{changed}]", width="content")
        if study.ratings and not study.ratings.design.is_stated:
            menu.link("Study", ":orange-badge[State the design]", {"view": "design"})
        menu.link("Study", "Title and summary", {"view": "words"})
        menu.link("Study", "Scenarios", {"view": "scenarios"})
        menu.link("Study", "**Keep and share**", {"view": "share"})
        if unmatched := unmatched_in(study.ratings, study.scenarios):
            badge = f":orange-badge[{counted(len(unmatched), 'scenario')} without ratings]"
            st.markdown(badge, width="content")


def note_box(record: Record) -> None:
    """Draw the box for the note that ends the record of a room's decision."""

    def save(typed: str, box: str) -> None:
        study = open_study.opened().study
        assert study.record
        open_study.edit(replace(study, record=replace(study.record, note=typed.strip())), box=box)

    st.text_area(
        "Your note for the record",
        placeholder="What the discussion turned on, and what happens next",
        max_chars=LONGEST_NOTE,
        help=HINT,
        width=832,
        **text_boxes.bound("note of the record", record.note, save),
    )


def flag(finding: Finding, can_edit: bool) -> None:
    """Say what new ratings changed about a finding, with a button that dismisses the note."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(for_markdown(finding.flag), icon=":material/flag:")
        if can_edit:
            st.button(
                "I have seen to it",
                key=f"unflag {finding.key}",
                on_click=_change,
                args=(finding.key, lambda latest: replace(latest, flag="")),
            )


def form(finding: Finding) -> bool:
    """Draw a finding's text boxes if it is being rewritten, and return whether it is."""
    if st.session_state.get("rewriting") != finding.key:
        return False
    for part, label in _LABELS.items():
        text = getattr(finding, part)

        def save(typed: str, box: str, part: Part = part) -> None:
            _change(finding.key, lambda latest: latest.with_text(part, typed), box)

        st.text_area(
            label,
            height="content",
            max_chars=max(LONGEST[part], len(text)),
            help=f"Try to keep to {MOST_WORDS} words." if part == "claim" else HINT,
            **text_boxes.bound(f"{part} of {finding.question}", text, save),
        )
        if part in finding.rewritten:
            st.button(
                "Back to the computed words",
                key=f"reset {part} of {finding.key}",
                type="tertiary",
                on_click=_reset,
                args=(finding.key, part),
            )
    st.caption("What you leave alone follows the ratings. What you rewrite stays as you wrote it.")
    return True


def buttons(finding: Finding, position: int) -> None:
    """Draw Rewrite, Move and Remove for the finding at this position."""
    is_open = st.session_state.get("rewriting") == finding.key
    st.button(
        "Done" if is_open else "Rewrite",
        key=f"rewrite {finding.key}",
        type="primary" if is_open else "tertiary",
        icon=None if is_open else ":material/edit:",
        on_click=_rewrite,
        args=(None if is_open else finding.key,),
    )
    last = len(open_study.opened().study.findings) - 1
    moves = {"Move up": position - 1, "Move down": position + 1, "Move to the top": 0}
    possible_moves = {
        label: target
        for label, target in moves.items()
        if 0 <= target <= last and target != position
    }
    widget = f"move {finding.key}"
    if possible_moves:
        st.menu_button(
            "Move",
            list(possible_moves),
            key=widget,
            type="tertiary",
            on_click=lambda: _move(finding, possible_moves[st.session_state[widget]]),
        )
    st.button(
        "Remove", key=f"remove {finding.key}", type="tertiary", on_click=_move, args=(finding, None)
    )


def _mark_checked() -> None:
    open_study.edit(replace(open_study.opened().study, is_draft=False))


def _rewrite(key: str | None) -> None:
    st.session_state["rewriting"] = key
    recovery.hold("rewriting", key)


def _reset(key: str, part: Part) -> None:
    _change(key, lambda latest: latest.with_text(part, None))
    text_boxes.replace_all()


def _change(key: str, change: Callable[[Finding], Finding], box: str = "") -> None:
    study = open_study.opened().study
    findings = [change(finding) if finding.key == key else finding for finding in study.findings]
    open_study.edit(replace(study, findings=findings), box=box)


def _move(moved: Finding, position: int | None) -> None:
    """Move a finding to this position, or remove it if the position is None."""
    study = open_study.opened().study
    findings = [finding for finding in study.findings if finding.key != moved.key]
    if position is not None:
        # `moved` has its computed sentences filled in, so the study's own finding is used.
        stored = [finding for finding in study.findings if finding.key == moved.key]
        findings = [*findings[:position], *stored, *findings[position:]]
    open_study.edit(replace(study, findings=findings))
