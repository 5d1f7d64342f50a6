"""Questions put to ratings, a module or folder for each kind. None knows the papers."""
