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
from fairdash.wording.numbers import counted, sample_size


def tour() -> None:
    open_study.follow_link()
    stops = _stops()
    at = int(controls.setting("stop", [str(number + 1) for number in range(len(stops))]))
    title, draw = stops[at - 1]
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="heading"
    ):
        st.title(for_markdown(title), anchor=False)
        for label, icon, to in (("Go back", "back", at - 1), ("Next stop", "forward", at + 1)):
            st.button(
                label,
                icon=f":material/arrow_{icon}:",
                disabled=not 1 <= to <= len(stops),
                on_click=_go,
                args=(to,),
            )
        st.markdown(f":small[{at}/{len(stops)}]", width="content")
    with st.container(key=f"stop-{at}"):
        draw()

    def pressed() -> None:
        _go(st.session_state["clicker"]["go"] or at)

    mount("clicker", key="clicker", data={"stop": at, "stops": len(stops)}, on_go_change=pressed)


def _go(stop: int) -> None:
    address.change("stop", [str(stop)])


def _stops() -> list[Stop]:
    # An audience is shown no more than a reader would be.
    study = readers_copy(open_study.opened().study)
    released = [finding.key for finding in study.findings]
    findings = [(one, found) for one, found in evidence.findings() if one.key in released]
    stops: list[Stop] = [
        (one.claim, partial(_finding, one, found, study)) for one, found in findings
    ]
    extra = extras.for_the_open_study()
    if extra.stops:
        stops = extra.stops(stops)
    else:
        stops.insert(0, (study.title, partial(_opening, study)))
    if findings:
        last_words = extra.last_words or _caveat(study)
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
    left, right = st.columns(2, gap="large") if example else [st.container()] * 2
    with left:
        introduction(study)
        if (ratings := study.ratings) and not study.has_published_findings:
            size = sample_size(len(ratings), ratings.participants)
            st.markdown(f"{show.badge(ratings.origin.kind)} {size}. {_caveat(study)}")
        st.markdown(":small[Move with the arrow keys or a clicker.]")
        menu.link("Findings", "Leave the presentation")
    if example:
        with right, st.container(border=True):
            st.markdown(":small[One of the scenarios]")
            chosen_cell.texts([example])


def _finding(finding: Finding, found: Evidence, study: Study) -> None:
    with exhibit.beside(finding, found, study, [7, 3]):
        exhibit.how_sure(finding, found)
        warnings = [finding.flag] * bool(finding.flag) + list(found.warnings)
        if finding.limits or warnings:
            label = "Limits" + f", and {counted(len(warnings), 'warning')}" * bool(warnings)
            with st.expander(label, expanded=bool(finding.flag)):
                exhibit.limits(finding, lead="")
                show.sentences(warnings)


def _summary(findings: Sequence[tuple[Finding, Evidence]], closing: str) -> None:
    show.sentences(
        finding.claim.removesuffix(".")
        + f" ({found.strength.lower()} evidence)" * bool(found.strength)
        + " (changed by new ratings)" * bool(finding.flag)
        + "." * (finding.claim[-1:] not in "?!")
        for finding, found in findings
    )
    st.markdown(closing)
    menu.link("Findings", "Leave the presentation")
