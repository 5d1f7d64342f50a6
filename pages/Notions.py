"""The Notions page: definitions of a fair prediction, and the 2019 study of them."""

from streamlit.delta_generator import DeltaGenerator

from fairdash.ui.notions.loaded import loaded_view
from fairdash.ui.notions.playground import playground_view
from fairdash.ui.notions.simulation import simulation_view
from fairdash.ui.notions.stakes import stakes_view
from fairdash.ui.notions.study import study_view
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import quick_page

VIEWS = {
    "study": ("The 2019 study", study_view),
    "playground": ("Playground", playground_view),
    "stakes": ("Accuracy or equality", stakes_view),
    "simulation": ("Simulation", simulation_view),
    "results": ("Your results", loaded_view),
}


def body(_: DeltaGenerator) -> None:
    labels = {key: label for key, (label, _) in VIEWS.items()}
    view = controls.segments("View", "view", labels, show_label=False)
    draw_view = VIEWS[view][1]
    draw_view()


quick_page("Notions", "What makes a prediction fair?", body)
