"""A team's own models: who each one helps and harms, by each notion of fairness.

`reading` goes through the rows once, and keeps only counts by group. All else works from those.
"""
