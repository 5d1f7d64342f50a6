"""The Streamlit pieces: a shell, and a folder for each page."""
