"""The Present page: the open study as a talk."""

from fairdash.ui.present.tour import tour
from fairdash.ui.widgets.frame import stage_page

with stage_page("Present"):
    tour()
