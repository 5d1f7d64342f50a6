import streamlit as st

from fairdash.ui.data import review
from fairdash.ui.data.files import current_upload, forget_upload
from fairdash.ui.data.importing import import_view
from fairdash.ui.shell import datasets
from fairdash.ui.shell.frame import page
from fairdash.ui.shell.recovery import HOURS_HELD

with page("Data", "Bring your own study"):
    upload = current_upload()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Your file stays in the server's memory, for this tab alone, until it has been unused "
            f"for {HOURS_HELD} hours. Emails, names, IP addresses and locations are left out.",
            width=640,
        )
        if upload:
            st.button(
                "Forget my file", type="tertiary", icon=":material/delete:", on_click=forget_upload
            )
        review.template()
    choice = st.container()
    if upload:
        import_view(upload)
    else:
        review.summary(datasets.active())
    with choice:
        review.chooser()
