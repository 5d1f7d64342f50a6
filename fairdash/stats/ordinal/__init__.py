"""The ordinal mixed model. `fit.py` is the way in."""
