"""The open study as a talk: what it asked, a stop for each finding, and what to take away."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.study.finding import Finding
from fairdash.study.release import readers_copy
from fairdash.study.study import Study
from fairdash.study.telling import Evidence
from fairdash.ui.findings import exhibit
from fairdash.ui.findings.body import introduction
from fairdash.ui.present import papers
from fairdash.ui.shell import address, cells, controls, datasets, evidence, menu, show
from fairdash.ui.shell.components import mount
from fairdash.wording.numbers import counted, sample_size


def tour() -> None:
    if address.current().settings and not address.get("data"):
        datasets.activate(datasets.SAMPLE)  # a link from when the papers had the only talk
    datasets.follow_link()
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


def _stops() -> list[papers.Stop]:
    opened, told = datasets.opened(), list(evidence.told())
    # A hall is told no more than a reader.
    study = opened.study if opened.is_papers else readers_copy(opened.study)
    released = [finding.key for finding in study.findings]
    told = [(finding, found) for finding, found in told if finding.key in released]
    findings: list[papers.Stop] = [
        (f.claim, partial(_finding, f, found, study)) for f, found in told
    ]
    if opened.is_papers:
        return [
            *papers.around(findings),
            ("What to take away", partial(_summary, told, papers.CLOSING)),
        ]
    closing: list[papers.Stop] = [("What to take away", partial(_summary, told, _caveat(study)))]
    return [(study.title, partial(_opening, study)), *findings, *closing * bool(told)]


def _caveat(study: Study) -> str:
    is_simulated = study.ratings is not None and study.ratings.origin.kind == "Simulated"
    said = ["These ratings are simulated, so none of this is about real people."] * is_simulated
    said += ["This is a draft, which its author has not checked."] * study.is_draft
    return " ".join(said)


def _opening(study: Study) -> None:
    example = next(iter(study.texts), None)
    left, right = st.columns(2, gap="large") if example else [st.container()] * 2
    with left:
        introduction(study)
        if ratings := study.ratings:
            size = sample_size(len(ratings), ratings.participants)
            st.markdown(f"{show.badge(ratings.origin.kind)} {size}. {_caveat(study)}")
        st.markdown(":small[Move with the arrow keys or a clicker.]")
        menu.link("Findings", "Leave the presentation")
    if example:
        with right, st.container(border=True):
            st.markdown(":small[One of the scenarios]")
            cells.texts([example])


def _finding(finding: Finding, found: Evidence, study: Study) -> None:
    with exhibit.beside(finding, found, study, [7, 3]):
        exhibit.how_sure(finding, found)
        warnings = [finding.flag] * bool(finding.flag) + list(found.warnings)
        if finding.limits or warnings:
            label = "Limits" + f", and {counted(len(warnings), 'warning')}" * bool(warnings)
            with st.expander(label, expanded=bool(finding.flag)):
                exhibit.limits(finding, lead="")
                show.sentences(warnings)


def _summary(told: Sequence[tuple[Finding, Evidence]], closing: str) -> None:
    show.sentences(
        finding.claim.removesuffix(".")
        + f" ({found.strength.lower()} evidence)" * bool(found.strength)
        + " (changed by new ratings)" * bool(finding.flag)
        + "." * (finding.claim[-1:] not in "?!")
        for finding, found in told
    )
    st.markdown(closing)
    menu.link("Findings", "Leave the presentation")
