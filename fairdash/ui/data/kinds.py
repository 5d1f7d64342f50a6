"""The card's controls for a measure's kind of answer, and for a scale of several items."""

import streamlit as st

from fairdash.escaping import for_label, for_markdown
from fairdash.importing.settings import edits
from fairdash.importing.settings.import_settings import ImportSettings, MeasureKind
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.tables.export import stated_origin
from fairdash.tables.text import shortened
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft, bound_control, changed_settings
from fairdash.ui.widgets import show
from fairdash.wording.numbers import fixed, listed, listed_in_quotes

_KINDS: dict[MeasureKind, str] = {
    "ordinal": "Points on a scale",
    "continuous": "A slider or an amount",
    "choice": "A choice",
    "composite": "The mean of several items",
}


def kind_menu(draft: Draft) -> None:
    """Ask what kind of answer the main measure has."""
    measure = draft.measure
    if not measure:
        return
    found = draft.imported.answers[measure].kind if draft.imported else None
    kind = draft.roles.kinds.get(measure, found)
    has_several = len(draft.roles.measures[measure]) > 1
    kinds = [each for each in _KINDS if each != "composite" or has_several]

    def change(new: MeasureKind) -> ImportSettings:
        return edits.with_kind(draft.table, draft.roles, upload.current().edits, measure, new)

    st.selectbox(
        "Kind of answer",
        kinds,
        kinds.index(kind) if kind else None,
        format_func=_KINDS.__getitem__,
        placeholder="Pick one",
        width=230,
        **bound_control(f"kind {draft.files} {measure}", kind, change),
    )


def other_measures(draft: Draft) -> None:
    """Name the measures that the study will hold beside the main one."""
    others = [name for name in draft.roles.measures if name != draft.measure]
    if others:
        st.caption(for_markdown(f"Also measured: {listed([shortened(n, 40) for n in others])}."))


def scales_view(draft: Draft) -> None:
    """Describe each scale of several items in a sentence, with its controls behind a button."""
    for name in draft.roles.items:
        composite = draft.imported.answers[name].composite if draft.imported else None
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if composite:
                st.markdown(for_markdown(_sentence(name, composite)))
            label = for_label(f"Check the items of “{name[:40]}”")
            with st.popover(label, key=f"items of {name}"), st.container(width=560):
                _scale_controls(draft, name)
                if composite:
                    _item_statistics(composite, stated_origin(draft.table))


def _sentence(name: str, composite: Composite) -> str:
    sentence = f"“{name}” is the mean of {len(composite.items)} items"
    if turned := [item for item in composite.items if item in composite.reversed]:
        sentence += f", with {listed_in_quotes(turned)} reversed"
    reliability = composite.reliability
    verdict = "They hang together" if reliability.hangs_together else "They do not hang together"
    return (
        f"{sentence}. {verdict}: alpha is {fixed(reliability.alpha)} (95% interval "
        f"{fixed(reliability.low)} to {fixed(reliability.high)})."
    )


def _scale_controls(draft: Draft, name: str) -> None:
    table, roles = draft.table, draft.roles
    items = roles.items[name]
    # An item that is taken off the list becomes unused, so it is remembered here.
    offered: dict[tuple[int, ...], str] = st.session_state.setdefault(
        f"offered items {draft.files} {name}", {}
    )
    offered |= {tuple(positions): item for item, positions in items.items()}
    if len(roles.one_for_each_thing(name)) == 1:
        for position in [*roles.of("unused"), *roles.of("factor")]:
            if roles.columns[position].kind in ("words", "codes", "slider"):
                offered.setdefault((position,), shortened(roles.columns[position].heading))
    chosen = [tuple(positions) for positions in items.values()]
    reverse = {table.position(column, "reversal") for column in draft.settings.reverse or ()}
    turned = [item for item in chosen if reverse.intersection(item)]

    def rename(new: str) -> ImportSettings:
        return edits.with_name(table, roles, upload.current().edits, name, new)

    def change_items(new: list[tuple[int, ...]]) -> ImportSettings:
        wanted = [position for item in new for position in item]
        return edits.with_items(table, roles, upload.current().edits, name, wanted)

    def change_reversed(new: list[tuple[int, ...]]) -> ImportSettings:
        positions = reverse.difference(roles.measures[name]).union(*new)
        return changed_settings(reverse=[table.names[position] for position in sorted(positions)])

    st.text_input("Name of the scale", name, **bound_control(f"scale name {name}", name, rename))
    for label, options, picked, change in (
        ("Its items", list(offered), chosen, change_items),
        ("Reversed items", chosen, turned, change_reversed),
    ):
        st.multiselect(
            label,
            options,
            picked,
            format_func=offered.__getitem__,
            placeholder="None",
            wrap=True,
            **bound_control(f"{label} {draft.files} {name}", picked, change),
        )


def _item_statistics(composite: Composite, origin: Origin) -> None:
    items = composite.reliability.items
    table = {
        "Item": [
            f"{item} (reversed)" if item in composite.reversed else item for item in composite.items
        ],
        "Correlation with the rest": [fixed(value) for value in items["item_rest"]],
        "Alpha without it": [fixed(value) for value in items["alpha_without"]],
    }
    show.small_table(table, "The scale's items", origin)
    st.caption(f"A score needs answers to at least {composite.fewest_answers} of the items.")
