import streamlit as st

from fairdash.ui.data import review
from fairdash.ui.data.files import current_upload
from fairdash.ui.data.importing import import_view
from fairdash.ui.shell import datasets
from fairdash.ui.shell.frame import page

with page("Data", "Bring your own study"):
    upload = current_upload()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Your file stays in memory until you reload, and nobody else sees it. Emails, names, "
            "IP addresses and locations are left out."
        )
        review.template()
    choice = st.container()
    if upload:
        import_view(upload)
    else:
        review.summary(datasets.active())
    with choice:
        review.chooser()
