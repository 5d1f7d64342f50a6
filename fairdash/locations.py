"""Where the pages and the data are, in a checkout and in an installed copy."""

from importlib.resources import files
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_INSTALLED = PACKAGE / "_dashboard"  # A wheel has `app.py`, `pages/` and `data/` in this folder.

DASHBOARD = _INSTALLED if _INSTALLED.is_dir() else PACKAGE.parent
DATA = DASHBOARD / "data"
EXAMPLE_STUDY = DATA / "example" / "hiring.fairdash"
EXAMPLE_EXPORT = DATA / "example" / "export.csv"


def plotly_script() -> Path:
    """The plotly.js that plotly.py ships, which the pages and the report both draw with."""
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
