"""The card's menus: what was measured, what was varied, what was sampled, and who answered."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.proposed_roles import ONLY_MEASURE
from fairdash.importing.roles.question_sets import rating_sets
from fairdash.importing.settings import edits
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import MOST_LEVELS
from fairdash.tables.text import shortened
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft, bound_control, changed_settings
from fairdash.ui.widgets.design_words import SAMPLED, SAMPLED_HELP, VARIED, VARIED_HELP

_EACH_ROW = -1
_MOST_OFFERED = 300


def measure_menu(draft: Draft) -> None:
    """Offers the measures, and then the other columns and grids that could hold ratings."""
    roles = draft.roles
    other_columns = [
        roles.columns[position] for role in ("unused", "factor") for position in roles.of(role)
    ]
    grids = [grid for rating_set in rating_sets(other_columns) for grid in rating_set.grids][
        :_MOST_OFFERED
    ]
    options = [tuple(positions) for positions in roles.measures.values()]
    options += [tuple(column.position for column in grid) for grid in grids]
    options += _single_columns(draft, {position for option in options for position in option})
    names = {tuple(positions): name for name, positions in roles.measures.items()}

    def label(positions: tuple[int, ...]) -> str:
        first = roles.columns[positions[0]]
        columns = shortened(first.name, 30)
        if len(positions) > 1:
            columns += f" and {len(positions) - 1} more"
        name = names.get(positions) or shortened(headings.question_and_item(first.question)[0], 50)
        return columns if name in ("", ONLY_MEASURE, first.name) else f"{name} ({columns})"

    def change(positions: tuple[int, ...]) -> ImportSettings:
        if positions in names:
            return edits.with_measure(draft.table, roles, upload.current().edits, names[positions])
        if len(positions) == 1 and roles.columns[positions[0]].kind == "labels":
            return edits.with_choice(draft.table, roles, upload.current().edits, positions[0])
        return edits.with_other_ratings(draft.table, roles, upload.current().edits, list(positions))

    chosen = options[list(roles.measures).index(draft.measure)] if roles.measures else None
    st.selectbox(
        "What was measured",
        options,
        options.index(chosen) if chosen else None,
        format_func=label,
        placeholder="Pick the ratings",
        **bound_control(f"measured {draft.files}", chosen, change),
    )


def _single_columns(draft: Draft, offered: set[int]) -> list[tuple[int, ...]]:
    """List the other columns that could hold an amount, or a choice among a few options."""
    singles: list[tuple[int, ...]] = [
        (column.position,)
        for column, decision in zip(draft.roles.columns, draft.roles.decisions, strict=True)
        if decision.role in ("unused", "factor", "covariate")
        and column.position not in offered
        and column.kind in ("labels", "slider", "numbers")
        and column.distinct > 1
    ]
    return singles[:_MOST_OFFERED]


def design_menu(draft: Draft, setting: Literal["design", "sampled"]) -> None:
    """Ask what was varied or sampled. Any column with a few values may be picked as a factor."""
    assert draft.imported
    ratings, roles = draft.imported.ratings, draft.roles
    labels = {old: new for old, new in draft.imported.names.items() if new in ratings.factors}
    in_the_file = {new: old for old, new in labels.items()}
    rated = roles.measures[draft.measure]
    for column, decision in zip(roles.columns, roles.decisions, strict=True):
        may_be_a_factor = decision.role in ("covariate", "unused", "rating", "check")
        if may_be_a_factor and column.position not in rated and _makes_groups(column):
            labels.setdefault(column.name, column.name)
    shown = {
        "design": [in_the_file[name] for name in ratings.design.varied],
        "sampled": [in_the_file[name] for name in ratings.design.sampled],
    }

    def change(new: list[str]) -> ImportSettings:
        parts = {key: [name for name in shown[key] if name not in new] for key in shown}
        parts[setting] = new
        settings = upload.current().edits
        added = [name for name in new if name not in draft.plan.items]
        positions = [
            position
            for position, name in enumerate(draft.table.names)
            if name in added and roles.decisions[position].role != "factor"
        ]
        if positions:
            settings = edits.with_role(draft.table, roles, settings, positions, "factor")
        return replace(settings, design=parts["design"], sampled=parts["sampled"])

    # The key includes the labels, so that the menu is redrawn when a factor is renamed.
    key = f"{setting} {draft.files} {hash(tuple(labels.items()))}"
    st.multiselect(
        VARIED if setting == "design" else SAMPLED,
        list(labels),
        shown[setting],
        format_func=lambda name: shortened(labels[name], 60),
        help=VARIED_HELP if setting == "design" else SAMPLED_HELP,
        placeholder="Nothing",
        wrap=True,
        **bound_control(key, shown[setting], change),
    )


def _makes_groups(column: ColumnProfile) -> bool:
    return 1 < column.distinct <= min(MOST_LEVELS, column.filled / 2)


def participant_menu(draft: Draft) -> None:
    """Ask which column says who answered."""
    roles = draft.roles
    options = [
        column.position
        for column, decision in zip(roles.columns, roles.decisions, strict=True)
        if decision.role == "participant"
        or (decision.role not in ("rating", "comment", "coder") and column.distinct > 1)
    ]
    options = [_EACH_ROW, *options]
    chosen = _EACH_ROW if roles.participant is None else roles.participant

    def label(position: int) -> str:
        if position == _EACH_ROW:
            return "One person a row"
        return f"By “{shortened(draft.table.names[position], 60)}”"

    def change(position: int) -> ImportSettings:
        name = None if position == _EACH_ROW else draft.table.names[position]
        given = upload.current().edits.roles or {}
        others = {c: role for c, role in given.items() if role != "participant" and c != name}
        factors = upload.current().edits.factors
        return changed_settings(
            participant=name or False,
            roles=others or None,
            factors=factors and [factor for factor in factors if factor != name],
            design=None,
            sampled=None,
        )

    st.selectbox(
        "Who answered",
        options,
        options.index(chosen),
        format_func=label,
        **bound_control(f"who {draft.files}", chosen, change),
    )
