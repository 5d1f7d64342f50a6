"""Controls for naming factors and their levels, and for sorting numbers into bands."""

import re

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_label, for_markdown
from fairdash.importing.roles.role import GROUPING
from fairdash.importing.settings.edits import with_role, with_scale
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.question_matching import questions_of
from fairdash.importing.settings.saving import by_column_name
from fairdash.tables.text import as_number, as_text, natural_key
from fairdash.ui.data import upload
from fairdash.ui.data.columns import choose_columns
from fairdash.ui.data.draft import Draft, bound_control, changed_settings

_MOST_EDITED = 60


def factors_view(draft: Draft) -> None:
    """Show the controls for the factor that the author picks, and those that make new factors."""
    factor = None
    if draft.imported and draft.imported.levels:
        factor = _pick_and_name_factor(draft)
        _levels_view(draft, factor, draft.imported.levels[factor])
    with st.container(horizontal=True, vertical_alignment="center"):
        if draft.plan.items:
            _shared_level_popover(draft)
        _bands_popover(draft)
        if factor is not None:
            _drop_button(draft, factor)


def _pick_and_name_factor(draft: Draft) -> str:
    """Show a menu of the factors and a box to rename the chosen one. Give its name in the file."""
    assert draft.imported
    traits = draft.imported.ratings.traits
    names = {name: (draft.settings.names or {}).get(name, name) for name in draft.imported.levels}
    order = sorted(names, key=lambda factor: names[factor] in traits)
    previous = st.session_state.get("factor to edit", "")
    with st.container(horizontal=True):
        factor = st.selectbox(
            "Factor",
            order,
            order.index(previous) if previous in order else 0,
            format_func=names.__getitem__,
            key=f"factor {hash(tuple(names.items()))}",  # The menu is redrawn after a renaming.
            width=215,
        )
        st.session_state["factor to edit"] = factor
        typed = st.text_input(
            "Call it", names[factor], width=215, key=f"name {factor} {names[factor]}"
        )
    new_name = as_text(typed) or factor
    if new_name != names[factor]:
        if new_name in names.values():
            st.error(for_markdown(f"Another factor is called “{new_name}”. Rename that one first."))
        else:
            upload.edit(draft.with_entry("names", factor, new_name))
            st.rerun()
    return factor


def _drop_button(draft: Draft, factor: str) -> None:
    items = by_column_name(draft.plan)
    if factor in items and len(items) > 1:
        edits = _with_items(
            draft, {name: by_column for name, by_column in items.items() if name != factor}
        )
    elif factor in [draft.table.names[position] for position in draft.roles.factors]:
        positions = [draft.table.position(factor, "")]
        edits = with_role(draft.table, draft.roles, draft.edits, positions, "unused")
    else:
        return
    label = for_markdown(f"Drop “{(draft.settings.names or {}).get(factor, factor)[:40]}”")
    st.button(label, type="tertiary", icon=":material/close:", on_click=upload.edit, args=(edits,))


def _levels_view(draft: Draft, factor: str, levels: list[str]) -> None:
    if len(levels) > _MOST_EDITED:
        st.caption(
            f"Levels can be renamed where there are up to {_MOST_EDITED}. Numbers can be banded."
        )
        return

    def newest() -> dict[str, str]:
        return _level_names(draft, factor, levels)

    def put_first(first: list[str]) -> ImportSettings:
        rank = {name: index for index, name in enumerate(first)}
        order = sorted(newest().items(), key=lambda pair: rank.get(pair[1], len(rank)))
        return draft.with_entry("levels", factor, dict(order))

    named = {level: name for level, name in newest().items() if level in levels}
    st.caption("Its levels. Give two the same name to merge them. Clear a name to undo it.")
    name_levels(draft, factor, levels, "level")
    key = f"order {draft.files} {factor}"
    st.multiselect(
        "Put them in this order",
        list(dict.fromkeys(name for name in named.values() if name)),
        placeholder="Pick the first, then the next",
        key=key,
        on_change=lambda: upload.edit(put_first(st.session_state[key])),
        wrap=True,
        width=445,
    )


