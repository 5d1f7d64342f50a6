"""The card on which an author checks our proposal for a file, and so states its design."""

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_markdown
from fairdash.importing.design.naming import is_placeholder
from fairdash.importing.roles.doubts import NoRatings, doubtful_scales
from fairdash.importing.scales.codes import UnclearScale
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import varies
from fairdash.ui.data import accepting, upload
from fairdash.ui.data.design_menus import design_menu, measure_menu, participant_menu
from fairdash.ui.data.draft import Draft, bound_control
from fairdash.ui.data.factors import name_levels
from fairdash.ui.data.file_menus import encoding_menu, sheet_menu, start_again
from fairdash.ui.data.keeping import keep_menu
from fairdash.ui.data.kinds import kind_menu, other_measures, scales_view
from fairdash.ui.data.rows import people_switches
from fairdash.ui.data.scale import middle_switch, scale_ends
from fairdash.ui.widgets import show
from fairdash.wording.design import design_sentence
from fairdash.wording.numbers import counted, listed
from fairdash.wording.sizes import sample_size

_MOST_NAMED_HERE = 6
_USUAL_POINTS = (2, 3, 5, 7, 10, 11, 101)


def card_view(draft: Draft, uploaded: upload.Upload) -> None:
    """Show the design in a sentence, the menus that correct it, and the accept button."""
    is_accepted = accepting.is_in_use(draft) or uploaded.accepted == (draft.files, draft.saved)
    with st.container(border=True, gap="xsmall"):
        _summary(draft)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            measure_menu(draft)
            kind_menu(draft)
            if draft.imported:
                scale_ends(draft)
        other_measures(draft)
        scales_view(draft)
        middle_switch(draft)
        if draft.imported:
            design_menu(draft, "design")
            _names_for_conditions(draft)
        with st.container(horizontal=True, gap="xsmall"):
            if draft.imported:
                design_menu(draft, "sampled")
            participant_menu(draft)
        people_switches(draft)
        if draft.imported:
            keep_menu(draft)
        _numbers_left_out(draft)
        if len(draft.table.sheets) > 1:
            sheet_menu(list(draft.table.sheets), draft.table.sheet)
        encoding_menu(draft)
        _how_it_was_read(draft, uploaded, is_accepted)
        doubts = [] if is_accepted else _doubts(draft)
        if doubts:
            st.warning(for_markdown(" ".join(doubts)))
        choice = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            if draft.imported:
                accepting.accept_view(draft, bool(doubts), choice)
            start_again(uploaded)


def _summary(draft: Draft) -> None:
    """The design in a sentence, or else what stands in the way of reading the file."""
    if draft.imported:
        ratings = draft.imported.ratings
        st.subheader(for_markdown(design_sentence(ratings)), anchor=False)
        size = sample_size(ratings)
        st.caption(f"{size}. Correct anything that is wrong.")
    elif isinstance(draft.problem, UnclearScale):
        st.warning(
            f"{for_markdown(draft.problem.cause)} Under **Scale**, below, pick the answers from "
            "low to high, and put the rest under **Off the scale**. If a column has a scale of its "
            "own, recode it there, or give it another measure or role under **All columns**.",
            title="Which order is right?",
        )
    elif isinstance(draft.problem, NoRatings):
        st.warning("No column seems to hold ratings. If some do, give them the role “rating”.")
    elif draft.problem:
        show.problem(draft.problem)


def _names_for_conditions(draft: Draft) -> None:
    """Ask for names where an export shows which block a person answered, but not what it was."""
    assert draft.imported
    ratings, names = draft.imported.ratings, draft.imported.names
    for factor in draft.plan.items:
        if names.get(factor) not in ratings.factors:
            continue  # The main measure was asked once, about the whole row.
        levels = draft.imported.levels[factor]
        is_unnamed = all(is_placeholder(factor, level) for level in levels)
        is_a_condition = len(levels) > 1 and varies(ratings, names[factor]) == "between"
        if is_unnamed and is_a_condition and len(levels) <= _MOST_NAMED_HERE:
            st.caption("The file does not say what these conditions were. Give each a name.")
            name_levels(draft, factor, levels, "card")


def _numbers_left_out(draft: Draft) -> None:
    """Ask about impossible numbers, such as an age of 1987. Those on the list count as blanks."""
    for column, proposed in draft.odd_values.items():
        recoded = (draft.settings.recode or {}).get(column, {})
        blank = [value for value in proposed if value in recoded and not recoded[value]]

        def change(new: list[str], column: str = column) -> ImportSettings:
            return draft.with_entry("recode", column, dict.fromkeys(new))

        st.multiselect(
            for_markdown(f"Are these real values of “{column[:60]}”? Those listed are left out"),
            proposed,
            blank,
            placeholder="All are kept",
            **bound_control(f"odd {column}", blank, change),
        )


def _how_it_was_read(draft: Draft, uploaded: upload.Upload, is_accepted: bool) -> None:
    sentences = list(draft.table.joins)
    source = uploaded.used[0].settings_of
    if source and not is_accepted:
        sentences.append(f"Read with the settings of {source}, including its scale.")
    if draft.settings.rows:
        conditions = (
            f"“{column}” is {quoted(values)}" for column, values in draft.settings.rows.items()
        )
        sentences.append(f"Only the rows where {listed(list(conditions))} are read.")
    for sentence in sentences:
        st.info(for_markdown(sentence))
    if draft.imported:
        for note in draft.imported.cautions:
            st.warning(for_markdown(note))


def _doubts(draft: Draft) -> list[str]:
    """Write a sentence for each thing that the author should confirm."""
    roles = draft.roles
    scales = doubtful_scales(roles)
    sentences = []
    if scales:
        sentences.append(
            f"Check the items of {quoted(scales)}. If they are separate things that were rated, "
            "change the kind of answer."
        )
    asked = {roles.participant, *(position for name in scales for position in roles.measures[name])}
    columns = [draft.table.names[position] for position in roles.doubts if position not in asked]
    if columns:
        sentences.append(
            f"We are not sure of {counted(len(columns), 'column')}: {quoted(columns, 3)}. Check "
            "what was measured, or look under “All columns”."
        )
    if roles.people_unclear and roles.participant is None:
        sentences.append("No column holds ids, so each row counts as a person. Check who answered.")
    elif roles.people_unclear and roles.participant is not None:
        position = roles.participant
        sentences.append(
            f"Does “{draft.table.names[position]}” say who answered? "
            f"{roles.decisions[position].reason}"
        )
    return sentences + _doubt_about_ends(draft)


def _doubt_about_ends(draft: Draft) -> list[str]:
    if not draft.imported or draft.measures[draft.measure].scale:
        return []
    answers = draft.imported.answers[draft.measure]
    labels = answers.scale.labels
    is_numbered = answers.kind == "ordinal" and all(map(str.isdecimal, labels))
    if not is_numbered or len(labels) in _USUAL_POINTS:
        return []
    return [
        f"Did the scale run from {labels[0]} to {labels[-1]}? If nobody chose one of its ends, set "
        "that above."
    ]
