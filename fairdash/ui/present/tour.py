"""The open study as a talk: what it asked, a stop for each finding, and what to take away."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fairdash.charts.chart import Chart, Listing
from fairdash.escaping import for_markdown
from fairdash.findings import talk
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.story import Entry, Story
from fairdash.findings.study import Study
from fairdash.report import story_html
from fairdash.ui import extras
from fairdash.ui.extras import Stop
from fairdash.ui.findings import exhibit
from fairdash.ui.session import address, evidence, open_study
from fairdash.ui.widgets import chosen_cell, controls, menu, show
from fairdash.ui.widgets.components import mount
from fairdash.wording.numbers import counted


def tour() -> None:
    """Draw the slide that the address names, with buttons and keys that move to the others.

    A stop that is too tall for the screen has several parts, and each part is one slide.
    """
    open_study.follow_link()
    stops = _stops()
    stop = int(controls.setting("stop", [str(number) for number in range(1, len(stops) + 1)]))
    title, parts = stops[stop - 1]
    part = int(controls.setting("part", [str(number) for number in range(1, len(parts) + 1)]))
    slides = [
        (stop_number, part_number)
        for stop_number, (_, its_parts) in enumerate(stops, 1)
        for part_number in range(1, len(its_parts) + 1)
    ]
    current = slides.index((stop, part)) + 1

    def go(slide: int) -> None:
        stop_number, part_number = slides[min(max(slide, 1), len(slides)) - 1]
        address.change("stop", [str(stop_number)])
        address.change("part", [str(part_number)] if part_number > 1 else [])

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
                disabled=not 1 <= target <= len(slides),
                on_click=go,
                args=(target,),
            )
        st.markdown(f":small[{stop}/{len(stops)}]", width="content")
    with st.container(key=f"stop-{stop}"):
        parts[part - 1]()

    keys = mount(
        "clicker",
        key="clicker",
        data={"stop": current, "stops": len(slides)},
        on_go_change=lambda: go(st.session_state["clicker"]["go"] or current),
        on_leave_change=lambda: None,
    )
    if keys.get("leave"):
        menu.go_to("Findings")


def _stops() -> list[Stop]:
    # An audience is shown no more than a reader would be.
    story = evidence.story(readers_copy(open_study.opened().study))
    stops: list[Stop] = [
        (
            entry.finding.claim,
            [partial(_finding, entry, shown, story.study) for shown in talk.slides_of(entry)],
        )
        for entry in story.entries
    ]
    additions = extras.for_the_open_study()
    if additions.stops:
        stops = additions.stops(stops)
    else:
        stops.insert(0, (story.study.title, [partial(_opening, story)]))
    if story.entries:
        last_words = additions.last_words or " ".join([*story.limits[:1], talk.caveat(story)])
        closing = [partial(_closing, lines, last_words) for lines in talk.closing_slides(story)]
        stops.append((talk.CLOSING_TITLE, closing))
    return stops


def _opening(story: Story) -> None:
    study = story.study
    example = next(iter(study.texts), None)
    if example:
        left, right = st.columns(2, gap="large")
    else:
        left = right = st.container()
    with left:
        show.paragraphs(story_html.introduction(story))
        if study.ratings and not study.has_published_findings:
            st.markdown(f"{show.badge(study.ratings.origin.kind)} {talk.caveat(story)}")
        st.markdown(":small[Move with the arrow keys or a clicker, and leave with Escape.]")
        menu.link("Findings", "Leave the presentation")
    if example:
        with right, st.container(border=True):
            st.markdown(":small[One of the scenarios]")
            chosen_cell.texts([example])


def _finding(entry: Entry, shown: Chart | Listing | None, study: Study) -> None:
    finding = entry.finding
    with exhibit.beside(entry, {"": shown} if shown else {}, study, [7, 3]):
        exhibit.how_sure(entry)
        warnings = list(entry.evidence.warnings)
        if finding.flag:
            warnings.insert(0, finding.flag)
        if finding.limits or warnings:
            label = f"Limits, and {counted(len(warnings), 'warning')}" if warnings else "Limits"
            with st.expander(label, expanded=bool(finding.flag)):
                exhibit.limits(finding, lead="")
                show.sentences(warnings)


def _closing(lines: Sequence[str], last_words: str) -> None:
    show.sentences(lines)
    st.markdown(for_markdown(last_words))
    menu.link("Findings", "Leave the presentation")
