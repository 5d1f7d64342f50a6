"""A page of analyses: choose a kind, answer its form, and see the result. It knows no one kind."""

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

Beside = Callable[[Result], None] | None


def explore(
    page: Page,
    heading: DeltaGenerator,
    intro: Callable[[], None] | None = None,
    about_pick: Beside = None,
) -> None:
    """`intro` draws above the result, and `about_pick` under the point that is chosen."""
    open_study.follow_link()
    ratings, asked = open_study.active(), address.get("view")
    kinds = {
        kind.view: kind
        for kind in kinds_on(page, ratings)
        if kind.view in asked or kind.applies(ratings)
    }
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        labels = {view: kind.label for view, kind in kinds.items()}
        kind = kinds[controls.segments("View", "view", labels, show_label=False, resets=["cell"])]
        ratings = _chosen_measure()
    ratings = _as_asked(ratings)
    form = PageForm(ratings, bar)
    try:
        with form.filtering() if kind.takes_filters else nullcontext():
            analysis = kind.ask(form)
    except OtherDesign as error:
        st.info(for_markdown(error))
        for key, bundled in bundled_studies().items():
            if kind in bundled.analyses:
                menu.link(page, "See it with the sample", {"data": key, "view": kind.view})
        return
    if intro:
        intro()
    result = results.cached(
        results.key_for(open_study.identity(), ratings, repr(analysis)),
        partial(analysis.run, ratings),
        size=results.size_of_a_fit(ratings),
        is_heavy=results.is_heavy(ratings, kind.is_heavy),
    )
    opened, finding = open_study.opened(), Finding(analysis, measure=ratings.measure)
    with_ratings = opened.can_download
    cell = None
    if result.picks:
        cell = _chart_and_pick(result, result.picks, kind.view, about_pick)
    else:
        _summary(result, kind.view, kind)
    with heading:
        shown = {"cell": cell} if cell and address.get("cell") else {}
        add_finding.add_button(replace(finding, shown=shown), "add")
    for at, (name, part) in enumerate(result.parts.items()):
        warned = f" ({counted(len(part.warnings), 'warning')})" * bool(part.warnings)
        label, key = for_markdown(f"{name}: {part.headline}{warned}"), f"{kind.view}-{at + 1}"
        section = st.expander(label, expanded=at == 0, key=f"part:{key}", on_change="rerun")
        if section.open:
            with section:
                _summary(part, key, kind)
                downloads.reproduction(part, key, with_ratings)
    detail = _details(result, analysis, finding)
    downloads.reproduction(result, kind.view, with_ratings)
    downloads.report_button(
        partial(_report, opened, analysis, ratings, cell, detail),
        "A report of this view",
        result.ratings.origin.file_name(kind.view),
    )


def _report(
    opened: Opened,
    analysis: Analysis,
    ratings: Ratings,
    cell: str | None,
    detail: tuple[str, str] | None,
) -> str:
    """From the readers' copy, even for the author, as a report is passed on."""
    ratings = for_readers(ratings)
    key = results.key_for(opened.identity, ratings, repr(analysis))
    # A paper's title would pass these ratings off as the paper's.
    title = "" if opened.study.has_published_findings else opened.study.title

    def write() -> str:
        try:
            replayed(analysis, ratings)
            run = partial(analysis.run, ratings)
            result = cache.get_or_compute(key, run, results.size_of_a_fit(ratings))
        except InputError as error:
            why = f"A report has only what the study releases to readers. {error}"
            result = Result("This view cannot go in a report", ratings, warnings=[why])
        return view_report(analysis.heading, result, cell, detail, title)

    return jobs.start(write, is_heavy=results.is_heavy(ratings, analysis.is_heavy)).result()


def _as_asked(ratings: Ratings) -> Ratings:
    """A finding's link shows its author what it shows its readers."""
    if controls.setting("as", ["author", "reader"]) == "author" or ratings.is_for_readers:
        return ratings
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This is as readers see it.", width="content")
        st.button(
            "Show all that the study holds", type="tertiary", on_click=address.change, args=["as"]
        )
    return for_readers(ratings)


