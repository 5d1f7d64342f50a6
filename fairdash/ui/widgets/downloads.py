"""Buttons for what a reader takes away: a report, the data, and an analysis to repeat."""

from collections.abc import Callable

import streamlit as st

from fairdash.analyses.analysis import Result
from fairdash.ratings.table import Ratings
from fairdash.report.bundle import data_bundle
from fairdash.ui.widgets import show


def report_button(
    make: Callable[[], str], label: str = "A report to share", name: str = ""
) -> None:
    file = "-".join(filter(None, [name, "report.html"]))
    show.file_button(label, make, file, help="One HTML file that works offline.")


def data_button(ratings: Ratings, result: Result | None = None, key: str = "ratings") -> None:
    label = "These ratings and both scripts" if result else "The ratings with a README"
    name = f"{ratings.origin.file_name(key)}.zip"
    show.file_button(label, lambda: data_bundle(ratings, result), name, needs="readers_download")


def reproduction(result: Result, key: str, with_ratings: bool) -> None:
    if not result.methods:
        return
    label = "A methods paragraph" + ", and Python and R code" * bool(result.scripts)
    section = st.expander(label, key=f"recipe:{key}", on_change="rerun")
    if section.open:
        with section:
            st.code(result.methods, language=None, wrap_lines=True)
            if result.scripts:
                if with_ratings:
                    data_button(result.ratings, result, key)
                st.code(result.scripts.python, "python")
                st.code(result.scripts.r, "r", height=400)
