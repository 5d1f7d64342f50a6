"""The Join page. It is served beside the Streamlit pages: see docs/architecture.md."""
