"""A room's results, for the presenter and the projector alike."""

from collections import Counter
from dataclasses import replace
from html import escape
from math import ceil

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.chart import Chart
from fairdash.charts.counts import count_bars
from fairdash.charts.notions import notions_held
from fairdash.classification.results import Results
from fairdash.origin import COMPUTED, Origin
from fairdash.ranking.metric_table import metrics_at
from fairdash.ratings.table import Ratings
from fairdash.rooms.charts import comparison
from fairdash.rooms.charts.question import question_charts
from fairdash.rooms.charts.vote import vote_bars
from fairdash.rooms.programme import ABOUT, MODELS, QUIZ, VOTE, Programme
from fairdash.rooms.questionnaire import EACH_CASE, SCENARIO, Case, Questionnaire
from fairdash.rooms.ranking_table import table_of
from fairdash.rooms.recording import in_large_groups, record_of
from fairdash.rooms.results import RoomResults
from fairdash.studies.two_papers.notions.charts import published_matches
from fairdash.studies.two_papers.notions.wording import STAKES_CONCLUSION
from fairdash.studies.two_papers.workshop.questionnaire import RANKING
from fairdash.ui.widgets import controls, show
from fairdash.ui.workshop import two_papers
from fairdash.ui.workshop.decision import decision_view
from fairdash.wording.numbers import fixed, percent
from fairdash.wording.prose import with_lead
from fairdash.wording.sizes import rows_an_answer

_ACTIVITY_NAMES = {
    MODELS: "Decision",
    RANKING: "Rankings",
    SCENARIO: "Ratings",
    QUIZ: "Quiz",
    VOTE: "Vote",
    ABOUT: "Who is here",
}
_ALL = "(all)"
_LONG_COMMENTS = 450  # With more characters than this in all, comments are set in smaller type.


def choose_activity(programme: Programme) -> str:
    if len(programme.activities) == 1:
        return programme.activities[0]
    options = {key: name for key, name in _ACTIVITY_NAMES.items() if key in programme.activities}
    return controls.segments("Activity", "activity", options, show_label=False)


def choose_view(programme: Programme) -> tuple[str, int | None]:
    """The activity to show, and the step if one question of a paced room is chosen."""
    if programme.paced:
        questions = {str(n): f"Question {n}" for n in range(1, programme.length + 1)}
        options = {_ALL: "All together"} | questions
        chosen = controls.select("Show", "question", options, show_label=False)
        if chosen != _ALL:
            step = int(chosen) - 1
            return programme.versions(step)[0].activity, step
    return choose_activity(programme), None


def results_view(
    results: RoomResults,
    activity: str,
    step: int | None,
    toolbar: DeltaGenerator,
    with_real_names: bool = False,
) -> None:
    """Show the results of one step, or of a whole activity if `step` is None.

    Controls go in the `toolbar`, and comments to one side, so that nothing pushes a chart down.
    """
    if activity == MODELS and (record := record_of(results)):
        decision_view(record, results.origin, with_real_names)
        return
    comments = _chosen_comments(results, activity, step)
    if comments.empty:
        _charts(results, activity, step, toolbar, is_wide=True)
        return
    has_heatmaps = step is None and activity == RANKING  # They need only half of the width.
    charts, side = st.columns(2 if has_heatmaps else [7, 3], gap="medium")
    with charts:
        _charts(results, activity, step, toolbar, is_wide=False)
    size = "long" if comments["comment"].str.len().sum() > _LONG_COMMENTS else ""
    quotations = [
        f'<blockquote class="{size}"><small>{escape(about)}</small>“{escape(comment)}”</blockquote>'
        for about, comment in zip(comments["about"], comments["comment"], strict=True)
    ]
    with side:
        show.paragraphs(*quotations)


def ranking_table(case: Case) -> None:
    """Show the case's ranking, if it has one."""
    if table := table_of(case):
        columns = dict(zip(table.heading, zip(*table.rows, strict=True), strict=True))
        show.small_table(columns, "The ranking", Origin("Computed", "from the room's questions"))


