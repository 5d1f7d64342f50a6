"""The Study page: a study's own words, and keeping and sharing it."""
