"""The published studies: their figures, their designs and the bundled sample."""

from fairdash.studies.sample import ranking_sample

__all__ = ["ranking_sample"]
