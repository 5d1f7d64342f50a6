"""The Ratings table, its scale, and how a file becomes one."""
