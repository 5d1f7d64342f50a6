"""A room's results, for the presenter and the projector alike."""

from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.chart import Chart
from fairdash.classification.elicitation import MATCH
from fairdash.ranking.metric_table import metrics_at
from fairdash.ratings.table import Ratings
from fairdash.rooms.charts import beside, papers
from fairdash.rooms.charts.question import question_charts
from fairdash.rooms.programme import QUIZ, RANKING, SCENARIO, VOTE, Programme
from fairdash.rooms.questionnaire import EACH_CASE, Case, Questionnaire
from fairdash.rooms.rankings import laid_out
from fairdash.rooms.results import RoomResults
from fairdash.studies.two_papers.notions.charts import matches, published_matches
from fairdash.studies.two_papers.notions.wording import STAKES_CONCLUSION
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import fixed, percent
from fairdash.wording.prose import with_lead

_NAMES = {RANKING: "Rankings", SCENARIO: "Ratings", QUIZ: "Quiz", VOTE: "Vote"}
_ALL = "(all)"


def choose_activity(programme: Programme) -> str:
    if len(programme.activities) == 1:
        return programme.activities[0]
    options = {key: _NAMES[key] for key in programme.activities}
    return controls.segments("Activity", "activity", options, show_label=False)


def choose_view(programme: Programme) -> tuple[str, int | None]:
    """An activity, and in a paced room any one question, whichever is being asked."""
    options = {str(at + 1): f"Question {at + 1}" for at in range(programme.length)}
    options = {_ALL: "All together"} | options
    if programme.paced:
        chosen = controls.select("Show", "question", options, show_label=False)
        if chosen != _ALL:
            return programme.versions(int(chosen) - 1)[0].activity, int(chosen) - 1
    return choose_activity(programme), None


def results_view(
    results: RoomResults, activity: str, step: int | None, bar: DeltaGenerator
) -> None:
    """Controls go in the `bar`, and comments to one side, so that none pushes a chart down."""
    comments = results.comments()
    comments = comments[comments["shown"]]
    if step is None:
        comments = comments[comments["activity"] == activity]
    else:
        comments = comments[comments["step"] == step]
        topic = results.programme.topic(step)  # which is at the top of the screen
        comments = comments.assign(about=[_less(topic, about) for about in comments["about"]])
    if comments.empty:
        _charts(results, activity, step, bar, is_wide=True)
        return
    is_papers = step is None and activity == RANKING
    charts, side = st.columns(2 if is_papers else [7, 3], gap="medium")
    with charts:
        if is_papers and (ratings := results.ratings()):  # the comments take the intervals' place
            _heatmaps(ratings)
        else:
            _charts(results, activity, step, bar)
    with side:
        size = "long" if comments["comment"].str.len().sum() > 450 else ""
        show.paragraphs(
            *(
                f'<blockquote class="{size}"><small>{escape(about)}</small>'
                f"“{escape(comment)}”</blockquote>"
                for about, comment in zip(comments["about"], comments["comment"], strict=True)
            )
        )


def _less(topic: str, about: str) -> str:
    return about.removeprefix(topic).lstrip(" ·,")


def _charts(
    results: RoomResults,
    activity: str,
    step: int | None,
    bar: DeltaGenerator,
    is_wide: bool = False,
) -> None:
    own = results.programme.own
    if step is not None and (charts := question_charts(results, step)):
        is_ranking = own and activity == SCENARIO and own.cases[0].ranking
        is_long = activity == RANKING and results.programme.conditions[1:]  # a table for each
        is_quoted = is_wide and activity != VOTE and not charts[1:] and not is_long
        places = st.columns([3, 2] if is_ranking or is_quoted or charts[1:] else 1, gap="medium")
        for at, chart in enumerate(charts):
            with places[at]:
                show.chart(chart, f"room-question-{at}")
        if own and is_ranking:
            with places[0 if charts[1:] or is_quoted else 1]:
                _metrics(own, pd.DataFrame({own.factors[0]: [results.programme.topic(step)]}))
        if is_quoted:
            with places[1]:
                _what_was_read(results.programme, step)
    elif step is not None:
        st.info("Nobody has answered this question.")
    elif activity == SCENARIO and own and (ratings := results.ratings()):
        _own(ratings, own, bar)
    elif activity == RANKING and (ratings := results.ratings()):
        left, right = st.columns(2, gap="medium")
        with left:
            _heatmaps(ratings)
        with right:
            show.chart(papers.room_intervals(ratings), "room-intervals")
    elif activity == QUIZ and (found := results.notions()):
        left, right = st.columns(2, gap="large")
        with left:
            show.chart(matches(found, MATCH), "room-notions")
        with right:
            show.chart(published_matches(results.programme.story), "paper-notions")
            st.caption(
                f"They answered 20 questions; this room answered {results.programme.questions}."
            )
    elif activity == VOTE and len(votes := results.votes()):
        left, right = st.columns(2, gap="large")
        with left:
            show.chart(papers.vote_bars(votes, results.origin), "room-votes")
        right.markdown(f"{show.badge('Published')} {STAKES_CONCLUSION}")
    else:
        st.info("Nobody has got this far yet.")
    if step is None and (results.answers["round"] > 1).any():
        bar.caption("First answers only", width="content")


