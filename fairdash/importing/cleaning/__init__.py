"""Reshapes a table, and finds the rows and values that should not be analysed."""
