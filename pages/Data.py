"""The Data page: upload a survey export, or see how the open study's ratings were read."""

from fairdash.ui.data import review, upload
from fairdash.ui.data.files import files_view
from fairdash.ui.data.importing import import_view
from fairdash.ui.session import open_study
from fairdash.ui.widgets.frame import page

with page("Data", "Bring your own study"):
    files_view()
    if upload.current().used:
        import_view()
    elif open_study.opened().study.ratings:
        review.summary(open_study.active_ratings())
