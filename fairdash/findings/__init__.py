"""A study: ratings with their words and their findings, the saved file, and the readers' copy."""
