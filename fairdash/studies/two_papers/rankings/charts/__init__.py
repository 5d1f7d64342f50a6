"""Charts of the 2024 study, and of its metrics at work."""
