"""The views of the Notions page."""
