"""The three tables that the study's participants saw."""

from collections.abc import Iterable

import streamlit as st

from fairdash.origin import Origin
from fairdash.ranking.candidates import Ranking, Readout, linear_awards
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.ui.widgets import menu, show
from fairdash.wording.numbers import dollars, percent

MADE_UP_STUDENTS = Origin("Simulated", "made-up students")
_MADE_UP_AWARDS = Origin("Computed", "from the ranking, with made-up awards")


def students(ranking: Ranking) -> None:
    show.small_table(
        _people(ranking.in_score_order()), "The students, best grade first", MADE_UP_STUDENTS
    )


def proposed(ranking: Ranking, awards: Iterable[float]) -> None:
    show.small_table(
        {**_people(ranking), "Award": map(dollars, awards)},
        "The ranking, top first",
        MADE_UP_STUDENTS,
    )


def awards_by_group(readout: Readout, who: str = "Students") -> None:
    groups = readout.awards
    columns = {
        "Group": [group.group for group in groups],
        who: [f"{group.people:,} ({percent(group.share_of_people)})" for group in groups],
        "Awards": [
            f"{dollars(group.amount)} ({percent(group.share_of_awards)})" for group in groups
        ],
    }
    show.small_table(
        columns, f"Each group's share of the {who.lower()} and of the awards", _MADE_UP_AWARDS
    )


def judged_ranking(scenario: Scenario) -> None:
    """Show the ranking behind a heatmap's cell, with a link to it in the playground."""
    st.subheader("The ranking that people judged", anchor=False)
    proposed(scenario.ranking, linear_awards(len(scenario.ranking)))
    st.caption(
        f"The order of groups follows the paper's Table 1; names and grades are made up. "
        f"{scenario.doubt}"
    )
    menu.link("Playground", "Try it in the playground", playground_settings(scenario))


def playground_settings(scenario: Scenario) -> dict[str, str]:
    """The settings of a link that opens the playground on this scenario."""
    return {
        "scenario": scenario.name,
        "split": scenario.split,
        "grades": scenario.grades,
        "advantage": scenario.advantage,
    }


def _people(ranking: Ranking) -> dict[str, Iterable[str]]:
    grades = [f"{score:g}" for score in ranking.scores]
    return {"Student": ranking.names, "Group": ranking.groups, "Grade": grades}
