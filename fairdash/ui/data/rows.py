"""Which rows count, and who is the same person."""

from collections.abc import Mapping

import streamlit as st

from fairdash.escaping import for_label, for_markdown
from fairdash.importing.cleaning import attention_checks, exclusions
from fairdash.importing.roles.column_evidence import asked_answer
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ui.data.draft import Draft, bound, changed

_MOST_KINDS = 50


def rows_view(draft: Draft) -> None:
    counts = draft.imported.excludable if draft.imported else {}
    excluded = list(draft.settings.exclude or ())
    for kind, reason in exclusions.REASONS.items():
        if kind in ("returned", "doubled") and kind not in excluded and not counts.get(reason):
            continue  # Most files have no such rows.

        def change(on: bool, kind: str = kind) -> ImportSettings:
            return changed(exclude=[other for other in excluded if other != kind] + [kind] * on)

        label = reason + (f" ({counts[reason]:,})" if counts else "")
        st.checkbox(label, kind in excluded, **bound(kind, kind in excluded, change))
    for at in draft.roles.of("check"):
        _check(draft, draft.roles.columns[at])
    if draft.settings.attention and counts:
        st.caption(f"Of the rest, {counts[exclusions.FAILED]:,} failed a check or left it blank.")
    elif not draft.roles.of("check"):
        st.caption(
            "To leave out those who failed an attention check, give its column the role “check”."
        )
    _kinds_of_row(draft)


def people_switches(draft: Draft) -> None:
    roles, settings = draft.roles, draft.settings
    if roles.participant is None:
        return
    if draft.table.files is not None:
        same = bool(settings.same_people)
        label = "An id in several files is the same person"
        st.toggle(label, same, **bound("same", same, lambda on: changed(same_people=on)))
    if draft.imported and (name := draft.imported.restart):
        apart = settings.ids_within is not None
        count = draft.imported.ratings.participants
        if not apart:
            said = f"The same {count:,} people are taken to be in more than one “{name}”."
            st.caption(for_markdown(said))
        st.toggle(
            for_label(f"Each “{name}” has different people, whose ids start again"),
            apart,
            **bound("restart", apart, lambda on: changed(ids_within=name if on else None)),
        )


def _check(draft: Draft, column: Column) -> None:
    given = {
        draft.table.position(c, ""): (c, v) for c, v in (draft.settings.attention or {}).items()
    }
    key, right = given.get(column.at, (column.name, None))
    is_on = right is not None
    by_arm = _answers_by_arm(draft, column)
    if right is None:
        is_same_for_all = len(set(by_arm.values())) < 2
        usual = asked_answer(column) or next(iter(column.counts), "")
        right = usual if is_same_for_all else by_arm
    label = f"Those who did not answer “{str(right)[:60]}” to {column.name[:80]}"
    if isinstance(right, Mapping):
        label = f"Those who did not give their condition's answer to {column.name[:80]}"
    switch = bound(
        f"check {column.name}",
        is_on,
        lambda on: draft.entry("attention", key, right if on else None),
    )
    st.checkbox(for_markdown(label), is_on, help=for_markdown(column.question) or None, **switch)
    if not is_on:
        return
    if by_arm:
        differs = isinstance(right, Mapping)
        other = next(iter(right.values())) if isinstance(right, Mapping) else by_arm
        st.toggle(
            for_label(f"The right answer to {column.name[:80]} differs by condition"),
            differs,
            **bound(
                f"by arm {column.name}", differs, lambda _: draft.entry("attention", key, other)
            ),
        )
    for arm, answer in right.items() if isinstance(right, Mapping) else [("", right)]:

        def change(new: str, arm: str = arm) -> ImportSettings:
            return draft.entry("attention", key, {**right, arm: new} if arm else new)

        where = f" in “{arm}”" if arm else ""
        st.selectbox(
            for_label(f"The right answer to {column.name[:80]}{where}"),
            list(dict.fromkeys([str(answer), *column.counts])),
            width=320,
            **bound(f"right {column.name} {arm}", answer, change),
        )


def _answers_by_arm(draft: Draft, column: Column) -> dict[str, str]:
    """Each condition's commonest answer, for the factor by which those differ most."""
    table = draft.reading.table
    arms = attention_checks.arms_of(table, draft.roles, draft.reading.items)
    found = [attention_checks.usual_answers(table, column.at, levels) for levels in arms.values()]
    return max(found, key=lambda answers: len(set(answers.values())), default={})


def _kinds_of_row(draft: Draft) -> None:
    table = draft.table
    kept = {
        table.names[table.position(c, "")]: [str(v) for v in values]
        for c, values in (draft.settings.rows or {}).items()
    }
    few = [
        table.names[at]
        for at, verdict in enumerate(draft.roles.verdicts)
        if 1 < len(table.columns[at].categories) <= _MOST_KINDS
        and verdict.role not in ("personal", "participant", "comment")
    ]
    options = list(dict.fromkeys([*kept, *few]))
    name = st.selectbox(
        "Keep only some rows, by",
        options,
        0 if kept else None,
        placeholder="Every row is kept",
        width=320,
    )
    for column in dict.fromkeys([*kept, *filter(None, [name])]):
        values = kept.get(column, [])

        def change(new: list[str], column: str = column) -> ImportSettings:
            return changed(rows={c: v for c, v in (kept | {column: new}).items() if v})

        st.multiselect(
            for_label(f"Rows whose “{column[:80]}” is"),
            list(dict.fromkeys([*values, *table.values(table.names.index(column))])),
            values,
            placeholder="Anything",
            **bound(f"rows {column}", values, change),
        )
