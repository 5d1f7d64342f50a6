"""The Playground page: reorder the study's students, or audit a ranking from a file."""

from streamlit.delta_generator import DeltaGenerator

from fairdash.ui.playground.students import students_view
from fairdash.ui.playground.upload import upload_view
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import quick_page

SOURCES = {"study": "The study's", "file": "Your own file"}


def body(heading: DeltaGenerator) -> None:
    is_from_a_file = controls.setting("source", SOURCES) == "file"
    title = "Audit your ranking" if is_from_a_file else "Rank the students yourself"
    heading.title(title, anchor=False, width="content")
    bar = heading.container(
        horizontal=True, vertical_alignment="bottom", gap="xsmall", width="content"
    )
    with bar:
        source = controls.select("Ranking", "source", SOURCES, width=126, resets=["tab"])
    if source == "study":
        students_view(bar)
    else:
        upload_view(bar)


quick_page("Playground", "", body)
