"""The filter menu that Preferences and Comparisons share."""

from collections.abc import Hashable

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.design import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.ui.shell import address, controls

Filters = dict[str, list[str]]


def menu(ratings: Ratings) -> Filters:
    factors = usable_factors(ratings)
    for key in [key for key in address.current().settings if key.startswith("only.")]:
        if key.removeprefix("only.") not in factors:
            address.discard(key)
    count = sum(bool(address.get(f"only.{factor}")) for factor in factors)
    popover = st.popover(
        f"Filter ({count})" if count else "Filter", key="filter-menu", on_change="rerun"
    )
    # A closed menu's controls are left undrawn, as every element slows every click.
    if popover.open:
        with popover:
            for factor in factors:
                controls.select_many(factor, f"only.{factor}", ratings.levels(factor))
    return _chosen(ratings, factors)


def levels_left(ratings: Ratings, factor: str, fewest: int = 1) -> list[str]:
    """What to offer of a factor under the filters. Where that is too little, all of its levels."""
    try:
        left = ratings.where(**_chosen(ratings, usable_factors(ratings))).levels(factor)
    except InputError:
        left = []
    return left if len(left) >= fewest else ratings.levels(factor)


def _chosen(ratings: Ratings, factors: list[str]) -> Filters:
    chosen = {f: controls.settings(f"only.{f}", ratings.levels(f)) for f in factors}
    return {factor: levels for factor, levels in chosen.items() if levels}


def apply(ratings: Ratings, filters: Filters) -> Ratings:
    if filters:
        kept = "; ".join(f"{factor}: {', '.join(levels)}" for factor, levels in filters.items())
        st.caption(f"Showing only {for_markdown(kept)}")
    return ratings.where(**filters)


def signature(filters: Filters) -> Hashable:
    return tuple((factor, tuple(levels)) for factor, levels in filters.items())


def pair(ratings: Ratings, factor: str, joined_by: str) -> tuple[str, str]:
    """Controls for two different levels of a factor, among those that the filters leave."""
    levels = levels_left(ratings, factor, fewest=2)
    a = controls.select("This level", "a", levels)
    return a, controls.select(joined_by, "b", [level for level in levels if level != a])
