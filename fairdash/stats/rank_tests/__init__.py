"""Wilcoxon tests, and the overall tests that go with them."""
