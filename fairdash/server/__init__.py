"""The server's one cache, its one job runner, and each workaround for Streamlit.

A workaround relies on something that Streamlit does not promise to keep, and is here only because
it protects a visitor's data. There are four: `uploads.py`, `host_settings.py`, `reconnection.js`
and `text_fields.js`. Each gives its reason, and names the tests that fail if an upgrade breaks it.
"""
