"""Controls whose value lives in the address, under a stable key that no label can change.

Each draws a Streamlit widget and returns its value. `resets` names other settings that go back to
their defaults when the control changes. `setting`, `settings`, `is_on` and `number_setting` read a
value without drawing anything.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analyses.form import NONE, Options, default_option
from fairdash.escaping import for_label, for_markdown
from fairdash.tables.text import as_number
from fairdash.ui.session import address

_SERIAL = count()


def setting(key: str, options: Options, default: str | None = None) -> str:
    """The chosen option, or the default where the address names none that exists."""
    chosen = address.get(key)
    if chosen and chosen[-1] in options:
        return chosen[-1]
    address.discard(key)
    return default_option(options, default)


def settings(
    key: str, options: Sequence[str], default: Sequence[str] = (), most: int | None = None
) -> list[str]:
    """The chosen options, without any that do not exist."""
    asked = address.get(key)
    if asked == [NONE]:
        return []
    values = [value for value in dict.fromkeys(asked) if value in options][:most]
    if values != asked:
        address.discard(key)
        address.put(key, values)
    return values or list(default)


def select(
    label: str,
    key: str,
    options: Options,
    default: str | None = None,
    *,
    width: int | None = 170,
    show_label: bool = True,
    help: str | None = None,
    resets: Sequence[str] = (),
) -> str:
    """A drop-down list from which one option is chosen."""
    value = setting(key, options, default)
    _renew_if_relabelled(key, value, options)
    widget, on_change = _bind(key, value, resets)
    st.selectbox(
        for_label(label),
        list(options),
        list(options).index(value),
        format_func=lambda option: _label(options, option),
        key=widget,
        on_change=on_change,
        width=width or "stretch",
        label_visibility="visible" if show_label else "collapsed",
        help=help,
    )
    return value


def segments(
    label: str,
    key: str,
    options: Options,
    default: str | None = None,
    *,
    show_label: bool = True,
    help: str | None = None,
    resets: Sequence[str] = (),
) -> str:
    """A row of buttons from which one option is chosen."""
    value = setting(key, options, default)
    _renew_if_relabelled(key, value, options)
    widget, on_change = _bind(key, value, resets)
    st.segmented_control(
        label,
        list(options),
        format_func=lambda option: for_markdown(_label(options, option)),
        default=value,
        required=True,
        key=widget,
        on_change=on_change,
        label_visibility="visible" if show_label else "collapsed",
        help=help,
        wrap=True,
    )
    return value


def select_many(
    label: str,
    key: str,
    options: Options,
    default: Sequence[str] = (),
    *,
    most: int | None = None,
    width: int | None = None,
    placeholder: str = "All",
    help: str | None = None,
) -> list[str]:
    """A drop-down list from which several options are chosen."""
    values = settings(key, list(options), default, most)
    widget, on_change = _bind(key, values, (), when_empty=[NONE] if default else [])
    st.multiselect(
        for_label(label),
        list(options),
        values,
        format_func=lambda option: _label(options, option),
        key=widget,
        on_change=on_change,
        max_selections=most,
        placeholder=placeholder,
        width=width or "stretch",
        help=help,
    )
    return values


def pills(label: str, key: str, options: Sequence[str]) -> list[str]:
    """Like `select_many`, for a few short options. Each takes one press, and draws quickly."""
    values = settings(key, options)
    widget, on_change = _bind(key, values, ())
    st.pills(
        for_label(label),
        options,
        selection_mode="multi",
        default=values,
        format_func=for_markdown,
        key=widget,
        on_change=on_change,
    )
    return values


def ticks(label: str, key: str, options: Mapping[str, str], default: Sequence[str]) -> list[str]:
    """Like `select_many`, with a checkbox for each option."""
    values = settings(key, list(options), default)

    def flip(option: str) -> None:
        ticked = set(values) ^ {option}
        address.change(key, [other for other in options if other in ticked] or [NONE])

    st.caption(for_markdown(label))
    for option, words in options.items():
        widget = widget_key(f"{key}:{option}", option in values)
        st.checkbox(for_label(words), option in values, widget, on_change=flip, args=[option])
    return values


def fold(label: str, key: str, first: str) -> DeltaGenerator | None:
    """A section that is open while `key` is set. It returns None while it is closed.

    Opening it sets `key` to `first`.
    """
    is_open = bool(address.get(key))
    widget = widget_key(f"{key}:open", is_open)

    def on_change() -> None:
        address.change(key, [first] if st.session_state[widget] else [])

    section = st.expander(label, is_open, key=widget, on_change=on_change)
    return section if is_open else None


def is_on(key: str) -> bool:
    return setting(key, ["false", "true"]) == "true"


def toggle(label: str, key: str, *, help: str | None = None) -> bool:
    value = is_on(key)
    widget, on_change = _bind(key, value, ())
    st.toggle(label, value, key=widget, on_change=on_change, help=help)
    return value


def slider(label: str, key: str, highest: float, default: float, decimals: int = 2) -> float:
    """A slider from 0 to `highest`."""
    value = number_setting(key, float(default), 0, max(highest, 1))
    widget, on_change = _bind(key, value, ())
    step = 10.0**-decimals
    form = f"%.{decimals}f"
    st.slider(label, 0.0, max(highest, value), value, step, form, widget, on_change=on_change)
    return value


def number_setting(key: str, default: float, lowest: float, highest: float) -> float:
    """The number in the address, or the default if that is missing or out of range."""
    asked = as_number("".join(address.get(key)))
    if asked is None or not lowest <= asked <= highest:
        address.discard(key)
        asked = default
    return type(default)(asked)


def number(
    label: str,
    key: str,
    default: float,
    lowest: float,
    highest: float,
    *,
    width: int | None = None,
    help: str | None = None,
    step: float = 0.05,
) -> float:
    """A box for a number. It takes only whole numbers if the default is an int."""
    number_type = type(default)
    value = number_setting(key, default, lowest, highest)
    widget, on_change = _bind(key, value, ())
    st.number_input(
        label,
        number_type(lowest),
        number_type(highest),
        value,
        step=1 if number_type is int else step,
        format="%d" if number_type is int else "%g",
        key=widget,
        on_change=on_change,
        width=width or "stretch",
        help=help,
    )
    return value


def text(label: str, key: str, longest: int) -> str:
    value = "".join(address.get(key))[:longest]
    widget, on_change = _bind(key, value, ())
    st.text_input(label, value, key=widget, max_chars=longest, on_change=on_change)
    return value


def widget_key(key: str, value: object) -> str:
    """The Streamlit key for a widget that takes `value` as its default.

    A widget in a closed menu misses a value that is pushed to it, and later reports its old value
    as the visitor's choice. So a widget whose value was changed for it gets a new key, which
    replaces it.
    """
    name = f"{address.current().page}:{key}"
    widgets: dict[str, str] = st.session_state.setdefault("widgets", {})
    if st.session_state.get(widgets.setdefault(name, name), value) != value:
        widgets[name] = f"{name}:{next(_SERIAL)}"
    return widgets[name]


def _renew_if_relabelled(key: str, value: str, options: Options) -> None:
    """Replace a widget whose chosen option has a new label.

    The browser remembers a choice by its label, which may have become another option's.
    """
    name = f"{address.current().page}:{key}"
    labels: dict[str, Options] = st.session_state.setdefault("labels", {})
    before = labels.get(name, ())
    if value in before and _label(before, value) != _label(options, value):
        st.session_state["widgets"][name] = f"{name}:{next(_SERIAL)}"
    labels[name] = options


def _label(options: Options, option: str) -> str:
    return options.get(option, option) if isinstance(options, Mapping) else str(option)


def _bind(
    key: str, value: object, resets: Sequence[str], when_empty: Sequence[str] = ()
) -> tuple[str, Callable[[], None]]:
    """A widget's key, and a callback that writes its new value to the address."""
    widget = widget_key(key, value)

    def on_change() -> None:
        new = st.session_state[widget]
        if isinstance(new, list):
            address.change(key, new or when_empty)
        elif isinstance(new, bool):
            address.change(key, ["true" if new else "false"])
        else:
            address.change(key, [str(new)])
        for dependent in resets:
            address.change(dependent)

    return widget, on_change


def last_step(label: str, key: str | None = None) -> bool:
    """The button that ends a long form. `shell.js` scrolls what follows it to the top."""
    return st.container(key="last-step").button(label, key, type="primary")
