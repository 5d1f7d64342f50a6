"""What an author releases to her readers."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.findings.evidence import is_released
from fairdash.findings.measures import measure_named, option_factors
from fairdash.findings.readers_copy.ratings_copy import for_readers, releasable, release_of
from fairdash.ratings.table import Ratings
from fairdash.ui.session import open_study, reader_preview
from fairdash.ui.widgets import controls, failures, menu, show
from fairdash.wording.numbers import counted

_PERMISSIONS = {
    "readers_download": "Readers can download their copy of the ratings",
    "readers_see_comments": "Readers can read the comments, which may name people",
}


def readers_view() -> None:
    """Draw the controls for what readers get, and a button that previews their copy."""
    study = open_study.opened().study
    st.subheader("What readers get", anchor=False)
    st.markdown("They get the ratings and the design, and only totals of who took part.")
    if study.ratings:
        _breakdowns(study.ratings)
        copy = for_readers(study.ratings)
        if hidden := sum(not is_released(finding, copy) for finding in study.findings):
            st.warning(
                f"Readers do not see {counted(hidden, 'finding')}, which need more than that."
            )
    for name, label in _PERMISSIONS.items():
        if name == "readers_download" or study.comments is not None:
            is_on = getattr(study, name)
            key = controls.widget_key(f"{open_study.active_key()} {name}", is_on)
            st.checkbox(
                label, is_on, key, on_change=failures.attempt, args=(_allow, name, not is_on)
            )
    failures.show_failure()
    if st.button("See it as a reader", icon=":material/visibility:"):
        reader_preview.start(open_study.active_key())
        menu.go_to("Findings")


def _allow(permission: str, is_on: bool) -> None:
    change: dict[str, Any] = {permission: is_on}
    open_study.edit(replace(open_study.opened().study, **change))


def _breakdowns(ratings: Ratings) -> None:
    named_options = [name for name in option_factors(ratings) if name in ratings.released]
    if options := releasable(ratings):
        released = [name for name in ratings.released if name in options]
        key = controls.widget_key(f"{open_study.active_key()} released", released)
        st.multiselect(
            "Readers can also break the ratings down by",
            options,
            released,
            key=key,
            placeholder="Nothing else",
            help="Levels are merged or withheld until every group has at least five people.",
            on_change=lambda: failures.attempt(_release, [*st.session_state[key], *named_options]),
        )
    _rare_options(ratings)
    show.sentences(release_of(ratings).changes)


def _rare_options(ratings: Ratings) -> None:
    """Offer to name the options that few people chose, if the study has any."""
    factors = option_factors(ratings)
    is_on = any(name in ratings.released for name in factors)
    is_any_pooled = any(
        choice.levels(choice.options) != measure_named(ratings, name).levels(choice.options)
        for name, choice in for_readers(ratings).each_measure().items()
        if choice.options
    )
    if not is_on and not is_any_pooled:
        return
    others = [name for name in ratings.released if name not in factors]
    st.checkbox(
        "Readers can see options that fewer than five people chose",
        is_on,
        controls.widget_key(f"{open_study.active_key()} rare options", is_on),
        help="Tick this only if you wrote every option. What a participant typed may name them.",
        on_change=failures.attempt,
        args=(_release, others if is_on else [*others, *factors]),
    )


def _release(names: list[str]) -> None:
    study = open_study.opened().study
    assert study.ratings
    ratings = study.ratings.for_each_measure(lambda measure: replace(measure, released=names))
    open_study.edit(replace(study, ratings=ratings))