def _what_was_read(programme: Programme, step: int) -> None:
    """For the discussion, in which the conditions learn what the others read."""
    items = [one.item for one in programme.versions(step)]
    versions = dict(zip(programme.told_apart(items), items, strict=True))
    for name, item in versions.items():
        case = programme.cases[item]
        show.paragraphs(with_lead(f"{name}:" * (len(versions) > 1), case.text, True))
        ranking_table(case)


def ranking_table(case: Case) -> None:
    if table := laid_out(case):
        columns = dict(zip(table.heading, zip(*table.rows, strict=True), strict=True))
        show.small_table(columns, "The ranking")


def _heatmaps(ratings: Ratings) -> None:
    show.chart(papers.room_heatmap(ratings), "room")
    show.chart(_paper(ratings.levels("condition")), "paper")


def _own(ratings: Ratings, own: Questionnaire, bar: DeltaGenerator) -> None:
    with bar:
        by = _choose_rows(own)
    if not (compared := beside.compared(ratings, own, by)):
        st.info("So far, every condition has read the same scenarios.")
        return
    with bar:
        table = _a_screen_of(whole := beside.shares(compared, own, by))
    chart = replace(beside.beside(compared, own, by, table, len(table) < len(whole)), table=whole)
    if not own.cases[0].ranking:
        show.chart(chart, "room")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        show.chart(replace(chart, table=whole.join(beside.metrics(own, whole))), "room")
    with right:
        _metrics(own, table)


def _choose_rows(own: Questionnaire) -> str:
    if len(own.factors) == 1:
        return EACH_CASE
    sizes = {f: len({case.levels[at] for case in own.cases}) for at, f in enumerate(own.factors)}
    is_short = len(own.cases) <= 3 * beside.ROWS_A_SCREEN
    usual = _ALL if is_short else min(sizes, key=lambda factor: (sizes[factor] == 1, sizes[factor]))
    options = {_ALL: "Each scenario"} | {factor: f"By {factor}" for factor in own.factors}
    by = controls.select("Rows", "by", options, usual, width=190, show_label=False, resets=["part"])
    return EACH_CASE if by == _ALL else by


def _a_screen_of(table: pd.DataFrame) -> pd.DataFrame:
    """The screens are about equally full."""
    if (screens := -(-len(table) // beside.ROWS_A_SCREEN)) == 1:
        return table
    ends = [len(table) * at // screens for at in range(screens + 1)]
    parts = {
        str(at): f"{ends[at - 1] + 1}–{ends[at]} of {len(table)}" for at in range(1, screens + 1)
    }
    at = int(controls.select("Rows shown", "part", parts, show_label=False))
    return table.iloc[ends[at - 1] : ends[at]]


def _metrics(own: Questionnaire, table: pd.DataFrame) -> None:
    found = beside.metrics(own, table)
    columns = {"Ranking": table[own.factors[0]].tolist()}
    columns |= (
        {"The room's share": list(map(percent, table["estimate"]))} if "estimate" in table else {}
    )
    columns |= {metric.name: list(map(fixed, found[key])) for key, metric in metrics_at().items()}
    columns["Pairs out of score order"] = found.iloc[:, -1].tolist()
    st.markdown(
        f"**The metrics.** NDKL and ARP call 0 fairest, and exposure 1. {show.badge('Computed')}"
    )
    show.small_table(columns, "Each ranking's metrics")


@st.cache_resource(max_entries=20, show_spinner=False)
def _paper(conditions: list[str]) -> Chart:
    return papers.paper_heatmap(conditions)
