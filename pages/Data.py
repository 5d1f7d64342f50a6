from fairdash.ui import data_view
from fairdash.ui.frame import page

with page("Data", "Bring your own ratings"):
    data_view.upload()
    data_view.active_summary()
