"""Naming factors and their levels, and banding numbers."""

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
from fairdash.ui.data.draft import Draft, bound, changed

_MOST_EDITED = 60


def factors_view(draft: Draft) -> None:
    levels = draft.imported.levels if draft.imported else {}
    if draft.imported and levels:
        ratings = draft.imported.ratings
        names = {factor: (draft.settings.names or {}).get(factor, factor) for factor in levels}
        order = sorted(levels, key=lambda factor: names[factor] in ratings.traits)
        factor: str = st.session_state.get("factor to edit", "")
        factor = factor if factor in order else order[0]
        with st.container(horizontal=True):
            key = f"factor {hash(tuple(names.items()))}"  # a renaming makes it a new menu
            factor = st.session_state["factor to edit"] = st.selectbox(
                "Factor",
                order,
                order.index(factor),
                format_func=names.__getitem__,
                key=key,
                width=215,
            )
            typed = st.text_input(
                "Call it", names[factor], width=215, key=f"name {factor} {names[factor]}"
            )
        if (new := as_text(typed) or factor) != names[factor]:
            if new in names.values():
                st.error(for_markdown(f"Another factor is called “{new}”. Rename that one first."))
            else:
                upload.edit(draft.entry("names", factor, new))
                st.rerun()
        _levels(draft, factor, levels[factor])
    with st.container(horizontal=True, vertical_alignment="center"):
        if draft.reading.items:
            _one_level_for_several(draft)
        _bands(draft)
        if levels:
            _drop(draft, factor)


def _drop(draft: Draft, factor: str) -> None:
    items = by_column_name(draft.reading)
    if factor in items and len(items) > 1:
        edits = _with_items(draft, {name: of for name, of in items.items() if name != factor})
    elif factor in [draft.table.names[at] for at in draft.roles.factors]:
        ats = [draft.table.position(factor, "")]
        edits = with_role(draft.table, draft.roles, draft.edits, ats, "unused")
    else:
        return
    label = for_markdown(f"Drop “{(draft.settings.names or {}).get(factor, factor)[:40]}”")
    st.button(label, type="tertiary", icon=":material/close:", on_click=upload.edit, args=(edits,))


def _levels(draft: Draft, factor: str, levels: list[str]) -> None:
    if len(levels) > _MOST_EDITED:
        st.caption(
            f"Levels can be renamed where there are up to {_MOST_EDITED}. Numbers can be banded."
        )
        return

    def newest() -> dict[str, str]:
        return _level_names(draft, factor, levels)

    def put_first(first: list[str]) -> ImportSettings:
        rank = {name: at for at, name in enumerate(first)}
        order = sorted(newest().items(), key=lambda pair: rank.get(pair[1], len(rank)))
        return draft.entry("levels", factor, dict(order))

    named = {level: name for level, name in newest().items() if level in levels}
    st.caption("Its levels. Give two the same name to merge them. Clear a name to undo it.")
    name_levels(draft, factor, levels, "level")
    key = f"order {draft.files} {factor}"
    st.multiselect(
        "Put them in this order",
        list(dict.fromkeys(filter(None, named.values()))),
        placeholder="Pick the first, then the next",
        key=key,
        on_change=lambda: upload.edit(put_first(st.session_state[key])),
        wrap=True,
        width=445,
    )


def name_levels(draft: Draft, factor: str, levels: list[str], place: str) -> None:
    """A box for each level's name. `place` tells apart two sets of boxes on one page."""
    named = _level_names(draft, factor, levels)
    with st.container(horizontal=True, gap="xsmall"):
        for level in (level for level in named if level in levels):

            def rename(new: str, level: str = level) -> ImportSettings:
                names = _level_names(draft, factor, levels) | {level: as_text(new) or level}
                return draft.entry("levels", factor, names)

            help = _sources(draft, factor, level) if level[-1].isdigit() else None
            st.text_input(
                for_label(f"Name for {level[:120]}"),
                named[level],
                placeholder=level,
                label_visibility="collapsed" if named[level] == level and not help else "visible",
                help=help,
                width=445 if max(map(len, levels)) > 26 else 195,
                **bound(f"{place} {factor} {level}", named[level], rename),
            )