def _chosen_comments(results: RoomResults, activity: str, step: int | None) -> pd.DataFrame:
    comments = results.comments()
    comments = comments[comments["shown"]]
    if step is None:
        return comments[comments["activity"] == activity]
    comments = comments[comments["step"] == step]
    topic = results.programme.topic(step)  # It is at the top of the screen already.
    shortened = [about.removeprefix(topic).lstrip(" ·,") for about in comments["about"]]
    return comments.assign(about=shortened)


def _charts(
    results: RoomResults, activity: str, step: int | None, toolbar: DeltaGenerator, is_wide: bool
) -> None:
    if step is not None:
        _question_view(results, activity, step, is_wide)
        return
    questionnaire = results.programme.questionnaire
    if activity == SCENARIO and questionnaire and (ratings := results.ratings()):
        _scenarios_view(ratings, questionnaire, toolbar)
    elif activity == RANKING and (ratings := results.ratings()):
        two_papers.rankings_view(ratings, is_wide)
    elif activity == QUIZ and (notions := results.notions()):
        _quiz_view(notions, results.programme)
    elif activity == ABOUT and results.programme.about and (answers := results.given(ABOUT)):
        _own_question_view(results.programme.about.text, answers, results.origin)
    elif activity == VOTE and len(votes := results.votes()):
        left, right = st.columns(2, gap="large")
        with left:
            show.chart(vote_bars(votes, results.origin), "room-votes")
        right.markdown(f"{show.badge('Published')} {STAKES_CONCLUSION}")
    else:
        st.info("Nobody has got this far yet.")
    if results.programme.paced and (results.answers["round"] > 1).any():
        toolbar.caption("First answers only", width="content")


def _question_view(results: RoomResults, activity: str, step: int, is_wide: bool) -> None:
    """One question's charts, with its ranking's metrics and its texts where they fit."""
    charts = question_charts(results, step)
    if not charts:
        st.info("Nobody has answered this question.")
        return
    programme = results.programme
    questionnaire = None if activity == VOTE else programme.questionnaire
    shows_metrics = False
    shows_texts = False
    if questionnaire:
        has_rankings = bool(questionnaire.cases[0].ranking)
        shows_metrics = has_rankings and not questionnaire.baseline
        has_several_tables = has_rankings and len(questionnaire.conditions) > 1
        shows_texts = is_wide and len(charts) == 1 and not has_several_tables
    is_right_taken = shows_texts or len(charts) > 1
    columns = st.columns([3, 2] if is_right_taken or shows_metrics else 1, gap="medium")
    for index, chart in enumerate(charts):
        with columns[index]:
            show.chart(chart, f"room-question-{index}")
    if questionnaire and shows_metrics:
        this_ranking = pd.DataFrame({questionnaire.factors[0]: [programme.topic(step)]})
        with columns[0 if is_right_taken else 1]:
            _metrics_table(questionnaire, this_ranking, COMPUTED)
    if shows_texts:
        with columns[1]:
            _texts_of_step(programme, step)


def _texts_of_step(programme: Programme, step: int) -> None:
    """Show every version of a question, so that each condition learns what the others read."""
    items = [version.item for version in programme.versions(step)]
    item_by_name = dict(zip(programme.version_names(items), items, strict=True))
    for name, item in item_by_name.items():
        case = programme.cases[item]
        lead = f"{name}:" if len(item_by_name) > 1 else ""
        show.paragraphs(with_lead(lead, case.text, True))
        ranking_table(case)


def _quiz_view(notions: Results, programme: Programme) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(notions_held(notions.told(), programme.words, notions.origin), "room-notions")
    if programme.own_story:  # The paper's results are about its own stories.
        return
    with right:
        show.chart(published_matches(programme.story), "paper-notions")
        st.caption("The study asked 20 questions, and counted people by a method of its own.")