def _chosen_measure() -> Ratings:
    if (ratings := open_study.active()).measures:
        options, stale = ratings.measures, ["cut", "cell"]
        name = controls.select("Rated for", "rated", options, ratings.measure, resets=stale)
        open_study.choose_measure(name)
        address.put("rated", [name])
        if name != ratings.measure and not address.current().from_link:
            address.change("rated", [name])
            st.rerun()  # the menu names the measure too, and is outside this fragment
    else:
        address.discard("rated")
    return open_study.active()


def _summary(result: Result, key: str, kind: type[Analysis]) -> None:
    show.warnings(result.warnings)
    beside = result.sentences and not kind.folds_away
    left, right = st.columns([7, 3], gap="medium") if beside else [st.container()] * 2
    with left:
        if result.chart:
            show.chart(result.chart, key)
        else:
            st.subheader(for_markdown(result.headline), anchor=False)
        if result.reason:
            st.caption(for_markdown(result.reason))
    with right.expander("What the tests find") if result.sentences and not beside else right:
        if beside:
            heading = f"What it finds {show.badge(result.ratings.origin.kind)}"
            st.subheader(heading, anchor=False, help=kind.explanation)
        elif result.sentences:
            st.caption(f"{show.badge(result.ratings.origin.kind)} {kind.explanation}")
        if result.sentences:
            show.sentences(result.sentences)
        if result.small_print:
            st.caption(for_markdown(result.small_print))


def _chart_and_pick(result: Result, picks: Picks, key: str, about_pick: Beside) -> str:
    def choose(point: int) -> None:
        address.change("cell", [picks.keys[point]])

    show.warnings(result.warnings)
    at = picks.keys.index(controls.setting("cell", picks.keys, picks.keys[picks.first]))
    picked = picks.result(at)
    left, right = st.columns([7, 3], gap="medium")
    with left:
        if result.chart:
            show.chart(result.chart, key, choose, at, place="cells")
    with right, st.container(border=True, key="chosen"):
        chosen_cell.chosen(picked, open_study.opened().study.scenarios, "cell")
        if about_pick:
            about_pick(picked)
    return picks.keys[at]


def _details(result: Result, analysis: Analysis, finding: Finding) -> tuple[str, str] | None:
    """The key of the one that is on show, and which of its choices."""
    if not result.details:
        return None
    label, link_key = ("All together", "tables") if result.parts else ("In detail", "detail")
    folded, first = "More charts, checks and tables", next(iter(result.details))
    section = controls.fold(folded, link_key, first) if analysis.folds_away else st.container()
    if section is None:
        return None
    with section:
        labels = {key: detail.label for key, detail in result.details.items()}
        key = controls.segments(label, link_key, labels, resets=["which"])
        if analysis.folds_away:
            address.put(link_key, [key])  # stay open, even if the one that was named is gone
        detail, which = result.details[key], ""
        if len(detail.choices) > 1:
            which = controls.select("For", "which", list(detail.choices), width=420)
            detail = detail.choices[which]
        try:
            content = (
                detail.content if detail.is_made else _made(detail, analysis, result, key, which)
            )
        except results.Pending:
            results.show_progress()
            return None
        if isinstance(content, Chart):
            show.chart(content, f"{analysis.view}-{key}")
        else:
            show.listing(content, f"{analysis.view}-{key}")
        shown = {link_key: key} | ({"which": which} if which else {})
        add_finding.add_button(replace(finding, shown=shown), "add-detail", "Add this to findings")
    return key, which


def _made(
    detail: Detail, analysis: Analysis, result: Result, key: str, which: str
) -> Chart | Listing:
    job = results.key_for(open_study.identity(), result.ratings, (repr(analysis), key, which))
    with st.spinner("Working it out…"):
        is_heavy = results.is_heavy(result.ratings)
        return results.wait_for(job, lambda: detail.content, is_heavy=is_heavy)
