"""Analyses that need the 2024 study's design, and what it adds to the general ones."""
