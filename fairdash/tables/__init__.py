"""Files as tables of text, in and out. Nothing here knows what a rating is."""
