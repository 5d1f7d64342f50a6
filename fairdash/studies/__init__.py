"""The studies that come with fairdash, a folder each.

A folder's `__init__.py` defines `STUDY`, a `fairdash.findings.bundled.BundledStudy`. Nothing else
has to name the folder: the loop below finds it. docs/architecture.md has an example to copy.
"""

import pkgutil
from importlib import import_module

from fairdash.findings.bundled import register
from fairdash.studies.two_papers.rankings.acceptance import expected_share
from fairdash.studies.two_papers.rankings.sample import ranking_sample

__all__ = ["expected_share", "ranking_sample"]

for _folder in pkgutil.iter_modules(__path__):
    if _folder.ispkg:
        register(import_module(f"{__name__}.{_folder.name}").STUDY)
