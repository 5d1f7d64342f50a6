"""A table of text, the spelling of its cells, and its export as CSV."""
