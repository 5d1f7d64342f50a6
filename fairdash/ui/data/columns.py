"""The table of columns, each with its role and the reason."""

from collections import Counter
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.importing.proposal import plan_import
from fairdash.importing.roles import privacy
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.role import ROLES, Role
from fairdash.importing.settings.edits import with_role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import as_text, shortened
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft
from fairdash.wording.numbers import counted

_ROWS_SHOWN = 6
_ROW_PIXELS = 65  # Streamlit wraps text only in rows of this height or more.
_ROW_ORDER = "columns shown"
_HIDDEN: tuple[Role, ...] = ("personal", "participant")
_ORDER: list[Role] = [
    "rating",
    *(role for role in ROLES if role not in ("rating", "bookkeeping")),
    "bookkeeping",
]


@dataclass(frozen=True)
class _RowOrder:
    """The order of the table's rows, which stays fixed while the author edits in the table."""

    made_for: tuple[tuple[str, ...], list[str], ImportSettings]  # The files, columns and edits.
    positions: list[int]
    version: int  # A new version gives the editor a new key, which clears its pending edits.


def _row_order(draft: Draft) -> _RowOrder:
    """Sort the doubtful columns first, and then by role, if anything but the table changed them."""
    order: _RowOrder | None = st.session_state.get(_ROW_ORDER)
    made_for = (draft.files, draft.table.names, draft.edits)
    if order is None or order.made_for != made_for:
        keys = [
            (decision.is_sure, _ORDER.index(decision.role)) for decision in draft.roles.decisions
        ]
        positions = sorted(range(len(keys)), key=keys.__getitem__)
        order = _RowOrder(made_for, positions, order.version + 1 if order else 1)
        st.session_state[_ROW_ORDER] = order
    return order


def columns_view(draft: Draft) -> None:
    """Show every column in a table whose roles and measures can be edited."""
    order = _row_order(draft)
    shown = _table(draft).iloc[order.positions]
    key = f"columns {order.version}"
    text = st.column_config.TextColumn
    st.data_editor(
        shown,
        key=key,
        on_change=lambda: _edited(draft, shown, st.session_state[key]["edited_rows"]),
        hide_index=True,
        # A phone shows only the first three.
        column_order=["Sure", "Column", "Role", *shown.columns.drop(["Sure", "Column", "Role"])],
        disabled=[name for name in shown.columns if name not in ("Role", "Measure")],
        column_config={
            "Sure": text(width=54),
            "Column": text(width=130 if shown["Column"].str.len().max() < 36 else 175),
            "Question": text(width=210),
            "Typical answers": text(width=150),
            "Role": st.column_config.SelectboxColumn(options=ROLES, required=True, width=125),
            "Measure": text(
                width=95, help="What a rating is of. Type another name to give it its own scale."
            ),
            "Why": text(width=225),
        },
        row_height=_ROW_PIXELS,
        height=_ROW_PIXELS * min(len(shown), _ROWS_SHOWN) + 38,
        alt="The file's columns",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        _several_at_once(draft)
        roles = Counter(shown["Role"])
        tally = ", ".join(f"{role} {roles[role]:,}" for role in _ORDER if roles[role])
        st.caption(
            f"Double-click a role to change it. Of {counted(len(shown), 'column')}: {tally}."
        )


def choose_columns(draft: Draft, among: list[int], key: str) -> list[int]:
    """Show a menu of these columns, and give the positions of those that are picked."""

    def label(position: int) -> str:
        column = draft.roles.columns[position]
        return (
            f"{column.name} · {shortened(column.question, 70)}" if column.question else column.name
        )

    return st.multiselect(
        "Columns",
        among,
        format_func=label,
        key=key,
        wrap=True,
        placeholder="Type to find, then select all",
    )


def _table(draft: Draft) -> pd.DataFrame:
    roles = draft.roles
    measure = {
        position: name for name, positions in roles.measures.items() for position in positions
    }
    table = pd.DataFrame(
        {
            "Sure": ["yes" if decision.is_sure else "⚠ no" for decision in roles.decisions],
            "Column": [shortened(column.name, 90) for column in roles.columns],
            "Question": [shortened(column.question, 75) for column in roles.columns],
            "Typical answers": [
                "(not shown)" if decision.role in _HIDDEN else _typical(column)
                for column, decision in zip(roles.columns, roles.decisions, strict=True)
            ],
            "Role": [decision.role for decision in roles.decisions],
            "Measure": [measure.get(column.position, "") for column in roles.columns],
            "Why": [decision.reason for decision in roles.decisions],
        }
    )
    return table if table["Question"].any() else table.drop(columns="Question")


def _typical(column: ColumnProfile) -> str:
    """List a column's commonest answers, without any that could identify someone."""
    if privacy.is_platform_id(column):
        return "(not shown)"
    answers = (privacy.CONTACT.sub("[removed]", answer) for answer in list(column.counts)[:5])
    return shorten("; ".join(shortened(answer, 40) for answer in answers), 52, placeholder=" …")


def _edited(draft: Draft, shown: pd.DataFrame, rows: dict[int, dict[str, Any]]) -> None:
    """Turn the edited cells of the table into changes of the settings."""
    edits, roles = draft.edits, draft.roles
    for row, cells in rows.items():
        position = int(shown.index[row])
        before = shown.iloc[row]
        measure = as_text(cells.get("Measure") or "")
        role: Role = cells.get("Role", "rating" if measure else before["Role"])
        if role != before["Role"] or (role == "rating" and measure not in ("", before["Measure"])):
            edits = with_role(draft.table, roles, edits, [position], role, measure)
            roles = plan_import(draft.table, edits).roles
    upload.edit(edits)
    made_for = (draft.files, draft.table.names, edits)
    st.session_state[_ROW_ORDER] = replace(st.session_state[_ROW_ORDER], made_for=made_for)


def _several_at_once(draft: Draft) -> None:
    key = f"several {hash((draft.files, draft.edits.to_json()))}"
    with st.popover("Change several columns"), st.container(width=520):
        positions = choose_columns(draft, list(range(len(draft.roles.columns))), key)
        role = st.selectbox("Role", [role for role in ROLES if role != "participant"])
        measure = ""
        if role == "rating":
            names = list(draft.roles.measures)
            measure = (
                st.selectbox(
                    "Measure",
                    names,
                    None,
                    accept_new_options=True,
                    placeholder="Any on the same scale, or type a new one",
                )
                or ""
            )

        def edits() -> ImportSettings:
            return with_role(draft.table, draft.roles, draft.edits, positions, role, measure)

        st.button("Set the role", disabled=not positions, on_click=lambda: upload.edit(edits()))
