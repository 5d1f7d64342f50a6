"""The text of each scenario, as people read it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fairdash.errors import InputError, quoted
from fairdash.escaping import for_label, for_markdown
from fairdash.findings.measures import all_varying_factors, measures_with
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario, combinations_in, unmatched_in
from fairdash.findings.study import Study
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.table import Ratings
from fairdash.ui.session import open_study
from fairdash.ui.study.words import bound, edit
from fairdash.ui.widgets import failures
from fairdash.wording.prose import HINT

_SCENARIOS_A_PAGE = 10


def scenarios_view() -> None:
    """Draw a text box for each scenario, a page at a time."""
    study = open_study.opened().study
    with st.container(width=760):
        st.caption(f"Readers see a scenario's text when they choose its cell in a heatmap. {HINT}")
        failures.show_failure()
        # Each combination of levels gets a box. Texts for other levels follow, and can be removed.
        combinations = _choose_combinations(study, study.ratings) if study.ratings else []
        written = {_key(scenario.levels): scenario for scenario in study.scenarios}
        offered = [written.pop(_key(levels), Scenario(levels, "")) for levels in combinations]
        others = list(written.values())
        unmatched = unmatched_in(study.ratings, study.scenarios)
        if unmatched:
            names = quoted(scenario.name for scenario in unmatched)
            st.warning(
                for_markdown(
                    f"No rating is of {names}, so readers do not see that text. Copy it into the "
                    "right box below, or remove it."
                )
            )
        # A text that matches no rating comes first, where the warning points to it.
        listed = [
            *(scenario for scenario in others if scenario in unmatched),
            *offered,
            *(scenario for scenario in others if scenario not in unmatched),
        ]
        pages = math.ceil(len(listed) / _SCENARIOS_A_PAGE)
        start = _SCENARIOS_A_PAGE * (st.pagination(pages) - 1) if pages > 1 else 0
        for scenario in listed[start : start + _SCENARIOS_A_PAGE]:
            _scenario_box(scenario, is_removable=scenario in others)
        if not study.ratings:
            _new_scenario()


def _scenario_box(scenario: Scenario, is_removable: bool) -> None:
    change = partial(_with_text, levels=scenario.levels)
    box = bound(f"scenario {_key(scenario.levels)}", scenario.text, change)
    st.text_area(for_label(scenario.name), height="content", max_chars=LONGEST_TEXT, **box)
    if is_removable:
        st.button(
            for_markdown(f"Remove {scenario.name}"),
            key=f"remove scenario {_key(scenario.levels)}",
            type="tertiary",
            icon=":material/delete:",
            on_click=edit,
            args=[partial(_without, levels=scenario.levels)],
        )


def _choose_combinations(study: Study, ratings: Ratings) -> list[dict[str, str]]:
    """Ask which factors the text differs by, and return the combinations of their levels."""
    factors = [factor for factor in all_varying_factors(ratings) if factor not in ratings.traits]
    if not factors:
        st.info(
            "These ratings have no factor to tell scenarios apart. Put the text in the summary."
        )
        return []
    in_use = [list(s.levels) for s in study.scenarios if set(s.levels) <= set(factors)]
    default = in_use[0] if in_use else []
    chosen = st.multiselect(
        "The text differs by",
        factors,
        default or _default_factor(ratings, factors),
        key=f"scenario factors {open_study.identity()}",
    )
    if not chosen:
        return []
    chosen = [factor for factor in factors if factor in chosen]
    measures = measures_with(ratings, *chosen)
    if not measures:
        st.info(for_markdown(f"No measure has all of {quoted(chosen)}. Remove one."))
    rows = dict.fromkeys(row for measure in measures for row in combinations_in(measure, chosen))
    return [dict(zip(chosen, row, strict=True)) for row in rows]


def _default_factor(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    own = [factor for factor in factors if factor in ratings.factors]
    return list(default_factors(ratings, own) if own else factors)[:1]


def _new_scenario() -> None:
    def add(study: Study) -> Study:
        name = " ".join(st.session_state["new scenario"].split())
        if not name or name in [scenario.name for scenario in study.scenarios]:
            raise InputError("Give the scenario a name that no other has.")
        return replace(study, scenarios=[*study.scenarios, Scenario({"scenario": name}, "")])

    with (
        st.form("new", clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        help = "Ratings that come later are matched to it by this name."
        st.text_input("A new scenario's name", max_chars=100, key="new scenario", help=help)
        st.form_submit_button("Add it", on_click=edit, args=[add])


def _key(levels: Mapping[str, str]) -> Sequence[tuple[str, str]]:
    return tuple(sorted(levels.items()))


def _with_text(study: Study, text: str, levels: Mapping[str, str]) -> Study:
    """Set a scenario's text. Once the study has ratings, a scenario with no text is dropped."""
    scenarios = {_key(scenario.levels): scenario for scenario in study.scenarios}
    scenarios[_key(levels)] = Scenario(levels, text.strip())
    remaining = [scenario for scenario in scenarios.values() if scenario.text or not study.ratings]
    return replace(study, scenarios=remaining)


def _without(study: Study, levels: Mapping[str, str]) -> Study:
    return replace(study, scenarios=[s for s in study.scenarios if s.levels != levels])
