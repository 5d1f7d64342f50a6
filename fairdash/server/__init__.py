"""The server's one cache, its one job runner, and each workaround for Streamlit."""
