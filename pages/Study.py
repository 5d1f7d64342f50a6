"""The Study page: where an author edits, keeps and shares her study."""

from fairdash.ui.study import starting
from fairdash.ui.study.design import ask_if_unstated, design_view
from fairdash.ui.study.names import names_view
from fairdash.ui.study.scenarios import scenarios_view
from fairdash.ui.study.sharing import sharing_view
from fairdash.ui.study.words import words_view
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import page

VIEWS = {
    "words": ("Title and summary", words_view),
    "design": ("Design", design_view),
    "names": ("Names", names_view),
    "scenarios": ("Scenarios", scenarios_view),
    "share": ("Keep and share", sharing_view),
}

with page("Study", "Tell your study, and share it"):
    has_a_study = starting.open_editable_study()
    if has_a_study:
        labels = {key: label for key, (label, _) in VIEWS.items()}
        view = controls.segments("View", "view", labels, show_label=False)
        if view != "design":
            ask_if_unstated()
        _, draw_view = VIEWS[view]
        draw_view()
    starting.other_ways(is_folded=has_a_study)
