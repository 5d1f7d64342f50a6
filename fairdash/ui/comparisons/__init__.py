"""The Comparisons page."""
