from fairdash.ui.present.tour import tour
from fairdash.ui.shell.frame import bare_page

with bare_page("Present", "stage"):
    tour()
