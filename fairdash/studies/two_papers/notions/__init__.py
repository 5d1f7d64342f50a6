"""Srivastava et al. 2019, in which a quiz found each person's notion of fairness."""

# Importing this lets rooms that stored only the 2024 study's conditions open.
from fairdash.studies.two_papers.workshop import questionnaire  # noqa: F401
