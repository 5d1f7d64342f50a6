"""The filter menu that Preferences and Comparisons share."""

from collections.abc import Hashable

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ratings.design import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.ui import controls, view

Filters = dict[str, list[str]]


def menu(ratings: Ratings) -> Filters:
    factors = usable_factors(ratings)
    for key in [key for key in view.current().settings if key.startswith("only.")]:
        if key.removeprefix("only.") not in factors:
            view.discard(key)
    count = sum(bool(view.get(f"only.{factor}")) for factor in factors)
    popover = st.popover(
        f"Filter ({count})" if count else "Filter", key="filter-menu", on_change="rerun"
    )
    # A closed menu's controls are left undrawn, as every element slows every click.
    if popover.open:
        with popover:
            for factor in factors:
                controls.select_many(factor, f"only.{factor}", ratings.levels(factor))
    chosen = {f: controls.settings(f"only.{f}", ratings.levels(f)) for f in factors}
    return {factor: levels for factor, levels in chosen.items() if levels}


def apply(ratings: Ratings, filters: Filters) -> Ratings:
    if filters:
        kept = "; ".join(f"{factor}: {', '.join(levels)}" for factor, levels in filters.items())
        st.caption(f"Showing only {for_markdown(kept)}")
    return ratings.where(**filters)


def signature(filters: Filters) -> Hashable:
    return tuple((factor, tuple(levels)) for factor, levels in filters.items())
