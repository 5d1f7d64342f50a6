"""The study's NDKL-fair rankings of these students against its ARP-fair ones."""

import streamlit as st

from fairdash.studies.two_papers.rankings.charts.findings import match_up_dots
from fairdash.studies.two_papers.rankings.evidence import match_ups
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.ui.playground.ranking_tables import MADE_UP_STUDENTS
from fairdash.ui.widgets import show


def match_ups_tab(preset: Scenario | None) -> None:
    if preset is None:
        st.info("Match-ups are of the study's own students. Press Reset to get them back.")
        return
    all_versions = match_ups()
    version = [preset.split, preset.grades, preset.groups]
    this_version = all_versions[
        (all_versions[["split", "grades", "groups"]] == version).all(axis=1)
    ]
    this_version = this_version.sort_values(["ndkl_share", "arp_share"], ascending=[False, True])
    if this_version.empty:
        st.info("The paper prints no match-up for this version. Try other grades or groups.")
        return
    show.chart(match_up_dots(all_versions, this_version), "match-ups")
    first = this_version.iloc[0]
    columns: dict[str, list[str]] = {}
    for metric in ("ndkl", "arp"):
        name = first[f"{metric}_ranking"]
        advantage = first[f"{metric}_advantage"]
        ranking = Scenario(name, preset.split, preset.grades, advantage).ranking
        people = zip(ranking.groups, ranking.scores, strict=True)
        columns[f"{name} ({advantage})"] = [f"{group}, grade {score:g}" for group, score in people]
    st.markdown("**The first match-up, side by side.** The grades are made up.")
    show.small_table(columns, "The two rankings, top first", MADE_UP_STUDENTS)
