"""Charts of the two papers, and of their metrics at work."""
