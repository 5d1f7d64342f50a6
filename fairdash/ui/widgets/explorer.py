"""The body of Preferences and Comparisons, which works for every kind of analysis.

A click on a control changes a setting in the address, and Streamlit calls `explore` again. Its
steps are the story of that click, and the functions below it come in the same order.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analyses.analysis import Analysis, Detail, OtherDesign, Page, Picks, Result
from fairdash.analyses.registry import kinds_on
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.bundled import bundled_studies
from fairdash.findings.citing import cited
from fairdash.findings.finding import Finding
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.replay import replayed
from fairdash.ratings.table import Ratings
from fairdash.report.page import view_report
from fairdash.server import cache, jobs
from fairdash.ui.session import address, open_study, results
from fairdash.ui.session.sources import Opened
from fairdash.ui.widgets import add_finding, chosen_cell, controls, downloads, menu, show
from fairdash.ui.widgets.page_form import PageForm
from fairdash.wording.numbers import counted

DescribeCell = Callable[[Result], None]
ShownDetail = tuple[str, str]  # A detail's key, and which of its choices is shown.


def explore(
    page: Page,
    heading: DeltaGenerator,
    intro: Callable[[], None] | None = None,
    describe_cell: DescribeCell | None = None,
) -> None:
    """Draw a page of analyses.

    `intro` draws above the result, and `describe_cell` under a heatmap's chosen cell.
    """
    # 1. The address says which study, which kind of analysis and which ratings.
    open_study.follow_link()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        kind = _choose_kind(page)
        ratings = _choose_measure()
    ratings = _readers_copy_if_asked(ratings)

    # 2. The kind asks its questions, as controls. The answers make an `Analysis`.
    form = PageForm(ratings, bar)
    try:
        with form.filtering() if kind.takes_filters else nullcontext():
            analysis = kind.ask(form)
    except OtherDesign as error:
        _offer_a_study_that_fits(page, kind, error)
        return
    if intro:
        intro()

    # 3. The result comes from the cache, or from a job. A long job ends this run with `Pending`.
    result = results.cached(
        results.key_for(open_study.identity(), ratings, repr(analysis)),
        partial(analysis.run, ratings),
        size=results.size_of_a_fit(ratings),
        is_heavy=results.is_heavy(ratings, kind.is_heavy),
    )

    # 4. The page draws the result, with a button that makes it a finding.
    address.current().for_this_run["origin"] = result.origin
    cell = None
    if result.picks:
        cell = _draw_chart_and_cell(result, result.picks, kind.view, describe_cell)
    else:
        _draw_summary(result, kind.view, kind)
    finding = Finding(analysis, measure=ratings.measure)
    with heading:
        shown = {"cell": cell} if cell and address.get("cell") else {}
        add_finding.add_button(replace(finding, shown=shown), "add")
    _draw_parts(result, kind)
    detail = _draw_details(result, analysis, finding)

    # 5. The visitor can download the methods, the code and a report.
    opened = open_study.opened()
    downloads.reproduction(result, kind.view, with_ratings=opened.can_download)
    downloads.report_button(
        partial(_write_report, opened, analysis, ratings, cell, detail),
        "A report of this view",
        replace(result.ratings.origin, kind=result.origin.kind).file_name(kind.view),
    )


def _choose_kind(page: Page) -> type[Analysis]:
    """Offer the kinds that apply to the ratings, and any other kind that a link asks for."""
    ratings = open_study.active_ratings()
    kinds = {
        kind.view: kind
        for kind in kinds_on(page, ratings)
        if kind.view in address.get("view") or kind.applies(ratings)
    }
    labels = {view: kind.label for view, kind in kinds.items()}
    return kinds[controls.segments("View", "view", labels, show_label=False, resets=["cell"])]


def _choose_measure() -> Ratings:
    """Offer the study's measures if it has several, and return the chosen one's ratings."""
    ratings = open_study.active_ratings()
    if not ratings.measures:
        address.discard("rated")
        return ratings
    measure = controls.select(
        "Rated for", "rated", ratings.measures, ratings.measure, resets=["cut", "cell"]
    )
    open_study.choose_measure(measure)
    address.put("rated", [measure])
    if measure != ratings.measure and not address.current().from_link:
        address.change("rated", [measure])
        st.rerun()  # The menu names the measure too, and it is outside this fragment.
    return open_study.active_ratings()


def _readers_copy_if_asked(ratings: Ratings) -> Ratings:
    """A finding's link has `as=reader`, so that it shows the author what it shows readers."""
    if controls.setting("as", ["author", "reader"]) == "author" or ratings.is_for_readers:
        return ratings
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This is as readers see it.", width="content")
        st.button(
            "Show all that the study holds", type="tertiary", on_click=address.change, args=["as"]
        )
    return for_readers(ratings)


def _offer_a_study_that_fits(page: Page, kind: type[Analysis], error: OtherDesign) -> None:
    st.info(for_markdown(error))
    for key, bundled in bundled_studies().items():
        if kind in bundled.analyses:
            menu.link(page, "See it with the sample", {"data": key, "view": kind.view})


