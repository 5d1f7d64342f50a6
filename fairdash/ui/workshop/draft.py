"""The controls of the new-room form, which keep what the presenter has entered.

Each control has a name, under which the draft holds its value once that is not the default. The
tab's session storage holds a copy, so the whole form comes back after a reload or a restart. That
copy is checked like any other input.
"""

import hashlib
import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd
import streamlit as st

_Value = TypeVar("_Value")
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class _Draft:
    session: str = field(default_factory=lambda: secrets.token_hex(8))
    restored: bool = False  # Whether the browser has handed over an earlier session's values.
    values: dict[str, Any] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # Text boxes' names, by widget key.
    table: pd.DataFrame | None = None  # What the table on the page started from.


def text(
    widget: Callable[..., Any], label: str, name: str, default: str, longest: int, **options: Any
) -> str:
    """A text box. `widget` is `st.text_input` or `st.text_area`."""
    saved = _draft().values.get(name)
    key = _key(name, default)
    value = saved[:longest] if isinstance(saved, str) else default
    _draft().texts[key] = name
    return _record(name, default, widget(label, value, max_chars=longest, key=key, **options))


def switch(widget: Callable[..., bool], label: str, name: str, default: bool = False) -> bool:
    """An on-or-off control. `widget` is `st.toggle` or `st.checkbox`."""
    value = bool(_draft().values.get(name, default))
    return _record(name, default, widget(label, value, key=_key(name, default)))


def number(label: str, name: str, low: int, high: int, default: int, **options: Any) -> int:
    saved = _draft().values.get(name)
    key = _key(name, low, high, default)
    value = saved if type(saved) is int and low <= saved <= high else default
    return _record(name, default, st.number_input(label, low, high, value, key=key, **options))


def amount(label: str, name: str, default: float, **options: Any) -> float:
    """A number that may have decimals."""
    saved = _draft().values.get(name)
    value = float(saved) if isinstance(saved, int | float) and math.isfinite(saved) else default
    entered = st.number_input(
        label, value=value, step=1.0, format="%g", key=_key(name, default), **options
    )
    return _record(name, default, entered)


def choice(
    widget: Callable[..., Any],
    label: str,
    name: str,
    offered: Sequence[_Value],
    default: _Value | None = None,
    **options: Any,
) -> _Value:
    """A choice of one option. With no `default`, it starts on the first that is offered."""
    default = offered[0] if default is None else default
    saved = _draft().values.get(name)
    key = _key(name, offered, default)
    index = offered.index(saved if saved in offered else default)
    return _record(name, default, widget(label, offered, index, key=key, **options))


def choices(
    label: str, name: str, offered: Sequence[str], default: list[str], **options: Any
) -> list[str]:
    """A choice of any number of options."""
    saved = _draft().values.get(name)
    key = _key(name, offered, default)
    value = [item for item in saved if item in offered] if isinstance(saved, list) else default
    return _record(name, default, st.multiselect(label, offered, value, key=key, **options))


def table(name: str, default: pd.DataFrame, row_names: str, **options: Any) -> pd.DataFrame:
    """An editable table. The draft holds each edited row under its name in `row_names`."""
    draft = _draft()
    rows = default.to_numpy().tolist()
    names = list(default[row_names])
    key = _key(name, rows)
    if key not in st.session_state:  # An editor forgets its edits whenever it leaves the page.
        saved = draft.values.get(name)
        saved = saved if isinstance(saved, dict) else {}
        start = [
            _row_like(row, saved.get(row_name)) for row_name, row in zip(names, rows, strict=True)
        ]
        draft.table = pd.DataFrame(start, columns=default.columns)
    edited: pd.DataFrame = st.data_editor(draft.table, key=key, disabled=[row_names], **options)
    edited = edited.fillna("")
    pairs = zip(names, rows, edited.to_numpy().tolist(), strict=True)
    _record(name, {}, {row_name: now for row_name, before, now in pairs if now != before})
    return edited


def keep_in_browser() -> None:
    """Copy the draft to the tab's storage. Call this after the form's last control."""
    draft = _draft()
    component = st.components.v2.component("room_draft", js=_SCRIPT)
    data = {part: getattr(draft, part) for part in ("session", "restored", "values", "texts")}
    component(key="room draft in browser", data=data, on_stored_change=_restore)


def _restore() -> None:
    """Take over the values that the browser stored for an earlier session."""
    draft = _draft()
    stored = st.session_state["room draft in browser"].get("stored")
    # After a restart, the browser first repeats what it told the session before.
    if draft.restored or not isinstance(stored, dict) or stored.get("session") != draft.session:
        return
    if isinstance(stored.get("values"), dict):
        draft.values = stored["values"] | draft.values
    draft.restored = True


def _row_like(default: list[Any], saved: object) -> list[Any]:
    """The saved row if it has the same types as the default row, and otherwise the default."""
    if isinstance(saved, list) and list(map(type, saved)) == list(map(type, default)):
        return saved
    return default


def _record(name: str, default: _Value, value: Any) -> _Value:
    """Put a control's value in the draft, unless it is the default, and return it."""
    if value == default:
        _draft().values.pop(name, None)
    else:
        _draft().values[name] = value
    return cast(_Value, value)


def _key(*parts: object) -> str:
    """A key that changes with its parts. A widget takes a new starting value only then."""
    digest = hashlib.sha256(repr((_draft().restored, parts)).encode()).hexdigest()
    return f"room-{digest[:16]}"


def _draft() -> _Draft:
    draft: _Draft = st.session_state.setdefault("room draft", _Draft())
    return draft
