"""The open study's findings, each worked out once for everybody."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import streamlit as st

from fairdash.analyses.analysis import Analysis, Result
from fairdash.ratings.table import Ratings
from fairdash.study.finding import Finding
from fairdash.study.telling import Evidence, Working, evidence_for, working_in_turn
from fairdash.ui.shell import datasets, jobs
from fairdash.ui.shell.lanes import lane_for
from fairdash.ui.shell.memo import FINDINGS, Slot

T = TypeVar("T")


def told() -> Iterator[tuple[Finding, Evidence]]:
    """In order, with their sentences. Raises `jobs.Pending` at one that takes long."""
    opened = datasets.opened()
    slots = [_slot(opened.identity, finding) for finding in opened.study.findings]
    # In the session too, or a study too large for the memo would never finish drawing.
    held = st.session_state.get("evidence", {})
    held = st.session_state["evidence"] = {slot: held[slot] for slot in slots if slot in held}
    for slot, finding in zip(slots, opened.study.findings, strict=True):
        held[slot] = held.get(slot) or of(finding)
        yield held[slot].worded(finding), held[slot]


def of(finding: Finding) -> Evidence:
    opened = datasets.opened()
    slot, ratings = _slot(opened.identity, finding), opened.study.ratings
    work = partial(_worked_out, opened.identity, finding, ratings)
    if not isinstance(finding.evidence, Analysis):
        return work()
    lane = lane_for(finding.evidence.is_heavy, len(ratings or ()))
    return FINDINGS.get(slot) or jobs.finished(slot, work, lane)


def now(make: Callable[[Working], T], doing: str) -> T:
    """`later`, for a button whose work the page waits for."""
    waiting = st.empty()
    with st.spinner(doing):
        return later(make, waiting.caption)()


def later(make: Callable[[Working], T], tell: Callable[[str], object] = str) -> Callable[[], T]:
    """Something made from the findings when a button is pressed, outside any run of the page."""
    opened, others = datasets.opened(), working_in_turn()

    def working(finding: Finding, ratings: Ratings | None) -> Evidence:
        if ratings is not opened.study.ratings:  # a new wave's
            return others(finding, ratings)
        return _worked_out(opened.identity, finding, ratings)

    def made() -> T:
        with lane_for(True, len(opened.study.ratings or ())).turn(tell):
            return make(working)

    return made


def _slot(owner: str, finding: Finding) -> Slot:
    return owner, (finding.question, finding.shown.get("cell"))


def _worked_out(owner: str, finding: Finding, ratings: Ratings | None) -> Evidence:
    def run(analysis: Analysis, own: Ratings) -> Result:
        return jobs.kept(jobs.slot_of(owner, own, repr(analysis)), own, lambda: analysis.run(own))

    if not isinstance(finding.evidence, Analysis):
        return evidence_for(finding, ratings)  # the papers keep their own charts
    found: Evidence | None = FINDINGS.get(slot := _slot(owner, finding))
    if not found:
        found = evidence_for(finding, ratings, run)
        FINDINGS.put(slot, found, 2**18 + 20 * len(ratings or ()) * bool(found.picks))
    return found
