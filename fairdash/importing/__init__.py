"""The importer, which turns a survey export into `Ratings`. `reading` explains its steps."""
