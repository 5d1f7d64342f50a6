"""Files as tables of text, in and out. Nothing here tells a rating from another answer."""
