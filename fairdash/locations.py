"""Where the pages and the data are, in a checkout and in an installed copy."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_INSTALLED = PACKAGE / "_dashboard"

DASHBOARD = _INSTALLED if _INSTALLED.is_dir() else PACKAGE.parent
DATA = DASHBOARD / "data"
