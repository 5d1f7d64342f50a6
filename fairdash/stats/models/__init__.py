"""What any mixed model is made of: its cells, its random terms, its estimates and its contrasts.

Nothing here depends on one kind of model, so nothing here imports `stats/ordinal/` or
`stats/linear/`.
"""
