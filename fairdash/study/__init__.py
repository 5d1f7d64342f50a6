"""A study: ratings with their words and their findings, and the file that holds them."""
