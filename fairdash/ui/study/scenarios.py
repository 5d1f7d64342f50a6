"""The text of each scenario, as people read it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fairdash.errors import InputError, quoted
from fairdash.escaping import for_label, for_markdown
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario, combinations_in, unmatched_in
from fairdash.findings.study import Study
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.structure import varying_factors
from fairdash.ratings.table import Ratings
from fairdash.ui.session import open_study
from fairdash.ui.study.words import bound, edit
from fairdash.ui.widgets import failures
from fairdash.wording.prose import HINT

_A_PAGE = 10


def scenarios_view() -> None:
    study = open_study.opened().study
    with st.container(width=760):
        st.caption(f"Readers see a scenario's text when they choose its cell in a heatmap. {HINT}")
        failures.show_failure()
        offered = _in_the_ratings(study, study.ratings) if study.ratings else []
        written = {_key(scenario.levels): scenario for scenario in study.scenarios}
        listed = [written.pop(_key(levels), Scenario(levels, "")) for levels in offered]
        others, unmatched = list(written.values()), unmatched_in(study.ratings, study.scenarios)
        listed = (
            [s for s in others if s in unmatched]
            + listed
            + [s for s in others if s not in unmatched]
        )
        if unmatched:
            st.warning(
                for_markdown(
                    f"No rating is of {quoted(s.name for s in unmatched)}, so readers do not see "
                    "that text. Copy it into the right box below, or remove it."
                )
            )
        pages = -(-len(listed) // _A_PAGE)
        start = _A_PAGE * (st.pagination(pages) - 1) if pages > 1 else 0
        for scenario in listed[start : start + _A_PAGE]:
            change = partial(_with_text, levels=scenario.levels)
            box = bound(f"scenario {_key(scenario.levels)}", scenario.text, change)
            st.text_area(for_label(scenario.name), height="content", max_chars=LONGEST_TEXT, **box)
            if scenario in others:
                st.button(
                    for_markdown(f"Remove {scenario.name}"),
                    key=f"remove scenario {_key(scenario.levels)}",
                    type="tertiary",
                    icon=":material/delete:",
                    on_click=edit,
                    args=[partial(_without, levels=scenario.levels)],
                )
        if not study.ratings:
            _new_scenario()


def _in_the_ratings(study: Study, ratings: Ratings) -> list[dict[str, str]]:
    if not (factors := [f for f in varying_factors(ratings) if f not in ratings.traits]):
        st.info(
            "These ratings have no factor to tell scenarios apart. Put the text in the summary."
        )
        return []
    usual = next((list(s.levels) for s in study.scenarios if set(s.levels) <= set(factors)), None)
    chosen = st.multiselect(
        "The text differs by",
        factors,
        usual or default_factors(ratings, factors)[:1],
        key=f"scenario factors {open_study.identity()}",
    )
    chosen = [factor for factor in factors if factor in chosen]
    return (
        [dict(zip(chosen, row, strict=True)) for row in combinations_in(ratings, chosen)]
        if chosen
        else []
    )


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
    scenarios = {_key(scenario.levels): scenario for scenario in study.scenarios}
    scenarios[_key(levels)] = Scenario(levels, text.strip())
    kept = [scenario for scenario in scenarios.values() if scenario.text or not study.ratings]
    return replace(study, scenarios=kept)


def _without(study: Study, levels: Mapping[str, str]) -> Study:
    return replace(study, scenarios=[s for s in study.scenarios if s.levels != levels])
