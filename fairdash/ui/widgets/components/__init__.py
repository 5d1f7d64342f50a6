"""Controls that Streamlit lacks, written as `st.components.v2` components.

A component called NAME is the script NAME.js in this folder, and the style sheet NAME.css if there
is one. There is no build step: the scripts that it depends on are simply put in front of its own.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from fairdash.charts.chart import SCRIPTS
from fairdash.locations import PACKAGE

_HERE = Path(__file__).parent
# Every component gets dom.js. These get further scripts.
_DEPENDENCIES = {
    "chart": SCRIPTS,
    "people": [_HERE / "board.js"],
    "shell": [PACKAGE / "server" / "reconnection.js", _HERE / "clipboard.js"],
    "typing": [PACKAGE / "server" / "text_fields.js"],
}


def mount(name: str, *, isolated: bool = True, **arguments: Any) -> Mapping[str, Any]:
    """Put a component on the page, and return its state.

    An `isolated` component is drawn in a shadow root, which the page's styles do not reach. The
    other arguments, such as `key`, `data` and callbacks, are passed on to Streamlit.
    """
    script, styles = _script_and_styles(name)
    # It is registered on each run, because a registry lasts only as long as its Streamlit runtime.
    component = st.components.v2.component(name, js=script, css=styles, isolate_styles=isolated)
    state: Mapping[str, Any] = component(**arguments)
    return state


@cache
def _script_and_styles(name: str) -> tuple[str, str | None]:
    files = [_HERE / "dom.js", *_DEPENDENCIES.get(name, []), _HERE / f"{name}.js"]
    script = "\n".join(file.read_text(encoding="utf-8") for file in files)
    style_sheet = _HERE / f"{name}.css"
    styles = style_sheet.read_text(encoding="utf-8") if style_sheet.exists() else None
    return script, styles
