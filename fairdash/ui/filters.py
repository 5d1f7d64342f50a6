"""The filter menu that Preferences and Comparisons share."""

from collections.abc import Hashable

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.design import varying_factors
from fairdash.ratings.table import Ratings
from fairdash.ui import controls, view

MOST_LEVELS = 200
Filters = dict[str, list[str]]


def usable_factors(ratings: Ratings) -> list[str]:
    """Leaves out constants, and columns such as comments that differ on almost every row."""
    factors = [f for f in varying_factors(ratings) if len(ratings.levels(f)) <= MOST_LEVELS]
    if not factors:
        raise InputError(
            f"These ratings have no factor with 2 to {MOST_LEVELS} levels, so there is nothing "
            "to compare. Add a column such as the scenario, and load the file on the Data page."
        )
    return factors


def menu(ratings: Ratings) -> Filters:
    factors = usable_factors(ratings)
    count = sum(bool(view.get(f"only.{factor}")) for factor in factors)
    with st.popover(f"Filter ({count})" if count else "Filter", key="filter-menu"):
        chosen = {f: controls.select_many(f, f"only.{f}", ratings.levels(f)) for f in factors}
    return {factor: levels for factor, levels in chosen.items() if levels}


def apply(ratings: Ratings, filters: Filters) -> Ratings:
    if filters:
        kept = "; ".join(f"{factor}: {', '.join(levels)}" for factor, levels in filters.items())
        st.caption(f"Showing only {for_markdown(kept)}")
    return ratings.where(**filters)


def signature(filters: Filters) -> Hashable:
    return tuple((factor, tuple(levels)) for factor, levels in filters.items())
