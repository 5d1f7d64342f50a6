"""Controls that Streamlit lacks. Each is a script and maybe a style sheet, with no build step."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_HERE = Path(__file__).parent


def mount(
    name: str, *, needs: Sequence[Path | str] = (), isolated: bool = True, **arguments: Any
) -> Mapping[str, Any]:
    script = "".join(_source(_HERE / file) for file in ["dom.js", *needs, f"{name}.js"])
    # Registered on each run, because a registry lasts only as long as its Streamlit runtime.
    component = st.components.v2.component(
        name, js=script, css=_source(_HERE / f"{name}.css") or None, isolate_styles=isolated
    )
    state: Mapping[str, Any] = component(**arguments)
    return state


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.exists() else ""
