"""Who each model helps and harms, at thresholds that the visitor can move."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash import hosting
from fairdash.auditing.counts import accuracy, widest_gap
from fairdash.auditing.result import Audit, Sweeps
from fairdash.charts.audit import accuracy_against_gap, origin_of, rates_by_group
from fairdash.classification.notions import ALL_NOTIONS
from fairdash.escaping import for_label, for_markdown
from fairdash.server import uploads
from fairdash.tables.text import as_number
from fairdash.ui.models import confirming, held
from fairdash.ui.models.board import board_view
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, menu, show
from fairdash.wording.audit import TOO_SMALL, base_rates, in_people, model_in_words, runs_backwards
from fairdash.wording.numbers import percent, points
from fairdash.wording.stories import Story

_SOURCES = {"lending": "A lending example", "board": "Ten people", "file": "Your own predictions"}
_VIEW = ["model", "notion", "thresholds", "groups", "cross"]


def models_view(bar: DeltaGenerator) -> None:
    default = "file" if held.file() else "lending"
    source = controls.segments(
        "Predictions", "predictions", _SOURCES, default, show_label=False, resets=_VIEW
    )
    if source == "board":
        board_view()
    elif source == "lending":
        with bar:
            show.origin_badge(held.EXAMPLE_ORIGIN)
            is_crossed = controls.toggle("Cross with gender", "cross")
        _audit_view(held.lending(("area", "gender") if is_crossed else ("area",)))
    elif uploads.allowed():
        _own_file(bar)


def _own_file(bar: DeltaGenerator) -> None:
    file = held.file()
    if not file:
        confirming.ask_for_a_file()
        return

    def change() -> None:
        file.confirmed = None

    with bar:
        if file.confirmed:
            st.button("Columns and words", icon=":material/edit:", type="tertiary", on_click=change)
        st.button(
            "Remove the file",
            icon=":material/close:",
            type="tertiary",
            on_click=held.keep_file,
            args=(None,),
        )
    if file.confirmed:
        _audit_view(file.confirmed)
    else:
        confirming.confirm(file)


def _audit_view(confirmed: held.Confirmed) -> None:
    sweeps, story = confirmed.sweeps, confirmed.story
    positions = _positions(sweeps)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = controls.select("Model", "model", list(sweeps.models), width=210)
        notions = {notion: story.explained(notion) for notion in ALL_NOTIONS}
        default = "FNP" if story.yes_helps else "FPP"  # The mistake that costs the person.
        notion = controls.select("Notion", "notion", notions, default, width=700)
    with st.container(horizontal=True, gap="medium"):
        _threshold_slider(sweeps, model, positions)
        groups = controls.select_many("Groups to compare", "groups", sweeps.groups, width=330)
    if len(groups) > 1:
        sweeps = sweeps.only(groups)
    audit = sweeps.at(positions)
    with st.container():  # It is always there, so that the charts keep their places.
        if len(groups) == 1:
            st.caption("Choose another group to compare it with. Until then, all are shown.")
        if not address.get("thresholds") and set(audit.thresholds.values()) - {0.5, None}:
            st.caption("Each model starts at its middle score. Set the threshold that you use.")
        if runs_backwards(audit.counts[model]):
            st.warning(
                for_markdown(
                    f"“{model}” says yes more often for {story.people} who {story.did_not_happen}. "
                    "Check which value of the outcome is the yes."
                )
            )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(rates_by_group(audit, model, notion, story), "rates-by-group")
    with right:
        show.chart(accuracy_against_gap(sweeps, audit, notion, story), "accuracy-against-gap")
    if conflict := base_rates(audit.counts[model], audit.groups, story):
        st.info(for_markdown(conflict), title="The notions cannot all be met")
    st.subheader(for_markdown(f"“{model}”, by all six notions"), anchor=False)
    show.sentences(
        f"{story.notion_name(each)}. {in_people(audit.counts[model], audit.groups, each, story)}."
        for each in ALL_NOTIONS
    )
    st.subheader("Every model's widest gaps", anchor=False)
    _side_by_side(audit, story)
    _ask_a_room(audit, story)
    section = st.expander("Every rate, with its interval", key="every rate", on_change="rerun")
    if section.open:
        with section:
            show.table(audit.rates, origin_of(audit), "rates")
            show.table(audit.gaps, origin_of(audit), "gaps")
    st.caption(for_markdown(" ".join([TOO_SMALL, *audit.notes])))


def _positions(sweeps: Sweeps) -> dict[str, int]:
    """Each model's place among its thresholds. The address has a number for each."""
    asked = address.get("thresholds")
    positions = {name: sweep.start for name, sweep in sweeps.models.items()}
    is_usable = len(asked) == len(positions)
    for text, (name, sweep) in zip(asked if is_usable else (), sweeps.models.items(), strict=False):
        if sweep.thresholds is not None:
            places = np.flatnonzero(sweep.thresholds == as_number(text))
            is_usable = is_usable and len(places) > 0
            positions[name] = int(places[0]) if len(places) else sweep.start
    if not is_usable:
        address.discard("thresholds")
        return {name: sweep.start for name, sweep in sweeps.models.items()}
    return positions


def _threshold_slider(sweeps: Sweeps, model: str, positions: dict[str, int]) -> None:
    thresholds = sweeps.models[model].thresholds
    if thresholds is None or len(thresholds) < 2:
        st.caption("This model has no threshold to move.")
        return
    widget = controls.widget_key(f"threshold of {model} {len(thresholds)}", positions[model])

    def moved() -> None:
        audit = sweeps.at(positions | {model: st.session_state[widget]})
        address.change("thresholds", [repr(value or 0.0) for value in audit.thresholds.values()])

    st.select_slider(
        for_label(f"“{model}” says yes from a score of"),
        range(len(thresholds)),
        positions[model],
        format_func=lambda position: f"{thresholds[position]:,.10g}",
        key=widget,
        on_change=moved,
        width=580,
    )


def _side_by_side(audit: Audit, story: Story) -> None:
    columns = {"Notion": ["Right decisions, of everybody", *map(story.explained, ALL_NOTIONS)]}
    for model, counts in audit.counts.items():
        cells = [percent(float(accuracy(counts)), 1)]
        for notion in ALL_NOTIONS:
            gap = widest_gap(counts, notion)
            doubt = "" if not gap or gap.is_clear else " (could be chance)"
            cells.append(points(gap.estimate) + doubt if gap else "too few to judge")
        columns[model_in_words(model, audit.thresholds[model])] = cells
    show.small_table(columns, "Each model's accuracy and widest gaps", origin_of(audit))


def _ask_a_room(audit: Audit, story: Story) -> None:
    if hosting.is_off("ROOMS") or len(audit.counts) < 2:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Ask a room", type="primary", icon=":material/groups:"):
            held.send(held.Sent(audit, story))
            menu.go_to("Workshop", {"models": "true"})
        st.caption("It gets your words, and each model's counts by group at these thresholds.")
