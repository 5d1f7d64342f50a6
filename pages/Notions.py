"""The Notions page: definitions of a fair prediction, and the 2019 study of them."""

from streamlit.delta_generator import DeltaGenerator

from fairdash.ui.notions.loaded import loaded_view
from fairdash.ui.notions.simulation import simulation_view
from fairdash.ui.notions.stakes import stakes_view
from fairdash.ui.notions.study import study_view
from fairdash.ui.session import address
from fairdash.ui.session.link_keys import BOARD_KEYS
from fairdash.ui.widgets import controls, menu
from fairdash.ui.widgets.frame import quick_page

VIEWS = {
    "study": ("The 2019 study", study_view),
    "stakes": ("Accuracy or equality", stakes_view),
    "simulation": ("Simulation", simulation_view),
    "results": ("Your results", loaded_view),
}


def body(_: DeltaGenerator) -> None:
    if address.get("view") == ["playground"]:  # The ten people are an example in the playground.
        board = {key: address.get(key) for key in BOARD_KEYS if address.get(key)}
        menu.go_to("Playground", {"source": "models", "predictions": "board", **board})
    labels = {key: label for key, (label, _) in VIEWS.items()}
    view = controls.segments("View", "view", labels, show_label=False)
    draw_view = VIEWS[view][1]
    draw_view()


quick_page("Notions", "What makes a prediction fair?", body)
