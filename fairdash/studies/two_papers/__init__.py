"""Alkhathlan et al. 2024 (`rankings/`) and Srivastava et al. 2019 (`notions/`), as one study."""

from fairdash.findings.bundled import BundledStudy
from fairdash.studies.two_papers.rankings.analyses.check import Check
from fairdash.studies.two_papers.rankings.analyses.grades import Grades
from fairdash.studies.two_papers.rankings.analyses.heatmap import PaperHeatmap
from fairdash.studies.two_papers.rankings.analyses.model import PaperModel
from fairdash.studies.two_papers.study import papers, papers_sample

# Importing this registers what is needed to open rooms that stored only the paper's conditions.
from fairdash.studies.two_papers.workshop import questionnaire  # noqa: F401

STUDY = BundledStudy(
    key="sample",
    name="The two published papers",
    load=papers,
    is_default=True,
    analyses=[PaperHeatmap, PaperModel, Grades, Check],
    reserved_ratings=papers_sample,
    notes_title="Notes on the simulated sample",
)