def _own_question_view(question: str, answers: dict[int, str], origin: Origin) -> None:
    counts = Counter(in_large_groups(answers).values()).most_common()
    if not counts:
        st.info("No answer was given by enough people to be shown.")
        return
    table = pd.DataFrame(counts, columns=["answer", "people"])
    drawn = count_bars(table["answer"].tolist(), table["people"].tolist(), len(answers))
    subtitle = "Answers that fewer than five people gave are shown together."
    show.chart(Chart(question, subtitle, drawn, table, origin), "room-about")


def _scenarios_view(
    ratings: Ratings, questionnaire: Questionnaire, toolbar: DeltaGenerator
) -> None:
    with toolbar:
        by = _choose_grouping(questionnaire)
    compared = comparison.ratings_to_compare(ratings, questionnaire, by)
    if not compared:
        st.info("So far, every condition has read the same scenarios.")
        return
    all_rows = comparison.estimates(compared, questionnaire, by)
    with toolbar:
        shown_rows = _choose_screenful(all_rows, rows_an_answer(ratings))
    is_part = len(shown_rows) < len(all_rows)
    chart = comparison.estimates_chart(compared, questionnaire, by, shown_rows, is_part)
    # The chart's download has every row, and not only those on the screen.
    if not questionnaire.cases[0].ranking:
        show.chart(replace(chart, table=all_rows), "room")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        with_metrics = all_rows.join(comparison.metrics(questionnaire, all_rows))
        show.chart(replace(chart, table=with_metrics), "room")
    if ratings.kind != "ordinal":  # The table then has only the metrics, once for each ranking.
        shown_rows = shown_rows[list(questionnaire.factors)].drop_duplicates()
    with right:
        _metrics_table(questionnaire, shown_rows, ratings.origin)


def _choose_grouping(questionnaire: Questionnaire) -> str:
    """The factor whose levels make the chart's rows, or `EACH_CASE`."""
    factors = questionnaire.factors
    if len(factors) == 1:
        return EACH_CASE
    default = _ALL
    if len(questionnaire.cases) > 3 * comparison.ROWS_PER_SCREEN:
        # With this many cases, start from the factor that varies and has the fewest levels.
        sizes = {column.name: len(column.levels) for column in questionnaire.rating_columns}
        default = min(factors, key=lambda factor: (sizes[factor] == 1, sizes[factor]))
    options = {_ALL: "Each scenario"} | {factor: f"By {factor}" for factor in factors}
    by = controls.select(
        "Rows", "by", options, default, width=190, show_label=False, resets=["part"]
    )
    return EACH_CASE if by == _ALL else by


def _choose_screenful(table: pd.DataFrame, rows_a_case: int) -> pd.DataFrame:
    """Split a long table into screens that are about equally full, and return the chosen one.

    The options of one case stay on one screen.
    """
    cases = len(table) // rows_a_case
    screens = ceil(cases / round(comparison.ROWS_PER_SCREEN / rows_a_case))
    if screens == 1:
        return table
    ends = [rows_a_case * (cases * screen // screens) for screen in range(screens + 1)]
    options = {
        str(screen): f"{ends[screen - 1] + 1}–{ends[screen]} of {len(table)}"
        for screen in range(1, screens + 1)
    }
    chosen = int(controls.select("Rows shown", "part", options, show_label=False))
    return table.iloc[ends[chosen - 1] : ends[chosen]]


def _metrics_table(questionnaire: Questionnaire, table: pd.DataFrame, origin: Origin) -> None:
    values = comparison.metrics(questionnaire, table)
    columns = {"Ranking": table[questionnaire.factors[0]].tolist()}
    if "estimate" in table:
        columns["The room's share"] = [percent(share) for share in table["estimate"]]
    for key, metric in metrics_at().items():
        columns[metric.name] = [fixed(value) for value in values[key]]
    columns["Pairs out of score order"] = values["pairs_out_of_score_order"].tolist()
    st.markdown(
        f"**The metrics.** NDKL and ARP call 0 fairest, and exposure 1. {show.badge('Computed')}"
    )
    show.small_table(columns, "Each ranking's metrics", origin)
