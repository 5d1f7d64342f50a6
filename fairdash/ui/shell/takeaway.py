"""Buttons for what a reader takes away: a report, the data, and an analysis to repeat."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairdash.errors import InputError
from fairdash.ratings.design import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.report.bundle import data_bundle
from fairdash.report.reproduce import Recipe
from fairdash.ui.shell import show


def report_button(
    ratings: Ratings | None = None,
    factors: Sequence[str] | None = None,
    by: str | None = None,
    alpha: float = 0.05,
) -> None:
    """On the ratings, or else on the published findings."""

    def build() -> str:
        from fairdash.report.contents import findings_report, ratings_report

        return findings_report() if ratings is None else ratings_report(ratings, factors, by, alpha)

    try:
        if ratings is not None:
            usable_factors(ratings)
    except InputError:
        return
    show.file_button(
        "A report to share", build, "report.html", help="One HTML file that works offline."
    )


def data_button(ratings: Ratings, recipe: Recipe | None = None, key: str = "ratings") -> None:
    label = "These ratings and both scripts" if recipe else "The table with a README"
    show.file_button(
        label, lambda: data_bundle(ratings, recipe), f"{ratings.origin.kind.lower()}-{key}.zip"
    )


def reproduction(ratings: Ratings, recipe_of: Callable[[], Recipe], key: str) -> None:
    section = st.expander(
        "A methods paragraph, and Python and R code", key=f"recipe:{key}", on_change="rerun"
    )
    if section.open:
        with section:
            recipe = recipe_of()
            st.code(recipe.methods, language=None, wrap_lines=True)
            data_button(ratings, recipe, key)
            st.code(recipe.python, "python")
            st.code(recipe.r, "r")
