"""`Ratings`, the tidy table that every analysis starts from, and its `Design`."""
