"""Srivastava et al. 2019, in which a quiz found each person's notion of fairness."""
