"""Where the pages and the data are, in a checkout and in an installed copy."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = _PACKAGE / "_dashboard"

DASHBOARD = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent
DATA = DASHBOARD / "data"
