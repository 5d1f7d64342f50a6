"""The published studies: their figures, their designs and the bundled sample."""

from fairdash.studies.acceptance import expected_share
from fairdash.studies.sample import ranking_sample

__all__ = ["expected_share", "ranking_sample"]
