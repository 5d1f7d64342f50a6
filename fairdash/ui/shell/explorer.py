"""A page of analyses: choose a kind, answer its form, and see the result. It knows no one kind."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

import streamlit as st

from fairdash.analyses.analysis import Analysis, Detail, OtherDesign, Picks, Result
from fairdash.catalogue import KINDS
from fairdash.charts.chart import Chart
from fairdash.escaping import for_markdown
from fairdash.ratings.table import Ratings
from fairdash.report.page import results_report
from fairdash.ui.shell import address, controls, datasets, frame, jobs, show, takeaway
from fairdash.ui.shell.page_form import PageForm
from fairdash.wording.numbers import counted

Beside = Callable[[Result], None] | None


def explore(page: str, intro: Callable[[], None] | None = None, about_pick: Beside = None) -> None:
    """`intro` draws above the result, and `about_pick` under the point that is chosen."""
    datasets.follow_link()
    kinds = {kind.view: kind for kind in KINDS[page]}
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        labels = {view: kind.label for view, kind in kinds.items()}
        kind = kinds[controls.segments("View", "view", labels, show_label=False, resets=["cell"])]
        ratings = _chosen_measure()
    form = PageForm(ratings, bar)
    try:
        with form.filtering() if kind.takes_filters else nullcontext():
            analysis = kind.ask(form)
    except OtherDesign as error:
        st.info(for_markdown(error))
        frame.link(page, "See it with the sample", {"data": datasets.SAMPLE, "view": kind.view})
        return
    if intro:
        intro()
    result = jobs.remembered(repr(analysis), lambda: analysis.run(ratings))
    shown = {analysis.heading: result}
    if result.picks:
        shown["The chosen cell"] = _chart_and_pick(result, result.picks, kind.view, about_pick)
    else:
        _summary(result, kind.view, kind)
    for at, (name, part) in enumerate(result.parts.items()):
        warned = f" ({counted(len(part.warnings), 'warning')})" * bool(part.warnings)
        label, key = for_markdown(f"{name}: {part.headline}{warned}"), f"{kind.view}-{at + 1}"
        section = st.expander(label, expanded=at == 0, key=f"part:{key}", on_change="rerun")
        if section.open:
            with section:
                _summary(part, key, kind)
                takeaway.reproduction(part, key)
    opened = _details(result, analysis)
    if opened:
        shown[analysis.heading] = replace(result, details={**result.details, opened[0]: opened[1]})
    takeaway.reproduction(result, kind.view)
    takeaway.report_button(
        lambda: results_report(result.ratings, shown, opened[0] if opened else None),
        "A report of this view",
        result.ratings.origin.file_name(kind.view),
    )


def _chosen_measure() -> Ratings:
    if (ratings := datasets.active()).measures:
        options, stale = ratings.measures, ["cut", "cell"]
        name = controls.select("Rated for", "rated", options, ratings.measure, resets=stale)
        datasets.choose_measure(name)
        address.put("rated", [name])
        if name != ratings.measure and not address.current().from_link:
            address.change("rated", [name])
            st.rerun()  # the menu names the measure too, and is outside this fragment
    else:
        address.discard("rated")
    return datasets.active()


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


def _chart_and_pick(result: Result, picks: Picks, key: str, about_pick: Beside) -> Result:
    show.warnings(result.warnings)
    at = picks.keys.index(controls.setting("cell", picks.keys, picks.keys[picks.first]))
    picked = picks.result(at)
    left, right = st.columns([7, 3], gap="medium")
    with left:
        if result.chart:
            show.chart(
                result.chart, key, lambda point: address.change("cell", [picks.keys[point]]), at
            )
    with right, st.container(border=True, key="chosen"):
        lines = [f"**{for_markdown(picked.headline)}**", *map(show.prose, picked.sentences)]
        st.markdown("  \n".join([":small[The chosen cell]", *lines]))
        for number, part in enumerate(picked.parts.values(), 1):
            if part.chart:
                show.chart(part.chart, f"cell-{number}")
        if about_pick:
            about_pick(picked)
    return picked


def _details(result: Result, analysis: Analysis) -> tuple[str, Detail] | None:
    """The one that is on show, with its key."""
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
            if not detail.is_made:
                with st.spinner("Working it out…"):
                    jobs.finished((repr(analysis), key, which), lambda: detail.content)
        except jobs.Pending:
            jobs.show()
            return None
        if isinstance(content := detail.content, Chart):
            show.chart(content, f"{analysis.view}-{key}")
        else:
            if content.verdict:
                st.markdown(f"**{show.prose(content.verdict)}**")
            st.caption(for_markdown(content.note))
            show.table(content.table, content.origin, f"{analysis.view}-{key}")
    return key, detail
