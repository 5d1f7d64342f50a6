"""The names of a study's factors and levels, which its author can change at any time."""

from collections.abc import Sequence

import streamlit as st

from fairdash.escaping import for_label
from fairdash.findings.measures import all_levels, all_varying_factors
from fairdash.findings.renaming import with_factor_renamed, with_level_renamed
from fairdash.findings.study import LONGEST_NAME, Study
from fairdash.ui.session import open_study
from fairdash.ui.study.words import bound
from fairdash.ui.widgets import failures

_LEVELS_A_PAGE = 40


def names_view() -> None:
    """Draw a box for the name of the chosen factor, and one for each of its levels."""
    ratings = open_study.opened().study.ratings
    factors = all_varying_factors(ratings) if ratings else []
    if not ratings or not factors:
        st.info("This study has no factors to name yet.")
        return
    st.caption(
        "Findings, scenarios' texts and links follow a new name. "
        "Your own sentences stay as you wrote them."
    )
    failures.show_failure()
    # The menu goes by position, so that it stays on a factor whose name has just changed.
    position = st.selectbox(
        "Factor",
        range(len(factors)),
        min(st.session_state.get("factor to name", 0), len(factors) - 1),
        format_func=lambda option: factors[option],
        key=f"factor to name {hash(tuple(factors))}",
        width=320,
    )
    st.session_state["factor to name"] = position
    factor = factors[position]
    box = bound(
        f"name of factor {position}",
        factor,
        lambda study, new: with_factor_renamed(study, factor, new),
        is_live=False,
    )
    st.text_input("Its name", max_chars=max(LONGEST_NAME, len(factor)), width=320, **box)
    _level_boxes(factor, position, all_levels(ratings, factor))


def _level_boxes(factor: str, factor_position: int, levels: Sequence[str]) -> None:
    starts = range(0, len(levels), _LEVELS_A_PAGE)
    start = 0
    if len(starts) > 1:
        start = st.selectbox(
            "Levels from", starts, format_func=lambda first: levels[first], width=320
        )
    with st.container(horizontal=True, gap="xsmall"):
        for position, level in enumerate(levels[start : start + _LEVELS_A_PAGE], start):

            def rename(study: Study, new: str, level: str = level) -> Study:
                return with_level_renamed(study, factor, level, new)

            box = bound(f"name of level {factor_position} {position}", level, rename, is_live=False)
            st.text_input(for_label(f"Level {position + 1}"), width=320, **box)
