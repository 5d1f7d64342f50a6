"""Controls that Streamlit lacks. Each is a script and a style sheet, with no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


def mount(name: str, **arguments: Any) -> None:
    # Registered on each run, because a registry lasts only as long as its Streamlit runtime.
    component = st.components.v2.component(
        name, js=_source("dom.js") + _source(f"{name}.js"), css=_source(f"{name}.css")
    )
    component(**arguments)


@cache
def _source(file: str) -> str:
    return Path(__file__).with_name(file).read_text(encoding="utf-8")
