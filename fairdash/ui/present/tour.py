"""The open study as a talk: what it asked, a stop for each finding, and what to take away."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.findings.evidence import Evidence
from fairdash.findings.finding import Finding
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import Study
from fairdash.ui import extras
from fairdash.ui.extras import Stop
from fairdash.ui.findings import exhibit
from fairdash.ui.findings.body import introduction
from fairdash.ui.session import address, evidence, open_study
from fairdash.ui.widgets import chosen_cell, controls, menu, show
from fairdash.ui.widgets.components import mount
from fairdash.wording.numbers import counted
from fairdash.wording.sizes import sample_size


def tour() -> None:
    """Draw the stop that the address names, with buttons and keys that move to the others."""
    open_study.follow_link()
    stops = _stops()
    current = int(controls.setting("stop", [str(number) for number in range(1, len(stops) + 1)]))
    title, draw = stops[current - 1]
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="heading"
    ):
        st.title(for_markdown(title), anchor=False)
        for label, icon, target in (
            ("Go back", "back", current - 1),
            ("Next stop", "forward", current + 1),
        ):
            st.button(
                label,
                icon=f":material/arrow_{icon}:",
                disabled=not 1 <= target <= len(stops),
                on_click=_go,
                args=(target,),
            )
        st.markdown(f":small[{current}/{len(stops)}]", width="content")
    with st.container(key=f"stop-{current}"):
        draw()

    def pressed() -> None:
        _go(st.session_state["clicker"]["go"] or current)

    keys = mount(
        "clicker",
        key="clicker",
        data={"stop": current, "stops": len(stops)},
        on_go_change=pressed,
        on_leave_change=lambda: None,
    )
    if keys.get("leave"):
        menu.go_to("Findings")


def _go(stop: int) -> None:
    address.change("stop", [str(stop)])


def _stops() -> list[Stop]:
    # An audience is shown no more than a reader would be.
    study = readers_copy(open_study.opened().study)
    released_keys = [finding.key for finding in study.findings]
    findings = [
        (finding, finding_evidence)
        for finding, finding_evidence in evidence.findings()
        if finding.key in released_keys
    ]
    stops: list[Stop] = [
        (finding.claim, partial(_finding, finding, finding_evidence, study))
        for finding, finding_evidence in findings
    ]
    additions = extras.for_the_open_study()
    if additions.stops:
        stops = additions.stops(stops)
    else:
        stops.insert(0, (study.title, partial(_opening, study)))
    if findings:
        last_words = additions.last_words or _caveat(study)
        stops.append(("What to take away", partial(_summary, findings, last_words)))
    return stops


def _caveat(study: Study) -> str:
    sentences = []
    is_simulated = study.ratings is not None and study.ratings.origin.kind == "Simulated"
    if is_simulated and not study.has_published_findings:
        sentences.append("These ratings are simulated, so none of this is about real people.")
    if study.is_draft:
        sentences.append("This is a draft, which its author has not checked.")
    return " ".join(sentences)


def _opening(study: Study) -> None:
    example = next(iter(study.texts), None)
    if example:
        left, right = st.columns(2, gap="large")
    else:
        left = right = st.container()
    with left:
        introduction(study)
        ratings = study.ratings
        if ratings and not study.has_published_findings:
            size = sample_size(ratings)
            st.markdown(f"{show.badge(ratings.origin.kind)} {size}. {_caveat(study)}")
        st.markdown(":small[Move with the arrow keys or a clicker, and leave with Escape.]")
        menu.link("Findings", "Leave the presentation")
    if example:
        with right, st.container(border=True):
            st.markdown(":small[One of the scenarios]")
            chosen_cell.texts([example])


def _finding(finding: Finding, finding_evidence: Evidence, study: Study) -> None:
    with exhibit.beside(finding, finding_evidence, study, [7, 3]):
        exhibit.how_sure(finding, finding_evidence)
        warnings = list(finding_evidence.warnings)
        if finding.flag:
            warnings.insert(0, finding.flag)
        if finding.limits or warnings:
            label = f"Limits, and {counted(len(warnings), 'warning')}" if warnings else "Limits"
            with st.expander(label, expanded=bool(finding.flag)):
                exhibit.limits(finding, lead="")
                show.sentences(warnings)


def _summary(findings: Sequence[tuple[Finding, Evidence]], closing: str) -> None:
    show.sentences(_summary_line(*pair) for pair in findings)
    st.markdown(closing)
    menu.link("Findings", "Leave the presentation")


def _summary_line(finding: Finding, finding_evidence: Evidence) -> str:
    line = finding.claim.removesuffix(".")
    if finding_evidence.strength:
        line += f" ({finding_evidence.strength.lower()} evidence)"
    if finding_evidence.is_unreliable:
        line += " (but this scale's items do not hang together)"
    if finding.flag:
        line += " (changed by new ratings)"
    if finding.claim and not finding.claim.endswith(("?", "!")):
        line += "."
    return line
