import streamlit as st

from fairdash.ui.playground.students import students_view
from fairdash.ui.playground.upload import upload_view
from fairdash.ui.shell import controls
from fairdash.ui.shell.frame import quick_page

SOURCES = {"study": "The study's", "file": "Your own file"}


def body(_: object) -> None:
    bar = st.container(horizontal=True)
    with bar:
        source = controls.select("Ranking", "source", SOURCES, width=145, resets=["tab"])
    if source == "study":
        students_view(bar)
    else:
        upload_view(bar)


quick_page("Playground", "Rank the students yourself", body)