def name_levels(draft: Draft, factor: str, levels: list[str], place: str) -> None:
    """Show a box for each level's name. `place` tells apart two sets of boxes on one page."""
    named = _level_names(draft, factor, levels)
    with st.container(horizontal=True, gap="xsmall"):
        for level in (level for level in named if level in levels):

            def rename(new: str, level: str = level) -> ImportSettings:
                names = _level_names(draft, factor, levels) | {level: as_text(new) or level}
                return draft.with_entry("levels", factor, names)

            help = _sources(draft, factor, level) if level[-1].isdigit() else None
            st.text_input(
                for_label(f"Name for {level[:120]}"),
                named[level],
                placeholder=level,
                label_visibility="collapsed" if named[level] == level and not help else "visible",
                help=help,
                width=445 if max(map(len, levels)) > 26 else 195,
                **bound_control(f"{place} {factor} {level}", named[level], rename),
            )


def _level_names(draft: Draft, factor: str, levels: list[str]) -> dict[str, str]:
    """Give each level's name from the newest edits, in the order that the author has chosen."""
    edits = (upload.current().edits.levels or {}).get(factor)
    edits = edits or (draft.settings.levels or {}).get(factor, {})
    named = {as_text(old): as_text(new or "") for old, new in edits.items()}
    return named | {level: level for level in levels if level not in named}


def _sources(draft: Draft, factor: str, level: str) -> str | None:
    """Name the columns that a numbered level comes from."""
    by_column = by_column_name(draft.plan).get(factor, {})
    names = [name for name in by_column if by_column[name] == level]
    return for_markdown(f"From {quoted(names, 4)}.") if names else None


def _with_items(draft: Draft, factors: dict[str, dict[str | int, str]]) -> ImportSettings:
    """Set the rating columns' levels, and record which questions they were set for."""
    return changed_settings(item_factors=factors, questions=questions_of(draft.roles))


def _shared_level_popover(draft: Draft) -> None:
    given = by_column_name(draft.plan)
    with st.popover("Set a level for several columns"), st.container(width=520):
        positions = choose_columns(
            draft, draft.roles.answers, f"levelled {hash((draft.files, draft.edits.to_json()))}"
        )
        factor = st.selectbox(
            "Of the factor", list(given), accept_new_options=True, help="Or type a new one."
        )
        known = list(dict.fromkeys(name for name in given.get(factor, {}).values() if name))
        level = st.selectbox(
            "Level", known, None, accept_new_options=True, placeholder="Pick one, or type"
        )
        chosen: dict[str | int, str] = {
            draft.table.names[position]: level or "" for position in positions
        }
        rated = [draft.table.names[position] for position in draft.roles.answers]
        edited = given | {factor: {**given.get(factor, dict.fromkeys(rated, "other")), **chosen}}
        st.button(
            "Set the level",
            disabled=not (positions and level and as_text(factor)),
            on_click=lambda: upload.edit(_with_items(draft, edited)),
        )


def _bands_popover(draft: Draft) -> None:
    roles = draft.roles
    numbers = {
        column.name: sorted(column.counts, key=natural_key)
        for column, decision in zip(roles.columns, roles.decisions, strict=True)
        if decision.role in ("covariate", *GROUPING)
        and column.kind in ("codes", "slider", "numbers")
    }
    options = list(numbers)
    if len(roles.measures) > 1:
        options += list(roles.measures)
    if not options:
        return
    with st.popover("Band a number"), st.container(width=360):
        name = st.selectbox("Number", options)
        cuts = "; ".join(f"{cut:g}" for cut in (draft.settings.bands or {}).get(name, ()))
        typed = st.text_input(
            "Start a new band at", cuts, placeholder="Such as 30; 50", key=f"cuts {name} {cuts}"
        )
        typed_cuts = [
            as_number(part) for part in re.split(r"[;\s]+|,\s", typed.strip(" ;,")) if part
        ]
        if None in typed_cuts or re.search(r"\d,\d", typed):
            st.error("Give numbers with a semicolon between them, and a point for decimals.")
        elif typed_cuts != [*(draft.settings.bands or {}).get(name, ())]:
            if (
                name in roles.measures
            ):  # State the measures, so that the name is not taken for a column's.
                upload.edit(with_scale(draft.table, roles, draft.edits, name))
            upload.edit(draft.with_entry("bands", name, typed_cuts or None))
            st.rerun()
        if name in numbers:
            _no_answer_menu(draft, name, numbers[name])


def _no_answer_menu(draft: Draft, column: str, values: list[str]) -> None:
    recoded = (draft.settings.recode or {}).get(column, {})
    blanked = [str(old) for old, new in recoded.items() if new is None]
    control = bound_control(
        f"blank {column}",
        blanked,
        lambda new: draft.with_entry("recode", column, dict.fromkeys(new)),
    )
    st.multiselect(
        "These mean no answer", [*blanked, *values], blanked, placeholder="None", **control
    )
