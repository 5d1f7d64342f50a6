"""A ranking as the study's participants saw it."""

import pandas as pd
import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards
from fairdash.ranking.scenarios import Scenario
from fairdash.ui import frame


def judged_ranking(scenario: Scenario) -> None:
    ranking = scenario.ranking
    st.subheader("The ranking that people judged", anchor=False)
    rows = {
        "Student": ranking.names,
        "Group": ranking.groups,
        "Grade": [f"{score:g}" for score in ranking.scores],
        "Award": [for_markdown(f"${award:,.0f}") for award in linear_awards(len(ranking))],
    }
    st.table(pd.DataFrame(rows), hide_index=True, border="horizontal", alt="The ranking, top first")
    st.caption(
        f"The order of groups follows the paper's Table 1; names and grades are made up. "
        f"{scenario.doubt}"
    )
    frame.link("Playground", "Try it in the playground", playground_settings(scenario))


def playground_settings(scenario: Scenario) -> dict[str, str]:
    return {
        "scenario": scenario.name,
        "split": scenario.split,
        "grades": scenario.grades,
        "advantage": scenario.advantage,
    }
