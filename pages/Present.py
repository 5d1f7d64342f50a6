from fairdash.ui.frame import bare_page
from fairdash.ui.tour import tour

with bare_page("Present", "stage"):
    tour()
