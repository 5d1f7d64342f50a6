"""What the two bundled papers add to the first page and to the talk. See `ui/extras.py`."""
