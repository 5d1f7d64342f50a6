"""Controls for which rows are left out, and for which ids are the same person."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from fairdash.escaping import for_label, for_markdown
from fairdash.importing.cleaning import attention_checks, exclusions
from fairdash.importing.roles.column_evidence import asked_answer
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ui.data.draft import Draft, bound_control, changed_settings

_MOST_KINDS = 50


def rows_view(draft: Draft) -> None:
    """Show a box for each exclusion and each attention check, and a filter of rows."""
    counts = draft.imported.excludable if draft.imported else {}
    excluded = list(draft.settings.exclude or ())
    for kind, reason in exclusions.REASONS.items():
        if kind in ("returned", "doubled") and kind not in excluded and not counts.get(reason):
            continue  # Most files have no such rows.

        def change(on: bool, kind: str = kind) -> ImportSettings:
            others = [other for other in excluded if other != kind]
            return changed_settings(exclude=[*others, kind] if on else others)

        label = reason + (f" ({counts[reason]:,})" if counts else "")
        st.checkbox(label, kind in excluded, **bound_control(kind, kind in excluded, change))
    for position in draft.roles.of("check"):
        _check_controls(draft, draft.roles.columns[position])
    if draft.settings.attention and counts:
        st.caption(f"Of the rest, {counts[exclusions.FAILED]:,} failed a check or left it blank.")
    elif not draft.roles.of("check"):
        st.caption(
            "To leave out those who failed an attention check, give its column the role “check”."
        )
    _row_filter(draft)


def people_switches(draft: Draft) -> None:
    """Ask whether an id is the same person in every file, and in every condition."""
    roles, settings = draft.roles, draft.settings
    if roles.participant is None:
        return
    if draft.table.files is not None:
        same = bool(settings.same_people)
        label = "An id in several files is the same person"
        st.toggle(
            label, same, **bound_control("same", same, lambda on: changed_settings(same_people=on))
        )
    if draft.imported and draft.imported.restart_condition:
        name = draft.imported.restart_condition
        ids_restart = settings.ids_within is not None
        count = draft.imported.ratings.participants
        if not ids_restart:
            sentence = f"The same {count:,} people are taken to be in more than one “{name}”."
            st.caption(for_markdown(sentence))
        st.toggle(
            for_label(f"Each “{name}” has different people, whose ids start again"),
            ids_restart,
            **bound_control(
                "restart", ids_restart, lambda on: changed_settings(ids_within=name if on else None)
            ),
        )


def _check_controls(draft: Draft, column: ColumnProfile) -> None:
    """Show a box that applies an attention check, and then the menus for its right answer."""
    given = {
        draft.table.position(c, ""): (c, v) for c, v in (draft.settings.attention or {}).items()
    }
    key, right = given.get(column.position, (column.name, None))
    is_on = right is not None
    by_arm = _answers_by_arm(draft, column)
    if right is None:
        is_same_for_all = len(set(by_arm.values())) < 2
        likely_answer = asked_answer(column) or next(iter(column.counts), "")
        right = likely_answer if is_same_for_all else by_arm
    label = f"Those who did not answer “{str(right)[:60]}” to {column.name[:80]}"
    if isinstance(right, Mapping):
        label = f"Those who did not give their condition's answer to {column.name[:80]}"
    switch = bound_control(
        f"check {column.name}",
        is_on,
        lambda on: draft.with_entry("attention", key, right if on else None),
    )
    st.checkbox(for_markdown(label), is_on, help=for_markdown(column.question) or None, **switch)
    if is_on:
        _right_answer_menus(draft, column, key, right, by_arm)


def _right_answer_menus(
    draft: Draft, column: ColumnProfile, key: str | int, right: Any, by_arm: dict[str, str]
) -> None:
    """Ask for a check's right answer. `right` is one answer, or a mapping with one for each arm."""
    if by_arm:
        differs = isinstance(right, Mapping)
        other = next(iter(right.values())) if isinstance(right, Mapping) else by_arm
        st.toggle(
            for_label(f"The right answer to {column.name[:80]} differs by condition"),
            differs,
            **bound_control(
                f"by arm {column.name}",
                differs,
                lambda _: draft.with_entry("attention", key, other),
            ),
        )
    answers = right if isinstance(right, Mapping) else {"": right}
    for arm, answer in answers.items():

        def change(new: str, arm: str = arm) -> ImportSettings:
            return draft.with_entry("attention", key, {**right, arm: new} if arm else new)

        where = f" in “{arm}”" if arm else ""
        st.selectbox(
            for_label(f"The right answer to {column.name[:80]}{where}"),
            list(dict.fromkeys([str(answer), *column.counts])),
            width=320,
            **bound_control(f"right {column.name} {arm}", answer, change),
        )


def _answers_by_arm(draft: Draft, column: ColumnProfile) -> dict[str, str]:
    """Each condition's commonest answer, for the factor by which those differ most."""
    table = draft.plan.table
    arms = attention_checks.arms_of(table, draft.roles, draft.plan.items)
    by_factor = [
        attention_checks.usual_answers(table, column.position, levels) for levels in arms.values()
    ]
    return max(by_factor, key=lambda answers: len(set(answers.values())), default={})


def _row_filter(draft: Draft) -> None:
    table = draft.table
    filters = {
        table.names[table.position(c, "")]: [str(v) for v in values]
        for c, values in (draft.settings.rows or {}).items()
    }
    with_few_values = [
        table.names[position]
        for position, decision in enumerate(draft.roles.decisions)
        if 1 < len(table.columns[position].categories) <= _MOST_KINDS
        and decision.role not in ("personal", "participant", "comment")
    ]
    options = list(dict.fromkeys([*filters, *with_few_values]))
    name = st.selectbox(
        "Keep only some rows, by",
        options,
        0 if filters else None,
        placeholder="Every row is kept",
        width=320,
    )
    for column in dict.fromkeys([*filters, name] if name else filters):
        values = filters.get(column, [])

        def change(new: list[str], column: str = column) -> ImportSettings:
            return changed_settings(rows={c: v for c, v in (filters | {column: new}).items() if v})

        st.multiselect(
            for_label(f"Rows whose “{column[:80]}” is"),
            list(dict.fromkeys([*values, *table.values(table.names.index(column))])),
            values,
            placeholder="Anything",
            **bound_control(f"rows {column}", values, change),
        )
