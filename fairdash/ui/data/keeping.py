"""Which columns a study holds beside those of its design, and whether it keeps the ids."""

import streamlit as st

from fairdash.importing.building.held_columns import not_held
from fairdash.importing.roles.participant_ids import NUMBERED_NOTES
from fairdash.importing.roles.role import Role
from fairdash.importing.settings import edits
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import shortened
from fairdash.ui.data.draft import Draft, bound_control, changed_settings

_IDS = -1  # The option for the ids. Every other option is a column's position.
_KEPT_AS: tuple[Role, ...] = ("about the person", "factor", "covariate", "comment")
_HELP = (
    "The study holds the ratings, the design and what you list here, and nothing else from the "
    "file. Readers get only totals of these, unless you release more on the Study page."
)


def keep_menu(draft: Draft) -> None:
    """Ask which columns outside the design the study keeps, and whether it keeps the ids."""
    role_of = _roles_if_kept(draft)
    labels, kept = _options(draft, role_of)
    if not labels:
        return

    def change(new: list[int]) -> ImportSettings:
        settings = changed_settings(keep_ids=_IDS in new or None)
        for position in (set(new) ^ set(kept)) - {_IDS}:
            role: Role = role_of[position] if position in new else "unused"
            settings = edits.with_role(draft.table, draft.roles, settings, [position], role)
        return settings

    st.multiselect(
        "What else the study keeps",
        list(labels),
        kept,
        format_func=lambda position: shortened(labels[position], 60),
        help=_HELP,
        placeholder="Nothing",
        **bound_control(f"kept {draft.files} {hash(tuple(labels.items()))}", kept, change),
    )


def _options(draft: Draft, role_of: dict[int, Role]) -> tuple[dict[int, str], list[int]]:
    """Give the label of each column that can be kept, and list the columns that are kept now."""
    assert draft.imported
    ratings, roles = draft.imported.ratings, draft.roles
    in_design = (*ratings.design.varied, *ratings.design.sampled)
    dropped = not_held(ratings)
    labels, kept = {}, []
    for position, role in role_of.items():
        column = roles.columns[position]
        name = draft.imported.names.get(column.name, column.name)
        if name in in_design:
            continue
        labels[position] = f"Comments: {column.heading}" if role == "comment" else name
        is_unticked = name in dropped or (role == "comment" and position not in roles.named)
        if roles.decisions[position].role in _KEPT_AS and not is_unticked:
            kept.append(position)
    if not any(note in NUMBERED_NOTES for note in ratings.notes):
        labels[_IDS] = "The ids, to match a later wave"
        if draft.settings.keep_ids:
            kept.append(_IDS)
    return labels, kept


def _roles_if_kept(draft: Draft) -> dict[int, Role]:
    """Give the role that each column has if it is kept.

    A column that is taken off the list becomes unused, so its earlier role is remembered here.
    """
    known: dict[int, Role] = st.session_state.setdefault(f"roles if kept {draft.files}", {})
    known |= {
        position: v.role for position, v in enumerate(draft.roles.decisions) if v.role in _KEPT_AS
    }
    offered = (*_KEPT_AS, "unused")
    decisions = dict(enumerate(draft.roles.decisions))
    return {
        position: known[position]
        for position in sorted(known)
        if position in decisions and decisions[position].role in offered
    }
