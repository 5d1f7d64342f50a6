"""The Streamlit page on which `test_workarounds.py` tries each workaround."""

import time
from tempfile import SpooledTemporaryFile

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fairdash.server import host_settings, uploads


@st.cache_resource
def temporary_files():
    """A list that grows whenever this process moves a file from memory to the disk."""
    files = []
    move_to_disk = SpooledTemporaryFile.rollover

    def counting(file):
        files.append(file)
        move_to_disk(file)

    SpooledTemporaryFile.rollover = counting
    return files


def copies_of(file):
    context = get_script_run_ctx()
    return len(context.uploaded_file_mgr.get_files(context.session_id, [file.file_id]))


temporary_files()
uploads.keep_off_the_disk()
host_settings.warn_if_unreadable()

if file := st.file_uploader("A file"):
    before = copies_of(file)
    uploads.release(file)
    st.text(f"Temporary files: {len(temporary_files())}")
    st.text(f"Copies kept: {before}, and then {copies_of(file)}")

if st.button("Run slowly", key="slow"):
    time.sleep(1.5)

st.text(f"A line says {st.text_input('A line')}")
st.text(f"A paragraph says {st.text_area('A paragraph')}")

with st.form("form"):
    st.text_input("In a form")
    st.form_submit_button("Send the form")

st.text("The page has run.")
