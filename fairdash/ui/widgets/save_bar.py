"""Says whether the open study is saved and published, in a bar that also undoes changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import LONGEST, Study
from fairdash.ui.session import open_study, own_studies
from fairdash.ui.session.retention import MAY_BE_WIPED
from fairdash.ui.session.study_parts import changed_fields
from fairdash.ui.session.working_copy import Clash, WorkingCopy
from fairdash.ui.widgets import menu, show, text_boxes
from fairdash.wording.numbers import listed

_EDITING_PAGES = ("Findings", "Study")
_EXPLORING_PAGES = ("Preferences", "Comparisons")
_FIELD_NAMES = {
    "title": "the title",
    "authors": "the authors",
    "summary": "the summary",
    "citation": "the citation",
    "question": "the question",
    "scenarios": "the scenarios",
    "findings": "the findings",
    "is_draft": "the draft mark",
    "ratings": "the ratings or the design",
}


def status_bar(page: str) -> None:
    """Draw the bar at the foot of the window, where it stays in view on a long page."""
    copy = open_study.working_copy()
    is_at_risk = copy is not None and _has_unsaved_work(copy)
    text_boxes.watch(warn_on_leaving=is_at_risk)
    if not copy or not _is_shown(page, copy, is_at_risk) or open_study.opened().is_reader:
        return
    with st.bottom, st.container(key="status-bar", gap="xsmall"):
        if clash := own_studies.clash_of(copy):
            _ask_about_clash(clash, copy)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                _saved_badge(copy)
                _undo_and_redo(copy)
                _publish_buttons(copy)
        if failure := st.session_state.pop("status failure", None):
            show.problem(failure)


def _has_unsaved_work(copy: WorkingCopy) -> bool:
    return (copy.has_work and not copy.is_saved) or own_studies.clash_of(copy) is not None


def _is_shown(page: str, copy: WorkingCopy, is_at_risk: bool) -> bool:
    if page in _EXPLORING_PAGES:
        return is_at_risk or bool(copy.kept and copy.kept.has_unpublished_changes)
    return page in _EDITING_PAGES


def _saved_badge(copy: WorkingCopy) -> None:
    if not copy.is_saved:
        st.markdown(f":red-badge[Not saved] {for_markdown(copy.problem)}", width="content")
        if copy.kept:
            _button("Try again", copy, copy.save)
        menu.link("Study", "Keep or download it", {"view": "share"})
        return
    # The style sheet shows one of these two, by whether the browser holds text that is not sent.
    with st.container(key="all-sent", width="content"):
        if _may_be_wiped():
            st.markdown(":orange-badge[Not kept safely]", help=MAY_BE_WIPED, width="content")
        else:
            st.markdown(":green-badge[:material/check: Saved]", width="content")
    with st.container(key="not-sent", width="content"):
        st.markdown(":gray-badge[Not saved yet]", width="content")
    with st.container(key="key-not-stored", width="content"):
        menu.link("Study", "This browser cannot remember it. Save its key", {"view": "share"})


def _may_be_wiped() -> bool:
    try:
        return hosting.database_may_be_wiped()
    except InputError:  # The top of the page says which setting cannot be read.
        return True


def _undo_and_redo(copy: WorkingCopy) -> None:
    for label, steps, action in (
        ("Undo", copy.undo_steps, copy.undo),
        ("Redo", copy.redo_steps, copy.redo),
    ):
        if steps:
            changed = _describe_change(steps[-1].study, copy.current.study)
            st.button(
                label,
                key=f"status {label}",
                type="tertiary",
                icon=f":material/{label.lower()}:",
                help=f"{label} the change to {changed}",
                on_click=_attempt,
                args=(copy, partial(_unless_changed_elsewhere, copy, action)),
            )


def _publish_buttons(copy: WorkingCopy) -> None:
    if copy.kept and copy.kept.has_unpublished_changes:
        st.markdown("Readers do not see your changes yet.", width="content")
        _button(
            "Publish changes",
            copy,
            lambda: _unless_changed_elsewhere(copy, copy.publish),
            is_primary=True,
        )
        _button(
            "Discard changes", copy, lambda: _unless_changed_elsewhere(copy, copy.discard_changes)
        )
    elif copy.kept and copy.kept.link and copy.is_saved:
        st.caption("Readers see this version.", width="content")


def _unless_changed_elsewhere(copy: WorkingCopy, action: Callable[[], None]) -> None:
    """The author must not publish, discard or undo another tab's change unseen."""
    copy.refresh()
    if own_studies.view(own_studies.key_of(copy)).revision is not copy.current:
        raise InputError("The study has been changed in another tab. Look at it again first.")
    action()


def _ask_about_clash(clash: Clash, copy: WorkingCopy) -> None:
    changed = _describe_change(clash.base.study, clash.mine.study)
    st.error(f"Not saved: another tab or browser has also changed {changed}.")

    def take_theirs() -> None:
        title = f"My copy: {clash.mine.study.title}"[: LONGEST["title"]]
        own_studies.start(WorkingCopy(replace(clash.mine.study, title=title), has_work=True))
        own_studies.set_clash(copy, None)

    def overwrite() -> None:
        copy.change(clash.base, clash.mine, overwrite=True)
        own_studies.set_clash(copy, None)

    with st.container(horizontal=True):
        _button("Open that version, and keep mine as a copy", copy, take_theirs)
        _button("Save mine over it", copy, overwrite)


def _describe_change(before: Study, after: Study) -> str:
    """Name what differs between two revisions, as in “the title and the summary”."""
    changed = changed_fields(before, after)
    if "ratings" in changed:
        return _FIELD_NAMES["ratings"]
    return listed([_FIELD_NAMES[name] for name in changed if name in _FIELD_NAMES] or ["the study"])


def _button(
    label: str, copy: WorkingCopy, action: Callable[[], None], is_primary: bool = False
) -> None:
    st.button(
        label,
        key=f"status {label}",
        type="primary" if is_primary else "secondary",
        on_click=_attempt,
        args=(copy, action),
    )


def _attempt(copy: WorkingCopy, action: Callable[[], None]) -> None:
    """Run a button's action, and hold its error for the bar to show."""
    try:
        with own_studies.changing(copy):
            action()
    except InputError as error:
        st.session_state["status failure"] = error
    text_boxes.replace_all()
