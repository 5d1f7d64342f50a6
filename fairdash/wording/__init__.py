"""Results as plain sentences, for the pages and the command alike. The text is not escaped."""
