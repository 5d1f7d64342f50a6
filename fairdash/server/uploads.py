"""What every upload control needs first."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash import hosting
from fairdash.errors import InputError


def keep_off_the_disk() -> None:
    """Streamlit's server would pass any upload over 1 MB through a temporary file.

    Zero keeps it in memory, and `server.maxUploadSize` still bounds it.
    """
    MultiPartParser.spool_max_size = 0


def allowed() -> bool:
    try:
        if not hosting.is_off("UPLOADS"):
            return True
    except InputError:  # the top of the page says why
        pass
    st.info("Uploads are switched off on this server. Run fairdash yourself to use your own files.")
    return False


def release(file: UploadedFile) -> None:
    """Streamlit keeps its own copy for the whole session, unless its control is there to clear."""
    if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
