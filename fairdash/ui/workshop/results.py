"""A room's results, for the presenter and the projector alike."""

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.classification.elicitation import MATCH
from fairdash.origin import Origin
from fairdash.studies.charts import notions
from fairdash.studies.wording.notions import STAKES_CONCLUSION
from fairdash.ui.shell import controls, show
from fairdash.workshop import charts
from fairdash.workshop.programme import QUIZ, RANKING, VOTE, Programme
from fairdash.workshop.results import RoomResults
from fairdash.workshop.store import Room

REFRESH_SECONDS = 1.5


def origin_of(held: Room) -> Origin:
    return Origin("Observed", f"the room “{held.title}”")


def choose_activity(programme: Programme) -> str:
    present = {RANKING: programme.conditions, QUIZ: programme.questions, VOTE: programme.votes}
    names = {RANKING: "Rankings", QUIZ: "Quiz", VOTE: "Vote"}
    options = {key: name for key, name in names.items() if present[key]}
    if len(options) == 1:
        return next(iter(options))
    return controls.segments("Activity", "activity", options, show_label=False)


def results_view(results: RoomResults, activity: str) -> None:
    comments = st.container()
    left, right = st.columns(2, gap="large")
    if activity == RANKING and (ratings := results.ratings()):
        rows = results.rating_rows()
        for comment in rows["comment"][results.answers["shown"][rows.index]]:
            comments.container(border=True).text(f"“{comment}”")
        with left:
            show.chart(charts.room_heatmap(ratings), "room")
            show.chart(_paper(ratings.levels("condition")), "paper")
        with right:
            show.chart(charts.room_intervals(ratings), "room-intervals")
    elif activity == QUIZ and (found := results.notions()):
        with left:
            show.chart(notions.matches(found, MATCH), "room-notions")
        with right:
            show.chart(notions.published_matches(results.programme.story), "paper-notions")
            st.caption(
                f"They answered 20 questions; this room answered {results.programme.questions}."
            )
    elif activity == VOTE and len(votes := results.votes()):
        with left:
            show.chart(charts.vote_bars(votes, results.origin), "room-votes")
        right.markdown(f"{show.badge('Published')} {STAKES_CONCLUSION}")
    else:
        st.info("Nobody has got this far yet.")


@st.cache_resource(max_entries=20, show_spinner=False)
def _paper(conditions: list[str]) -> Chart:
    return charts.paper_heatmap(conditions)
