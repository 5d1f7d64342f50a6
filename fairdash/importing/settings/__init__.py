"""What an author has said about how to read her files, and the file that stores it."""
