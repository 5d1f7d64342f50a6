"""The linear mixed model, for continuous answers. `fit.py` is the place to start."""
