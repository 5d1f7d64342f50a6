"""The shell's explorer, and a head start for the Wilcoxon tests."""

from functools import cache
from importlib import import_module
from threading import Timer

from streamlit.delta_generator import DeltaGenerator

from fairdash.ui.shell.explorer import explore


def body(heading: DeltaGenerator) -> None:
    explore("Comparisons", heading)
    _load_pingouin()


@cache
def _load_pingouin() -> None:
    """It takes seconds to import, so that starts while the reader looks at another view."""
    Timer(0.5, import_module, ["pingouin"]).start()
