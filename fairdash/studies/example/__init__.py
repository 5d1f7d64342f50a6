"""An example study on made-up ratings, which `generator.py` writes."""

from fairdash.findings.bundled import BundledStudy
from fairdash.findings.study_file.reading import read_study
from fairdash.locations import EXAMPLE_STUDY

STUDY = BundledStudy(
    key="example",
    name="An example study (simulated)",
    load=lambda: read_study(EXAMPLE_STUDY),
    is_editable=True,
)
