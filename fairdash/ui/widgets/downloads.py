"""Buttons for what a visitor can download: a report, the data, and an analysis to repeat."""

from collections.abc import Callable

import streamlit as st

from fairdash.analyses.analysis import Result
from fairdash.ratings.table import Ratings
from fairdash.report.bundle import data_bundle
from fairdash.ui.widgets import show


def report_button(
    make: Callable[[], str], label: str = "A report to share", name: str = ""
) -> None:
    """Offer the HTML report that `make` writes. `name` starts the file's name."""
    file = f"{name}-report.html" if name else "report.html"
    show.file_button(label, make, file, help="One HTML file that works offline.")


def data_button(ratings: Ratings, result: Result | None = None, key: str = "ratings") -> None:
    """Offer the ratings as a zip, with the scripts that repeat `result` if it is given."""
    label = "These ratings and both scripts" if result else "The ratings with a README"
    name = f"{ratings.origin.file_name(key)}.zip"
    show.file_button(label, lambda: data_bundle(ratings, result), name, needs="readers_download")


def reproduction(result: Result, key: str, with_ratings: bool) -> None:
    """Draw a folded section with the methods paragraph, and the code that repeats the result."""
    if not result.methods:
        return
    label = "A methods paragraph"
    if result.scripts:
        label += ", and Python and R code"
    section = st.expander(label, key=f"recipe:{key}", on_change="rerun")
    if section.open:
        with section:
            show.code(result.methods, None, "Copy the paragraph")
            if result.scripts:
                if with_ratings:
                    data_button(result.ratings, result, key)
                show.code(result.scripts.python, "python", "Copy the Python script")
                show.code(result.scripts.r, "r", "Copy the R script", height=400)
