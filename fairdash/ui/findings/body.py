"""The open study: what it asked, and what it found."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.report.page import study_report
from fairdash.study.study import Study
from fairdash.study.writing import file_stem
from fairdash.ui.findings import editing, exhibit, papers
from fairdash.ui.findings.comments import comments_view
from fairdash.ui.shell import address, cells, datasets, evidence, menu, show, takeaway
from fairdash.ui.shell.sources import Opened
from fairdash.wording.numbers import listed
from fairdash.wording.prose import as_html, with_lead

_SCENARIOS_IN_VIEW = 4


def body(heading: DeltaGenerator) -> None:
    opened = _followed()
    study = opened.study
    heading.title(for_markdown(study.title), anchor=False, width="content")
    with heading:
        if opened.is_papers:
            menu.link("Data", "**Use your own data**")
        elif study.ratings:
            st.markdown(show.badge(study.ratings.origin.kind), width="content")
    introduction(study)
    with st.container():  # always there, so that the charts below keep their places
        if opened.can_edit:
            editing.authors_bar()
        elif study.is_draft and study.findings:
            st.markdown(":orange-badge[Draft] The author has not been through these findings yet.")
    for at, (finding, found) in enumerate(evidence.told()):
        st.header(
            f"{at + 1}\\. {for_markdown(finding.claim)}",
            anchor=finding.key if opened.is_papers else f"finding-{at + 1}",
        )
        if finding.flag:
            editing.flag(finding, opened.can_edit)
        show.warnings(found.warnings)
        with exhibit.beside(finding, found, study, [3, 2]), st.container(border=True):
            if not (opened.can_edit and editing.form(finding)):
                exhibit.how_sure(finding, found)
                exhibit.limits(finding)
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                if found.link:
                    exhibit.link(found.link)
                if opened.can_edit:
                    editing.buttons(finding, at)
        if found.ours:
            papers.our_estimate(found.ours)
    if not study.findings:
        _no_findings(opened)
    _background(opened)


def introduction(study: Study) -> None:
    if study.authors:
        st.caption(for_markdown(listed(list(study.authors))))
    show.paragraphs(as_html(study.summary), with_lead("People were asked:", study.question, True))


def _followed() -> Opened:
    is_named = bool(address.get("data"))
    datasets.follow_link()
    try:
        opened = datasets.opened()
    except InputError as error:  # the host's file cannot be read
        if is_named:
            raise
        show.problem(error)
        datasets.activate(datasets.SAMPLE)
        opened = datasets.opened()
    if opened.is_papers and not is_named:
        address.put("data")
    return opened


def _no_findings(opened: Opened) -> None:
    if not opened.study.ratings:
        st.info("This study has no ratings yet, and so no findings.")
        if opened.can_edit:
            menu.link("Data", "Add your survey's export")
    else:
        advice = " Any view on Preferences or Comparisons has “Add to findings”."
        st.info("This study has no findings yet." + advice * opened.can_edit)
        menu.link("Preferences", "See the heatmap")


def _background(opened: Opened) -> None:
    study = opened.study
    if opened.is_papers:
        papers.about_the_ranking_study()
    if scenarios := study.texts:
        st.header("What people read", anchor="scenarios")
        cells.texts(scenarios[:_SCENARIOS_IN_VIEW])
        if rest := scenarios[_SCENARIOS_IN_VIEW:]:
            more = st.expander(f"{len(rest):,} more", key="more-scenarios", on_change="rerun")
            if more.open:
                with more:
                    cells.texts(rest)
    if study.comments is not None:
        comments_view(study, study.comments)
    if study.citation:
        st.header("Sources" if opened.is_papers else "How to cite it", anchor="sources")
        show.paragraphs(as_html(study.citation))
    with st.container(horizontal=True, vertical_alignment="center"):
        report = evidence.later(lambda working: study_report(study, working))
        takeaway.report_button(report, name="" if opened.is_papers else file_stem(study))
        if opened.is_papers:
            menu.link("Comparisons", "Check the 2024 paper's numbers", {"view": "check"})
        elif study.ratings and opened.is_reader and opened.can_download:
            takeaway.data_button(datasets.active())
