"""What people would say of a ranking, and what they did say."""

import streamlit as st

from fairdash.ranking.candidates import Ranking
from fairdash.studies.two_papers.published import printed_share
from fairdash.studies.two_papers.rankings import acceptance
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.ui.widgets import show
from fairdash.wording.numbers import percent


def headline(ranking: Ranking, distance: int, scenario: Scenario | None = None) -> None:
    """Give our estimate of how many would call the ranking fair, and any published share."""
    if estimate := acceptance.estimate_for(ranking, distance):
        line = (
            f"**About {percent(estimate.share)} would call this fair** :gray-badge[Our estimate] "
            f":small[{percent(estimate.low)} to {percent(estimate.high)} in a new group of "
            f"{acceptance.PEOPLE}]"
        )
    elif acceptance.is_like_the_studys(ranking):
        line = (
            "**No estimate of what people would say.** :small[The study went no further than "
            f"{acceptance.furthest()} pairs out of score order.]"
        )
    else:
        line = (
            "**No estimate of what people would say.** :small[The study asked only about eight "
            "students in two groups.]"
        )
    printed = printed_share(scenario) if scenario else None
    if printed:
        line += f" {show.badge('Published')} :small[{percent(printed[0], 1)} did]"
    st.markdown(line)


def basis(ranking: Ranking) -> None:
    """Say what our estimate rests on, where there is one."""
    if acceptance.is_like_the_studys(ranking):
        st.caption(
            "Our estimate goes by the pairs out of score order alone, and its range holds 95 "
            f"times in 100. It rests on {acceptance.rankings()} rankings for scholarships, in "
            f"{len(acceptance.cells())} cells that the 2024 paper printed because they differed "
            "clearly. None of them swapped two students of one group."
        )


def in_the_study(scenario: Scenario | None) -> None:
    """Say how the study's participants rated this scenario, if they were shown it."""
    if scenario is None:
        verdict = "The study did not show this ranking, so nobody has rated it."
    elif printed := printed_share(scenario):
        verdict = (
            f"{show.badge('Published')} {percent(printed[0], 1)} of 40 people rated this ranking, "
            f"“{scenario.name}”, fair ({printed[1]}; with linear awards). {scenario.doubt}"
        )
    else:
        verdict = f"This is the study's “{scenario.name}”, but the paper prints no share for it."
    st.markdown(f"**What people thought.** {verdict}")
