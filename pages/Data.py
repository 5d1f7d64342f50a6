import streamlit as st

from fairdash.ui.data import review, upload
from fairdash.ui.data.files import files_view
from fairdash.ui.data.importing import import_view
from fairdash.ui.shell import datasets
from fairdash.ui.shell.frame import page

with page("Data", "Bring your own study"):
    files_view()
    choice = st.container()
    if upload.current().used:
        import_view()
    else:
        review.summary(datasets.active())
    with choice:
        review.chooser()
