"""The keys that name studies in an address, as in `?data=example`.

A bundled study has its own key. A study of one's own is `kept-ID`, and a shared one is
`shared-SECRET`. An alias, such as `upload` or `notes`, stands for a different study in each tab.
"""

import os

from fairdash.findings.bundled import BundledStudy, bundled_studies, default_study
from fairdash.launcher import FILE_VARIABLE

FILE = "file"  # The study that the host or the command named.

# These are aliases.
UPLOAD = "upload"
ROOM = "room"
NOTES = "notes"

# These are prefixes.
OWN_PREFIX = "kept-"  # The id of the study's secret key follows.
ROOM_PREFIX = "room-"  # The id of the room's secret key follows. The whole is an alias.
SHARED_PREFIX = "shared-"  # The secret of the readers' link follows.


def has_hosted_study() -> bool:
    return FILE_VARIABLE in os.environ


def is_public(key: str) -> bool:
    """Whether every visitor can open this study, without a secret key or a shared link."""
    return key in bundled_studies() or (key == FILE and has_hosted_study())


def default_key() -> str:
    """The key of the study that a new tab opens on."""
    return FILE if has_hosted_study() else default_study().key


def notes_key(bundled: BundledStudy) -> str:
    """The alias of a visitor's notes on a read-only study."""
    return NOTES if bundled.is_default else f"{NOTES}-{bundled.key}"


def notes_title(bundled: BundledStudy) -> str:
    return bundled.notes_title or f"Notes on “{bundled.name}”"


def notes_titles() -> dict[str, str]:
    """The title that the notes on each bundled study start with, by their alias."""
    return {notes_key(bundled): notes_title(bundled) for bundled in bundled_studies().values()}
