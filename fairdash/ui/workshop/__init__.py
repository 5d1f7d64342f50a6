"""The Workshop and Join pages."""
