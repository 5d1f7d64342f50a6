"""Reads the bytes of a file as a `Table` of text. Nothing here knows about ratings."""
