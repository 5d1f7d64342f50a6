"""The importer, which turns files into `Ratings`. Start at `reading.py`."""
