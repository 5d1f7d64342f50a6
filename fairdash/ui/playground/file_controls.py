"""The menus that say which of an uploaded file's columns to use, and in which order."""

from dataclasses import asdict

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ranking.columns import Chosen, guess_columns
from fairdash.ranking.order import Order, UnclearOrder, possible_orders, settle_order
from fairdash.tables.table import Table
from fairdash.ui.playground.readouts import cached
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show

_NONE = "none"
_ROLES = ("name", "score", "group", "rank")
_SORTS = ("given", "score")


def choose_order(table: Table) -> Order | None:
    """Draw the menus, and return the order. It is None until it is clear which is meant."""
    options = {_NONE: "(none)"} | {str(number): name for number, name in enumerate(table.names, 1)}
    chosen = {}
    for role in _ROLES:
        if position := _in_address(f"{role}_in", list(options)):
            chosen[role] = None if position == _NONE else int(position) - 1
    sort = _in_address("sort", list(_SORTS))
    message = st.container()
    row = st.container(horizontal=True)
    order = None
    try:
        order = cached(
            "order",
            (table, *chosen.items(), sort),
            len(table),
            lambda: settle_order(table, chosen, sort),
        )
    except UnclearOrder as error:
        with message:
            st.subheader(for_markdown(f"{table.name}: which order is the ranking?"), anchor=False)
            st.markdown(for_markdown(f"{error} Choose the order to audit."))
    except InputError as error:
        with message:
            show.problem(error)
    _order_menu(row, table, chosen, order)
    labels = {"group": "Group", "name": "Name"}
    if order:
        labels["score"] = "Score, high is best"
    columns = asdict(guess_columns(table, chosen))
    with row:
        for role, label in labels.items():
            default = _column_option(columns[role])
            controls.select(label, f"{role}_in", options, default, width=170, resets=["bound"])
    return order


def forget_choices() -> None:
    """Clear the settings that belong to one file, when it is replaced or removed."""
    for key in ("top", "bound", "sort", *(f"{role}_in" for role in _ROLES)):
        address.change(key)


def _in_address(key: str, options: list[str]) -> str | None:
    return controls.setting(key, ["", *options]) or None


def _column_option(position: int | None) -> str:
    return _NONE if position is None else str(position + 1)


def _order_menu(row: DeltaGenerator, table: Table, chosen: Chosen, order: Order | None) -> None:
    orders = cached(
        "orders", (table, *chosen.items()), len(table), lambda: possible_orders(table, chosen)
    )
    by_label = {_label(table, option): option for option in orders}
    current = _label(table, order) if order else None
    widget = controls.widget_key("file order", current)

    def on_change() -> None:
        if picked := by_label.get(st.session_state[widget]):
            address.change("sort", ["score" if picked.by_score else "given"])
            address.change("score_in", [_column_option(picked.columns.score)])
            address.change("rank_in", [_column_option(picked.columns.rank)])
            address.change("bound")

    row.selectbox(
        "Order",
        list(by_label),
        list(by_label).index(current) if current else None,
        key=widget,
        on_change=on_change,
        placeholder="Choose the order",
        width=320,
    )


def _label(table: Table, order: Order) -> str:
    """Name an order by its column's whole heading, as long headings may differ only at the end."""
    if order.by_score and order.columns.score is not None:
        return f"{table.names[order.columns.score]}, highest first"
    if order.columns.rank is not None:
        return f"{table.names[order.columns.rank]}, lowest first"
    return "As the rows are, top first"
