"""Which columns a study holds beside those of its design, and whether it keeps the ids."""

import streamlit as st

from fairdash.importing.building.held_columns import not_held
from fairdash.importing.roles.participant_ids import NUMBERED_NOTES
from fairdash.importing.roles.role import Role
from fairdash.importing.settings import edits
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import shortened
from fairdash.ui.data.draft import Draft, bound, changed

_IDS = -1
_KEPT_AS: tuple[Role, ...] = ("about the person", "factor", "covariate", "comment")
_HELP = (
    "The study holds the ratings, the design and what you list here, and nothing else from the "
    "file. Readers get only totals of these, unless you release more on the Study page."
)


def keep_menu(draft: Draft) -> None:
    assert draft.imported
    ratings, names, roles = draft.imported.ratings, draft.imported.names, draft.roles
    role_of = _roles_if_kept(draft)
    labels = {at: names.get(draft.table.names[at], draft.table.names[at]) for at in role_of}
    in_design, dropped = (*ratings.design.varied, *ratings.design.sampled), not_held(ratings)
    labels = {at: label for at, label in labels.items() if label not in in_design}
    kept = [
        at
        for at, label in labels.items()
        if roles.verdicts[at].role in _KEPT_AS
        and label not in dropped
        and (role_of[at] != "comment" or at in roles.named)
    ]
    for at in (at for at in labels if role_of[at] == "comment"):
        labels[at] = f"Comments: {roles.columns[at].heading}"
    if not any(note in NUMBERED_NOTES for note in ratings.notes):
        labels[_IDS] = "The ids, to match a later wave"
        kept += [_IDS] if draft.settings.keep_ids else []
    if not labels:
        return

    def change(new: list[int]) -> ImportSettings:
        settings = changed(keep_ids=_IDS in new or None)
        for at in (set(new) ^ set(kept)) - {_IDS}:
            role: Role = role_of[at] if at in new else "unused"
            settings = edits.with_role(draft.table, roles, settings, [at], role)
        return settings

    st.multiselect(
        "What else the study keeps",
        list(labels),
        kept,
        format_func=lambda at: shortened(labels[at], 60),
        help=_HELP,
        placeholder="Nothing",
        **bound(f"kept {draft.files} {hash(tuple(labels.items()))}", kept, change),
    )


def _roles_if_kept(draft: Draft) -> dict[int, Role]:
    """A column that was taken off the list is offered again, in the role that it had."""
    known: dict[int, Role] = st.session_state.setdefault(f"roles if kept {draft.files}", {})
    known |= {at: v.role for at, v in enumerate(draft.roles.verdicts) if v.role in _KEPT_AS}
    offered = (*_KEPT_AS, "unused")
    verdicts = dict(enumerate(draft.roles.verdicts))
    return {
        at: known[at] for at in sorted(known) if at in verdicts and verdicts[at].role in offered
    }
