"""Draws a control for each question that an analysis asks, and the filter menu."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analyses.following import followed
from fairdash.analyses.form import Form, Options
from fairdash.escaping import for_markdown
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.structure import too_many_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.ui.session import address
from fairdash.ui.widgets import controls

_MOST_PILLS, _LONGEST_PILL = 12, 30  # levels, and characters; beyond either, a filter is a list


class PageForm(Form):
    """Menus and switches go in `bar`, and the other controls in a row below it."""

    def __init__(self, ratings: Ratings, bar: DeltaGenerator) -> None:
        super().__init__(ratings)
        self._bar = bar
        if ratings.former_names != FormerNames():
            address.current().settings = followed(
                address.current().settings, ratings.former_names, ratings
            )
        self._places = {"": st.container(horizontal=True, vertical_alignment="bottom")}

    def one(
        self,
        label: str,
        key: str,
        options: Options,
        default: str | None = None,
        *,
        menu: str = "",
        buttons: bool = False,
        resets: Sequence[str] = (),
        help: str | None = None,
    ) -> str:
        with self._place(menu):
            if buttons:
                return controls.segments(label, key, options, default, help=help, resets=resets)
            longest = max(map(len, options.values() if isinstance(options, Mapping) else options))
            width = min(max(150, 7 * longest + 55), 260)
            return controls.select(
                label, key, options, default, width=width, help=help, resets=resets
            )

    def several(
        self,
        label: str,
        key: str,
        options: Sequence[str],
        default: Sequence[str],
        most: int,
        help: str | None = None,
    ) -> list[str]:
        with self._place(""):
            return controls.select_many(
                label,
                key,
                options,
                default,
                most=most,
                width=(185, 280, 280, 400)[min(len(default), 3)],
                placeholder=f"Up to {most}" if default else "Nothing",
                help=help,
            )

    def ticks(
        self, label: str, key: str, options: Mapping[str, str], default: Sequence[str]
    ) -> list[str]:
        with st.container(border=True, gap="xxsmall"):
            return controls.ticks(label, key, options, default)

    def amount(
        self, label: str, key: str, highest: int, *, menu: str = "", help: str | None = None
    ) -> float:
        with self._place(menu):
            return controls.number(label, key, 0.0, 0, highest, help=help, step=1.0)

    def switch(self, label: str, key: str) -> bool:
        with self._bar.container(
            height=40, border=False, width="content", vertical_alignment="center"
        ):
            return controls.toggle(label, key)

    def given(self, key: str) -> str | None:
        return "".join(address.get(key)[-1:]) or None

    @contextmanager
    def filtering(self) -> Iterator[None]:
        """Reads the filters first. Their menu comes last, even if a question fails."""
        factors = usable_factors(self.ratings)
        for key in [key for key in address.current().settings if key.startswith("only.")]:
            if key.removeprefix("only.") not in factors:
                address.discard(key)
        offered = {factor: self.ratings.levels(factor) for factor in factors}
        chosen = {f: controls.settings(f"only.{f}", levels) for f, levels in offered.items()}
        self.filters = {factor: levels for factor, levels in chosen.items() if levels}
        try:
            yield
        finally:
            # A label that changed would make it another menu, which starts closed.
            menu = self._bar.popover("Filter", key="filter-menu", on_change="rerun")
            # A closed menu's controls are left undrawn, as every element slows every click.
            if menu.open:
                with menu.container(width=340, gap="xsmall"):
                    _filters(offered)
            kept = "; ".join(
                f"{factor}: {', '.join(levels)}" for factor, levels in self.filters.items()
            )
            note = st.empty()  # always there, or the charts below would move and be drawn anew
            if said := [f"Showing only {kept}."] * bool(kept) + too_many_levels(self.ratings):
                note.caption(for_markdown(" ".join(said)))

    def _place(self, menu: str) -> DeltaGenerator:
        if menu not in self._places:
            self._places[menu] = self._bar.popover(menu)
        return self._places[menu]


def _filters(offered: Mapping[str, Sequence[str]]) -> None:
    st.caption("Choose what to keep. With none chosen, all are kept.")
    for factor, levels in offered.items():
        fits = len(levels) <= _MOST_PILLS and max(map(len, levels)) <= _LONGEST_PILL
        (controls.pills if fits else controls.select_many)(factor, f"only.{factor}", levels)
