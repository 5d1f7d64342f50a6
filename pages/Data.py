from fairdash.ui.data import review, upload
from fairdash.ui.data.files import files_view
from fairdash.ui.data.importing import import_view
from fairdash.ui.shell import datasets
from fairdash.ui.shell.frame import page

with page("Data", "Bring your own study"):
    files_view()
    if upload.current().used:
        import_view()
    elif datasets.opened().study.ratings:
        review.summary(datasets.active())
