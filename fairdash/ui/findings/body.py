"""The open study: what it asked, and what it found."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.bundled import default_study
from fairdash.findings.evidence import Evidence
from fairdash.findings.finding import Finding, OurEstimate, Published
from fairdash.findings.study import Study
from fairdash.findings.study_file.writing import file_stem
from fairdash.report.page import study_report
from fairdash.ui import extras
from fairdash.ui.findings import editing, exhibit
from fairdash.ui.findings.comments import comments_view
from fairdash.ui.session import address, evidence, open_study
from fairdash.ui.session.sources import Opened
from fairdash.ui.widgets import chosen_cell, downloads, menu, show
from fairdash.wording.numbers import listed
from fairdash.wording.prose import as_html, with_lead

_SCENARIOS_IN_VIEW = 4


def body(heading: DeltaGenerator) -> None:
    """Draw the first page: the introduction, each finding, and the background."""
    opened = _follow_link()
    study = opened.study
    with heading:
        st.title(for_markdown(study.title), anchor=False, width="content")
        if study.ratings and not study.has_published_findings:
            st.markdown(show.badge(study.ratings.origin.kind), width="content")
        if opened.is_read_only:
            menu.link("Data", "**Use your own data**")
    introduction(study)
    with st.container():  # It is always there, so that the charts below keep their places.
        if opened.can_edit:
            editing.authors_bar()
        elif study.is_draft and study.findings:
            st.markdown(":orange-badge[Draft] The author has not been through these findings yet.")
    for position, (finding, finding_evidence) in enumerate(evidence.findings()):
        _finding(opened, position, finding, finding_evidence)
    if not study.findings:
        _no_findings(opened)
    _background(opened)


def _finding(opened: Opened, position: int, finding: Finding, finding_evidence: Evidence) -> None:
    # The key of a published finding is a readable name. Any other finding's key is random.
    anchor = finding.key if isinstance(finding.evidence, Published) else f"finding-{position + 1}"
    st.header(f"{position + 1}\\. {for_markdown(finding.claim)}", anchor=anchor)
    if finding.flag:
        editing.flag(finding, opened.can_edit)
    show.warnings(finding_evidence.warnings)
    with exhibit.beside(finding, finding_evidence, opened.study, [3, 2]), st.container(border=True):
        is_being_edited = opened.can_edit and editing.form(finding)
        if not is_being_edited:
            exhibit.how_sure(finding, finding_evidence)
            exhibit.limits(finding)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if finding_evidence.link:
                exhibit.link(finding_evidence.link)
            if opened.can_edit:
                editing.buttons(finding, position)
    if finding_evidence.our_estimate:
        _our_estimate(finding_evidence.our_estimate, finding.key)


def _our_estimate(estimate: OurEstimate, key: str) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.chart(estimate.draw(), f"{key}-our-estimate")
    with right, st.container(border=True):
        st.markdown(f"**Our own check, not the paper's.** {for_markdown(estimate.purpose)}")
        exhibit.link(estimate.link)


def introduction(study: Study) -> None:
    """Draw the study's authors, its summary and the question that participants were asked."""
    if study.authors:
        st.caption(for_markdown(listed(list(study.authors))))
    show.paragraphs(as_html(study.summary), with_lead("People were asked:", study.question, True))


def _follow_link() -> Opened:
    """Open the study that the address names.

    If it names none and the host's file cannot be read, say so and open the default study.
    """
    is_named = bool(address.get("data"))
    open_study.follow_link()
    try:
        opened = open_study.opened()
    except InputError as error:
        if is_named:
            raise
        show.problem(error)
        open_study.activate(default_study().key)
        opened = open_study.opened()
    if open_study.active_key() == default_study().key and not is_named:
        address.put("data")
    return opened


def _no_findings(opened: Opened) -> None:
    if not opened.study.ratings:
        st.info("This study has no ratings yet, and so no findings.")
        if opened.can_edit:
            menu.link("Data", "Add your survey's export")
    else:
        message = "This study has no findings yet."
        if opened.can_edit:
            message += " Any view on Preferences or Comparisons has “Add to findings”."
        st.info(message)
        menu.link("Preferences", "See the heatmap")


def _background(opened: Opened) -> None:
    """Draw what follows the findings: scenarios, comments, the citation and downloads."""
    study = opened.study
    additions = extras.for_the_open_study()
    if additions.background:
        additions.background()
    if scenarios := study.texts:
        st.header("What people read", anchor="scenarios")
        chosen_cell.texts(scenarios[:_SCENARIOS_IN_VIEW])
        if rest := scenarios[_SCENARIOS_IN_VIEW:]:
            more = st.expander(f"{len(rest):,} more", key="more-scenarios", on_change="rerun")
            if more.open:
                with more:
                    chosen_cell.texts(rest)
    if study.comments is not None:
        comments_view(study, study.comments)
    if study.citation:
        st.header("Sources" if opened.is_read_only else "How to cite it", anchor="sources")
        show.paragraphs(as_html(study.citation))
    with st.container(horizontal=True, vertical_alignment="center"):
        report = evidence.for_a_download(lambda get_evidence: study_report(study, get_evidence))
        downloads.report_button(report, name="" if opened.is_read_only else file_stem(study))
        if additions.closing_link:
            additions.closing_link()
        elif study.ratings and opened.is_reader and opened.can_download:
            downloads.data_button(open_study.active_ratings())
