"""The readers' copy of a study, which holds only what its author has released."""
