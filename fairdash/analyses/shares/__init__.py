"""Shares, means and medians by cell: the views of the Preferences page."""
