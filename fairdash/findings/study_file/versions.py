"""Converts the descriptor of an older study file to the current version, as it is read.

No other code looks at a study file's version. The import settings inside it have a version of
their own, which `ImportSettings.from_json` converts.
"""

from typing import Any

from fairdash.errors import InputError
from fairdash.findings.study_file.descriptor import VERSION


def in_current_version(section: dict[str, Any]) -> dict[str, Any]:
    """Convert the descriptor's "fairdash" section, or refuse it if it is from a newer fairdash.

    The section has not been validated yet, so it may hold anything.
    """
    version = section.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise InputError(
            f"This study is from a newer fairdash: it is of version {version}, and this one reads "
            f"up to {VERSION}. Upgrade fairdash."
        )
    if version == 1:
        section = _from_version_1(section)
    return section


def _from_version_1(section: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no stated design, no released columns and no former names."""
    return {"design": None, "released": [], "former_names": {}, **section, "version": 2}
