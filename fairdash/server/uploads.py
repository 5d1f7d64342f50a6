"""Whether uploads are allowed, and two workarounds that limit where an uploaded file is kept.

A survey's export can name its participants. Authors are promised that it is never written to the
server's disk, and that it is gone once they remove it. Streamlit has no setting for either.
`tests/system/test_workarounds.py` fails if an upgrade breaks one of these workarounds.
"""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from fairdash import hosting
from fairdash.errors import InputError


def allowed() -> bool:
    """Whether this server takes uploads. If it does not, this says so on the page."""
    try:
        if not hosting.is_off("UPLOADS"):
            return True
    except InputError:
        pass  # The settings cannot be read, and the top of the page already says so.
    st.info("Uploads are switched off on this server. Run fairdash yourself to use your own files.")
    return False


def keep_off_the_disk() -> None:
    """Stop Starlette, Streamlit's web server, from putting uploads over 1 MB in a temporary file.

    A threshold of zero means that there is none, so every upload stays in memory. The option
    `server.maxUploadSize` still limits its size.
    """
    MultiPartParser.spool_max_size = 0


def release(file: UploadedFile) -> None:
    """Delete Streamlit's own copy of a file that fairdash has finished reading.

    Streamlit deletes its copy when the visitor clears the upload control. fairdash replaces that
    control with an empty one, so the copy would otherwise last as long as the session does.
    """
    context = get_script_run_ctx()
    if context and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
