"""The sections of the first page. Everything here is published; none of it is simulated."""

from collections.abc import Mapping, Sequence

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.report.page import findings_report
from fairdash.studies.analyses.heatmap import PaperHeatmap
from fairdash.studies.charts import findings as charts
from fairdash.studies.published import NOTION_CITATION, NOTION_DOI, RANKING_CITATION, RANKING_DOI
from fairdash.studies.scenarios import Scenario
from fairdash.studies.story import STORY
from fairdash.studies.wording import findings as words
from fairdash.studies.wording.findings import Finding
from fairdash.ui.playground import ranking_tables
from fairdash.ui.shell import frame, show, takeaway

_SAMPLE = {"data": "sample"}
_SCORE_ORDER = PaperHeatmap(printed=True, mark="score-order")
_RACE = PaperHeatmap(printed=True, mark="race", where={"condition": ["7", "11"]})
_MATCH_UPS = {"scenario": "NDKL Fair 2", "split": "6 v 2", "advantage": "black", "tab": "matchups"}
_GRADES = {**_SAMPLE, "view": "grades"}
_LINKS: dict[str, tuple[str, str, Mapping[str, str | Sequence[str]]]] = {
    "score-order": (
        "Preferences",
        "See score order among the printed shares",
        _SAMPLE | _SCORE_ORDER.link(),
    ),
    "metrics": ("Playground", "See some of these match-ups", _MATCH_UPS),
    "race": ("Preferences", "See these four cells in the heatmap", _SAMPLE | _RACE.link()),
    "grades": ("Comparisons", "See how the test works, on simulated data", _GRADES),
    "notions": ("Notions", "More on this study", {}),
}


def findings() -> None:
    for number, key in enumerate(STORY, 1):
        finding, chart = built(key)
        st.header(f"{number}\\. {finding.answer}", anchor=key)
        left, right = st.columns([3, 2], gap="large")
        with left:
            show.chart(chart, key)
        with right, st.container(border=True):
            st.markdown(
                f"**How sure? {finding.strength} evidence.** {for_markdown(finding.support)}"
            )
            st.markdown(f"**Limits.** {for_markdown(finding.limits)}")
            frame.link(*_LINKS[key])


def about_the_ranking_study() -> None:
    st.header("What the 2024 study's participants saw", anchor="task")
    st.markdown(for_markdown(words.WHAT_THEY_SAW))
    scenario = Scenario("NDKL Fair 1", "4 v 4", advantage="yellow")
    awards = linear_awards(len(scenario.ranking))
    students, ranking, totals = st.columns([3, 4, 4], gap="medium")
    with students:
        st.markdown("**The students**")
        ranking_tables.students(scenario.students)
    with ranking:
        st.markdown("**The proposed ranking**")
        ranking_tables.proposed(scenario.ranking, awards)
    with totals:
        st.markdown("**Awards by group**")
        ranking_tables.awards_by_group(read_out(scenario.ranking, awards))
        st.caption("One of the study's rankings. The names and grades are made up.")
        frame.link("Playground", "Rank them yourself", ranking_tables.playground_settings(scenario))

    st.header("What they said", anchor="comments")
    st.markdown("The authors sorted 5,981 optional comments into two themes, retold here.")
    for column, (theme, text) in zip(st.columns(2, border=True), words.THEMES.items(), strict=True):
        column.markdown(f"**{theme}**  \n{text}")

    st.header("Who took part", anchor="participants")
    show.chart(_demographics(), "participants")
    st.header("Sources", anchor="sources")
    st.markdown(f"{for_markdown(NOTION_CITATION)} {NOTION_DOI}")
    st.markdown(f"{for_markdown(RANKING_CITATION)} {RANKING_DOI}")
    frame.link("Comparisons", "Check the 2024 paper's numbers", {**_SAMPLE, "view": "check"})
    takeaway.report_button(findings_report)


@st.cache_resource(max_entries=len(STORY), show_spinner=False)
def built(key: str) -> tuple[Finding, Chart]:
    finding, chart = STORY[key]
    return finding(), chart()


@st.cache_resource(max_entries=1, show_spinner=False)
def _demographics() -> Chart:
    return charts.demographics()
