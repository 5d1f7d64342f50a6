"""The Streamlit pieces that the pages are built from."""

from starlette.formparsers import MultiPartParser

# Streamlit's server would pass any upload over 1 MB through a temporary file. Zero keeps it in
# memory, and `server.maxUploadSize` still bounds it.
MultiPartParser.spool_max_size = 0
