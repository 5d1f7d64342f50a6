"""Builds `Ratings` from a table, once every column has a role."""
