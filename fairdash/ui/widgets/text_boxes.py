"""Boxes whose text is saved as it is typed. `components/typing.js` sends it at each pause."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.ui.session import address, open_study
from fairdash.ui.widgets import failures
from fairdash.ui.widgets.components import mount

# A receipt tells `typing.js` that a text has been saved. The latest few are sent with each run.
_MOST_RECEIPTS = 5


@dataclass
class _Box:
    key: str
    text: str | None  # What the study had when the box was last drawn. None just after typing.
    typed: str | None = None  # What was last offered to the study.
    is_refused: bool = False  # The study did not accept what was last typed.


def bound(
    name: str, text: str, save: Callable[[str, str], None], is_live: bool = True
) -> dict[str, Any]:
    """The keyword arguments for a text box that shows `text` and saves what is typed.

    `save` is given the new text and the box's key. A box that is not live is saved only when it is
    left, which suits a change that is costly or must not be partial.

    The study may tidy what was typed, such as a space at its end. The box stays as it is then, so
    that the author can type on. It is replaced when the text changes in any other way.
    """
    name = hashlib.sha256(f"{open_study.original_key()} {name}".encode()).hexdigest()[:16]
    boxes: dict[str, _Box] = st.session_state.setdefault("text boxes", {})
    if name not in boxes or boxes[name].text not in (None, text):
        boxes[name] = _Box(f"box-{name}-{secrets.token_hex(4)}", text)
    box = boxes[name]
    box.text = text

    def save_typed(typed: str) -> None:
        try:
            save(typed, box.key)
        except InputError:
            box.typed = typed
            box.is_refused = True
            raise
        box.text = None
        box.typed = typed
        box.is_refused = False
        receipt = {"name": name, "text": typed, "id": secrets.token_hex(4)}
        st.session_state["receipts"] = [*_receipts(), receipt][-_MOST_RECEIPTS:]

    def on_change() -> None:
        failures.attempt(save_typed, st.session_state[box.key])

    # Streamlit does not call back a second time if the run that brought the text was cut short.
    if st.session_state.get(box.key, text) not in (text, box.typed):
        on_change()
        st.rerun()
    saved_text = text if box.is_refused else st.session_state.get(box.key, text)
    for_the_browser = {"key": box.key, "text": saved_text, "isLive": is_live}
    address.current().for_this_run.setdefault("text boxes", {})[name] = for_the_browser
    return {"value": text, "key": box.key, "on_change": on_change}


def replace_all() -> None:
    """Give every box the study's text again, after a change that overrules typing, such as Undo."""
    st.session_state.pop("text boxes", None)


def watch(warn_on_leaving: bool) -> None:
    """Tell `typing.js` about this run's boxes. Call it at the end of a page."""
    boxes = address.current().for_this_run.get("text boxes", {})
    data = {"boxes": boxes, "receipts": _receipts(), "warn": warn_on_leaving}
    mount("typing", key="typing", data=data, on_again_change=lambda: None)


def _receipts() -> list[dict[str, str]]:
    receipts: list[dict[str, str]] = st.session_state.get("receipts", [])
    return receipts
