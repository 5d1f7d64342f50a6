"""The Streamlit code: a session, shared widgets, and a folder for each page."""
