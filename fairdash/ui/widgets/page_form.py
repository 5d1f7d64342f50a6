"""Draws a control for each question that an analysis asks, and the filter menu."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analyses.form import MORE_OPTIONS, Form, Options
from fairdash.analyses.renamed_settings import followed
from fairdash.escaping import for_markdown
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.structure import too_many_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.ui.session import address
from fairdash.ui.widgets import controls

# A filter with more levels than this, or with longer names, is a drop-down list.
_MOST_PILLS = 12
_LONGEST_PILL = 30
_MORE = "More options"


class PageForm(Form):
    """A `Form` that asks its questions with controls, and keeps the answers in the address.

    Menus and switches go in `bar`, and the other controls in a row below it.
    """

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
        options: Options,
        default: Sequence[str],
        most: int,
        help: str | None = None,
        menu: str = "",
    ) -> list[str]:
        with self._place(menu):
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

    def chosen(self, key: str) -> Sequence[str]:
        return address.get(key)

    def ticks(
        self, label: str, key: str, options: Mapping[str, str], default: Sequence[str]
    ) -> list[str]:
        with st.container(border=True, gap="xxsmall"):
            return controls.ticks(label, key, options, default)

    def amount(
        self, label: str, key: str, highest: int, *, menu: str = "", help: str | None = None
    ) -> float:
        with self._place(menu):
            step = 1.0 if highest > 10 else 0.1 if highest > 1 else 0.01
            return controls.number(label, key, 0.0, 0, highest, help=help, step=step)

    def switch(self, label: str, key: str) -> bool:
        with self._bar.container(
            height=40, border=False, width="content", vertical_alignment="center"
        ):
            return controls.toggle(label, key)

    @contextmanager
    def filtering(self) -> Iterator[None]:
        """Read the filters before the block, and draw their menu after it, even if it fails."""
        factors = usable_factors(self.ratings)
        for key in list(address.current().settings):
            if key.startswith("only.") and key.removeprefix("only.") not in factors:
                address.discard(key)
        offered = {factor: self.ratings.levels(factor) for factor in factors}
        self.filters = {}
        for factor, levels in offered.items():
            if chosen := controls.settings(f"only.{factor}", levels):
                self.filters[factor] = chosen
        try:
            yield
        finally:
            # A label that changed would make it another menu, which starts closed.
            menu = self._bar.popover("Filter", key="filter-menu", on_change="rerun")
            # A closed menu's controls are left undrawn, as every element slows every click.
            if menu.open:
                with menu.container(width=340, gap="xsmall"):
                    _filter_controls(offered)
            self._describe_filters()

    def _describe_filters(self) -> None:
        sentences = []
        if self.filters:
            parts = [f"{factor}: {', '.join(levels)}" for factor, levels in self.filters.items()]
            sentences.append(f"Showing only {'; '.join(parts)}.")
        sentences += too_many_levels(self.ratings)
        note = st.empty()  # Without it, the charts below would move and be drawn anew.
        if sentences:
            note.caption(for_markdown(" ".join(sentences)))

    def _place(self, menu: str) -> DeltaGenerator:
        if menu in MORE_OPTIONS and menu not in self._places:
            if _MORE not in self._places:
                self._places[_MORE] = self._bar.popover(_MORE).container(width=420)
            self._places[menu] = self._places[_MORE].container(gap="xsmall")
            self._places[menu].markdown(f"**{menu}**")
        elif menu not in self._places:
            self._places[menu] = self._bar.popover(menu)
        return self._places[menu]


def _filter_controls(offered: Mapping[str, Sequence[str]]) -> None:
    st.caption("Choose what to keep. With none chosen, all are kept.")
    for factor, levels in offered.items():
        if len(levels) <= _MOST_PILLS and max(map(len, levels)) <= _LONGEST_PILL:
            controls.pills(factor, f"only.{factor}", levels)
        else:
            controls.select_many(factor, f"only.{factor}", levels)
