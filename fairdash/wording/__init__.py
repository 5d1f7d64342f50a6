"""Numbers, labels and terms as plain text, for pages and commands. Callers must escape it."""
