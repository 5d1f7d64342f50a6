"""The Playground page: reorder the study's students, or audit a ranking or a team's models."""

from streamlit.delta_generator import DeltaGenerator

from fairdash.ui.models.body import models_view
from fairdash.ui.playground.students import students_view
from fairdash.ui.playground.upload import upload_view
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import quick_page

SOURCES = {"study": "The study's ranking", "file": "Your own ranking", "models": "Your models"}
VIEWS = {
    "study": ("Rank the students yourself", students_view),
    "file": ("Audit your ranking", upload_view),
    "models": ("Who does each model help?", models_view),
}


def body(heading: DeltaGenerator) -> None:
    title, draw_view = VIEWS[controls.setting("source", SOURCES)]
    heading.title(title, anchor=False, width="content")
    bar = heading.container(
        horizontal=True, vertical_alignment="bottom", gap="xsmall", width="content"
    )
    with bar:
        controls.select("Explore", "source", SOURCES, width=180, resets=["tab"])
    draw_view(bar)


quick_page("Playground", "", body)