def _draw_chart_and_cell(
    result: Result, picks: Picks, key: str, describe_cell: DescribeCell | None
) -> str:
    """Draw a chart whose cells can be chosen, beside the chosen cell. Return that cell's key."""

    def choose(point: int) -> None:
        address.change("cell", [picks.keys[point]])

    show.warnings(result.warnings)
    cell = controls.setting("cell", picks.keys, picks.keys[picks.first])
    position = picks.keys.index(cell)
    cell_result = picks.result(position)
    left, right = st.columns([7, 3], gap="medium")
    with left:
        if result.chart:
            show.chart(result.chart, key, choose, position, place="cells")
    with right, st.container(border=True, key="chosen"):
        chosen_cell.chosen(cell_result, open_study.opened().study.scenarios, "cell")
        if describe_cell:
            describe_cell(cell_result)
    return cell


def _draw_summary(result: Result, key: str, kind: type[Analysis]) -> None:
    """Draw a result's chart, with its sentences beside it or folded away under it."""
    show.warnings(result.warnings)
    badge = show.badge(result.origin.kind)
    if not result.sentences:
        with st.container():
            _draw_chart(result, key)
            _draw_sentences(result)
    elif kind.folds_away:
        with st.container():
            _draw_chart(result, key)
            with st.expander("What the tests find"):
                st.caption(f"{badge} {kind.explanation}")
                _draw_sentences(result)
    else:
        left, right = st.columns([7, 3], gap="medium")
        with left:
            _draw_chart(result, key)
        with right:
            st.subheader(f"What it finds {badge}", anchor=False, help=kind.explanation)
            _draw_sentences(result)


def _draw_chart(result: Result, key: str) -> None:
    if result.chart:
        show.chart(result.chart, key)
    else:
        st.subheader(for_markdown(result.headline), anchor=False)
    if result.reason:
        st.caption(for_markdown(result.reason))


def _draw_sentences(result: Result) -> None:
    if result.sentences:
        show.sentences(result.sentences)
    if result.small_print:
        st.caption(for_markdown(result.small_print))


def _draw_parts(result: Result, kind: type[Analysis]) -> None:
    """Draw a section for each part of a result, such as one model for each condition."""
    for number, (name, part) in enumerate(result.parts.items(), 1):
        label = f"{name}: {part.headline}"
        if part.warnings:
            label += f" ({counted(len(part.warnings), 'warning')})"
        key = f"{kind.view}-{number}"
        section = st.expander(
            for_markdown(label), expanded=number == 1, key=f"part:{key}", on_change="rerun"
        )
        if section.open:
            with section:
                _draw_summary(part, key, kind)
                downloads.reproduction(part, key, with_ratings=open_study.opened().can_download)


def _draw_details(result: Result, analysis: Analysis, finding: Finding) -> ShownDetail | None:
    """Offer the result's further charts and tables, draw the chosen one, and say which it is."""
    if not result.details:
        return None
    label = "All together" if result.parts else "In detail"
    link_key = "tables" if result.parts else "detail"
    if analysis.folds_away:
        first_detail = next(iter(result.details))
        section = controls.fold("More charts, checks and tables", link_key, first_detail)
    else:
        section = st.container()
    if section is None:
        return None
    with section:
        labels = {key: detail.label for key, detail in result.details.items()}
        key = controls.segments(label, link_key, labels, resets=["which"])
        if analysis.folds_away:
            address.put(link_key, [key])  # It stays open, even if a link named a missing detail.
        detail = result.details[key]
        shown = {link_key: key}
        which = ""
        if len(detail.choices) > 1:
            which = controls.select("For", "which", list(detail.choices), width=420)
            detail = detail.choices[which]
        if which:
            shown["which"] = which
        try:
            content = _content_of(detail, result.ratings, name=(repr(analysis), key, which))
        except results.Pending:
            results.show_progress()
            return None
        if isinstance(content, Chart):
            show.chart(content, f"{analysis.view}-{key}")
        else:
            show.listing(content, f"{analysis.view}-{key}")
        add_finding.add_button(replace(finding, shown=shown), "add-detail", "Add this to findings")
    return key, which


def _content_of(detail: Detail, ratings: Ratings, name: tuple[str, ...]) -> Chart | Listing:
    """A detail is computed in a job when it is first shown, and then stays with its result."""
    if detail.is_made:
        return detail.content
    key = results.key_for(open_study.identity(), ratings, name)
    with st.spinner("Working it out…"):
        return results.wait_for(key, lambda: detail.content, is_heavy=results.is_heavy(ratings))


def _write_report(
    opened: Opened,
    analysis: Analysis,
    ratings: Ratings,
    cell: str | None,
    detail: ShownDetail | None,
) -> str:
    """Write the view as HTML. A report gets passed on, so it always uses the readers' copy."""
    ratings = for_readers(ratings)
    ratings = replace(ratings, origin=cited(ratings.origin, opened.study.source))
    key = results.key_for(opened.identity, ratings, repr(analysis))
    # A paper's title would pass these ratings off as the paper's.
    title = "" if opened.study.has_published_findings else opened.study.title

    def write() -> str:
        try:
            replayed(analysis, ratings)  # This raises if the copy lacks what the analysis uses.
            run = partial(analysis.run, ratings)
            result = cache.get_or_compute(key, run, results.size_of_a_fit(ratings))
        except InputError as error:
            why = f"A report has only what the study releases to readers. {error}"
            result = Result("This view cannot go in a report", ratings, warnings=[why])
        return view_report(analysis.heading, result, cell, detail, title)

    return jobs.start(write, is_heavy=results.is_heavy(ratings, analysis.is_heavy)).result()