def _level_names(draft: Draft, factor: str, levels: list[str]) -> dict[str, str]:
    """From the newest edits, in the order that the author has put them in."""
    edits = (upload.current().edits.levels or {}).get(factor)
    edits = edits or (draft.settings.levels or {}).get(factor, {})
    named = {as_text(old): as_text(new or "") for old, new in edits.items()}
    return named | {level: level for level in levels if level not in named}


def _sources(draft: Draft, factor: str, level: str) -> str | None:
    """What a numbered level stands for."""
    of = by_column_name(draft.reading).get(factor, {})
    names = [name for name in of if of[name] == level]
    return for_markdown(f"From {quoted(names, 4)}.") if names else None


def _with_items(draft: Draft, factors: dict[str, dict[str | int, str]]) -> ImportSettings:
    """Levels that the author sets are for the questions as this file asks them."""
    return changed(item_factors=factors, questions=questions_of(draft.roles))


def _one_level_for_several(draft: Draft) -> None:
    given = by_column_name(draft.reading)
    with st.popover("Set a level for several columns"), st.container(width=520):
        ats = choose_columns(
            draft, draft.roles.answers, f"levelled {hash((draft.files, draft.edits.to_json()))}"
        )
        factor = st.selectbox(
            "Of the factor", list(given), accept_new_options=True, help="Or type a new one."
        )
        known = list(dict.fromkeys(filter(None, given.get(factor, {}).values())))
        level = st.selectbox(
            "Level", known, None, accept_new_options=True, placeholder="Pick one, or type"
        )
        chosen: dict[str | int, str] = {draft.table.names[at]: level or "" for at in ats}
        rated = [draft.table.names[at] for at in draft.roles.answers]
        edited = given | {factor: {**given.get(factor, dict.fromkeys(rated, "other")), **chosen}}
        st.button(
            "Set the level",
            disabled=not (ats and level and as_text(factor)),
            on_click=lambda: upload.edit(_with_items(draft, edited)),
        )


def _bands(draft: Draft) -> None:
    roles = draft.roles
    numbers = {
        column.name: sorted(column.counts, key=natural_key)
        for column, verdict in zip(roles.columns, roles.verdicts, strict=True)
        if verdict.role in ("covariate", *GROUPING)
        and column.kind in ("codes", "slider", "numbers")
    }
    if not (options := [*numbers, *(roles.measures if len(roles.measures) > 1 else ())]):
        return
    with st.popover("Band a number"), st.container(width=360):
        name = st.selectbox("Number", options)
        cuts = "; ".join(f"{cut:g}" for cut in (draft.settings.bands or {}).get(name, ()))
        typed = st.text_input(
            "Start a new band at", cuts, placeholder="Such as 30; 50", key=f"cuts {name} {cuts}"
        )
        found = [as_number(part) for part in re.split(r"[;\s]+|,\s", typed.strip(" ;,")) if part]
        if None in found or re.search(r"\d,\d", typed):
            st.error("Give numbers with a semicolon between them, and a point for decimals.")
        elif found != [*(draft.settings.bands or {}).get(name, ())]:
            if name in roles.measures:  # the settings can then tell it from a column
                upload.edit(with_scale(draft.table, roles, draft.edits, name))
            upload.edit(draft.entry("bands", name, found or None))
            st.rerun()
        if name in numbers:
            recoded = (draft.settings.recode or {}).get(name, {})
            off = [str(old) for old, new in recoded.items() if new is None]
            blank = bound(
                f"blank {name}",
                off,
                lambda v: draft.entry("recode", name, dict.fromkeys(v)),
            )
            st.multiselect(
                "These mean no answer", [*off, *numbers[name]], off, placeholder="None", **blank
            )
