from fairdash.ui.frame import bare_page
from fairdash.ui.workshop.audience import audience_view

with bare_page("Join", "phone"):
    audience_view()
