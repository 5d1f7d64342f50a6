"""What every upload control needs first."""

import streamlit as st
from starlette.formparsers import MultiPartParser

from fairdash import hosting


def keep_off_the_disk() -> None:
    """Streamlit's server would pass any upload over 1 MB through a temporary file.

    Zero keeps it in memory, and `server.maxUploadSize` still bounds it.
    """
    MultiPartParser.spool_max_size = 0


def allowed() -> bool:
    if hosting.is_off("UPLOADS"):
        st.info(
            "Uploads are switched off on this server. Run fairdash yourself to use your own files."
        )
    return not hosting.is_off("UPLOADS")
