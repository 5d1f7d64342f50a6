"""The table of columns, each with its role and the reason."""

from collections import Counter
from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.importing.proposal import worked_out
from fairdash.importing.roles import privacy
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.role import ROLES, Role
from fairdash.importing.settings.edits import with_role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import as_text, shortened
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft
from fairdash.wording.numbers import counted

_ROWS_SHOWN, _ROW_PIXELS = 6, 65  # from 65, Streamlit wraps the text
_HIDDEN: tuple[Role, ...] = ("personal", "participant")
_ORDER: list[Role] = [
    "rating",
    *(role for role in ROLES if role not in ("rating", "bookkeeping")),
    "bookkeeping",
]


def columns_view(draft: Draft) -> None:
    state = st.session_state
    # Rows stay where they are while the reader works in the table, so that none jumps away.
    if state.get("columns shown", [None])[0] != (draft.files, draft.table.names, draft.edits):
        order = sorted(
            range(len(draft.roles.columns)),
            key=lambda at: (
                draft.roles.verdicts[at].sure,
                _ORDER.index(draft.roles.verdicts[at].role),
            ),
        )
        turn = state.get("columns shown", [0, 0, 0])[2] + 1
        state["columns shown"] = (draft.files, draft.table.names, draft.edits), order, turn
    _, order, turn = state["columns shown"]
    shown, key = _table(draft).iloc[order], f"columns {turn}"
    text = st.column_config.TextColumn
    st.data_editor(
        shown,
        key=key,
        on_change=lambda: _edited(draft, shown, state[key]["edited_rows"]),
        hide_index=True,
        # A phone shows only the first three.
        column_order=["Sure", "Column", "Role", *shown.columns.drop(["Sure", "Column", "Role"])],
        disabled=[name for name in shown if name not in ("Role", "Measure")],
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
    def label(at: int) -> str:
        column = draft.roles.columns[at]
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
    measure = {at: name for name, ats in roles.measures.items() for at in ats}
    table = pd.DataFrame(
        {
            "Sure": ["yes" if verdict.sure else "⚠ no" for verdict in roles.verdicts],
            "Column": [shortened(column.name, 90) for column in roles.columns],
            "Question": [shortened(column.question, 75) for column in roles.columns],
            "Typical answers": [
                "(not shown)" if verdict.role in _HIDDEN else _typical(column)
                for column, verdict in zip(roles.columns, roles.verdicts, strict=True)
            ],
            "Role": [verdict.role for verdict in roles.verdicts],
            "Measure": [measure.get(column.at, "") for column in roles.columns],
            "Why": [verdict.why for verdict in roles.verdicts],
        }
    )
    return table if table["Question"].any() else table.drop(columns="Question")


def _typical(column: Column) -> str:
    if privacy.is_platform_id(column):
        return "(not shown)"
    answers = (privacy.CONTACT.sub("[removed]", answer) for answer in list(column.counts)[:5])
    return shorten("; ".join(shortened(answer, 40) for answer in answers), 52, placeholder=" …")


def _edited(draft: Draft, shown: pd.DataFrame, rows: dict[int, dict[str, Any]]) -> None:
    edits, roles = draft.edits, draft.roles
    for row, cells in rows.items():
        at, was = int(shown.index[row]), shown.iloc[row]
        measure = as_text(cells.get("Measure") or "")
        role: Role = cells.get("Role", "rating" if measure else was["Role"])
        if role != was["Role"] or (role == "rating" and measure not in ("", was["Measure"])):
            edits = with_role(draft.table, roles, edits, [at], role, measure)
            roles = worked_out(draft.table, edits).roles
    upload.edit(edits)
    _, *rest = st.session_state["columns shown"]
    st.session_state["columns shown"] = (draft.files, draft.table.names, edits), *rest


def _several_at_once(draft: Draft) -> None:
    key = f"several {hash((draft.files, draft.edits.to_json()))}"
    with st.popover("Change several columns"), st.container(width=520):
        ats = choose_columns(draft, list(range(len(draft.roles.columns))), key)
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
            return with_role(draft.table, draft.roles, draft.edits, ats, role, measure)

        st.button("Set the role", disabled=not ats, on_click=lambda: upload.edit(edits()))
