"""The open study: what it asked, and what it found."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.bundled import default_study
from fairdash.findings.story import Entry, Story
from fairdash.findings.study_file.writing import file_stem
from fairdash.report import story_html
from fairdash.report.study_page import study_report
from fairdash.ui import extras
from fairdash.ui.findings import editing, exhibit, few_words
from fairdash.ui.findings.comments import comments_view
from fairdash.ui.session import address, evidence, open_study
from fairdash.ui.session.sources import Opened
from fairdash.ui.widgets import chosen_cell, downloads, menu, show
from fairdash.wording.prose import as_html, with_lead

_SCENARIOS_IN_VIEW = 4


def body(heading: DeltaGenerator) -> None:
    """Draw the first page: the summary, each finding, and what holds for them all."""
    opened = _follow_link()
    study = opened.study
    with heading:
        st.title(for_markdown(study.title), anchor=False, width="content")
        if study.ratings and not study.has_published_findings:
            st.markdown(show.badge(study.ratings.origin.kind), width="content")
        if opened.is_read_only:
            menu.link("Data", "**Use your own data**")
    if opened.can_edit and study.is_outline and not few_words.are_given():
        few_words.ask(study)
        return
    with st.container():  # It is always there, so that the charts below keep their places.
        if opened.can_edit:
            editing.authors_bar()
    story = evidence.story(study)
    if opened.can_edit and study.is_outline:
        few_words.keep_the_draft(story.study)
    if study.record:
        show.paragraphs(story_html.record(study))
        if opened.can_edit:
            editing.note_box(study.record)
    show.paragraphs(story_html.summary(story, says_draft=not opened.can_edit))
    for entry in story.entries:
        _finding(opened, entry)
    if not study.findings:
        _no_findings(opened)
    _background(opened, story)


def _finding(opened: Opened, entry: Entry) -> None:
    finding = entry.finding
    st.header(f"{entry.number}\\. {for_markdown(finding.claim)}", anchor=entry.anchor)
    if finding.flag:
        editing.flag(finding, opened.can_edit)
    show.warnings(entry.evidence.warnings)
    beside_the_chart = exhibit.beside(entry, entry.evidence.exhibits, opened.study, [3, 2])
    with beside_the_chart, st.container(border=True):
        is_being_edited = opened.can_edit and editing.form(finding)
        if not is_being_edited:
            exhibit.how_sure(entry)
            exhibit.limits(finding)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if entry.evidence.link:
                exhibit.link(entry.evidence.link)
            if opened.can_edit:
                editing.buttons(finding, entry.number - 1)
    exhibit.details(entry)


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


def _background(opened: Opened, story: Story) -> None:
    """Draw what follows the findings: scenarios, comments, limits, methods and downloads."""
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
    if story.limits and story.entries:
        st.header("Limits and methods", anchor="methods")
        show.paragraphs(with_lead("", " ".join(story.limits), False))
        if story.methods:
            with st.expander("The methods in full"):
                show.paragraphs(*(with_lead("", text, False) for text in story.methods))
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
