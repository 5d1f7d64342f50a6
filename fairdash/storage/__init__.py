"""The database that holds rooms and kept studies."""
