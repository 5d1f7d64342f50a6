from fairdash.ui.join.audience import audience_view
from fairdash.ui.shell.frame import bare_page

with bare_page("Join", "phone"):
    audience_view()
