from fairdash.ui.present.tour import tour
from fairdash.ui.shell.frame import stage_page

with stage_page("Present"):
    tour()
