"""Each measure's scale, and the columns that are coded another way."""

from typing import Any

import numpy as np
import streamlit as st

from fairdash.analyses.shares.distribution import cell_columns
from fairdash.analyses.shares.quantity import Quantity
from fairdash.escaping import for_markdown
from fairdash.importing.scales.codes import MAX_POINTS, UnclearScale
from fairdash.importing.settings.edits import with_scale
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings import vocabulary
from fairdash.stats.summaries import default_cut
from fairdash.tables.text import as_number, as_text, natural_key, without_formatting
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft, bound, changed
from fairdash.ui.widgets import show

_MOST_OPTIONS = 200
_MOST_RECODED = 16


def scale_view(draft: Draft) -> None:
    measures = draft.measures
    if not (names := list(measures)):
        return
    unclear = draft.problem.measure if isinstance(draft.problem, UnclearScale) else ""
    name = draft.measure
    if len(names) > 1:
        name = st.selectbox(
            "Measure", names, names.index(unclear or name), key=f"scale of {unclear}"
        )
    found = draft.imported.answers[name] if draft.imported else None
    columns = [draft.roles.columns[at] for at in draft.roles.measures[name]]
    answers = {answer for column in columns for answer in column.counts}
    options = sorted(answers, key=natural_key)[:_MOST_OPTIONS]

    def pick(setting: str, label: str, detected: list[str], hint: str) -> list[str] | None:
        given = [str(value) for value in getattr(measures[name], setting) or ()]
        picked = st.multiselect(
            label,
            list(dict.fromkeys([*given, *detected, *options])),
            given,
            placeholder=f"Found: {', '.join(detected)}" if detected else hint,
            accept_new_options=True,
            wrap=True,
            key=f"{setting} {hash((draft.files, name, *given))}",
        )
        return picked or None

    with st.form("scale", border=False):  # half a scale would only bring an error
        label = "Scale, low to high. Pick the answers in order, and type any that nobody gave"
        scale = pick("scale", label, found.scale.labels if found else [], "Pick each in order")
        missing = pick("missing", "Off the scale", found.off_the_scale if found else [], "None")
        if st.form_submit_button("Set the scale"):
            upload.edit(_with_scale(draft, name, scale=scale, missing=missing))
            st.rerun()
    items = [column.name for column in columns]
    if len(items) > 1:
        turned = [item for item in items if item in (draft.settings.reverse or ())]
        others = [column for column in draft.settings.reverse or () if column not in items]
        reverse = bound(f"reverse {name}", turned, lambda new: changed(reverse=[*others, *new]))
        st.multiselect(
            "Columns that run the other way", items, turned, placeholder="None", **reverse
        )
    _reverse_some_rows(draft, name)
    _recode(draft, items)
    if draft.imported:
        ratings = draft.imported.ratings
        ratings = ratings.measuring(name) if ratings.measures else ratings
        share = Quantity(ratings, "share", default_cut(ratings))
        show.chart(cell_columns(share, "All the ratings, low to high"), "all-ratings")


def _reverse_some_rows(draft: Draft, measure: str) -> None:
    """For a question that some conditions were asked the other way round."""
    table, given = draft.table, draft.measures[measure].reverse_where or {}
    turned = {table.names[table.position(c, "")]: list(map(str, v)) for c, v in given.items()}
    few = [
        table.names[at] for at in draft.roles.of("factor") if draft.roles.columns[at].distinct <= 30
    ]
    if not (options := list(dict.fromkeys([*turned, *few]))):
        return
    with st.popover("Reverse some rows", key="reverse rows"), st.container(width=360):
        column = st.selectbox("By the column", options)
        values = turned.get(column, [])

        def change(new: list[str]) -> ImportSettings:
            where = {name: own for name, own in (turned | {column: new}).items() if own}
            return _with_scale(draft, measure, reverse_where=where or None)

        st.multiselect(
            "The ratings run the other way where it is",
            list(dict.fromkeys([*values, *table.values(table.position(column, ""))])),
            values,
            **bound(f"reverse {measure} where {column}", values, change),
        )


def scale_ends(draft: Draft) -> None:
    """Bare numbers do not show an end that nobody chose, so the author is asked for both."""
    assert draft.imported
    measure = draft.measure
    labels = draft.imported.answers[measure].labels
    numbers = [as_number(label) or 0 for label in labels]
    if labels != [as_text(numbers[0] + step) for step in range(len(labels))]:
        said = f"On {len(labels)} points, from “{labels[0]}” to “{labels[-1]}”."
        st.caption(for_markdown(said), width=200)
        return
    ends = [int(numbers[0]), int(numbers[-1])]
    used = np.unique(draft.imported.ratings.frame["rating"]) + ends[0] - 1
    limits = [
        (ends[1] - MAX_POINTS + 1, min(used[0], ends[1] - 1)),
        (max(used[-1], ends[0] + 1), ends[0] + MAX_POINTS - 1),
    ]
    for side, label in enumerate(["Lowest point", "Highest point"]):

        def change(new: int, side: int = side) -> ImportSettings:
            low, high = (new, ends[1]) if side == 0 else (ends[0], new)
            return _with_scale(draft, measure, scale=[str(n) for n in range(low, high + 1)])

        least, most = map(int, limits[side])
        control = bound(f"{label} {measure}", ends[side], change)
        st.number_input(label, least, most, ends[side], width=104, **control)


def middle_switch(draft: Draft) -> None:
    """ "Not sure" is no answer on some scales, and the middle of others."""
    for name, found in draft.imported.answers.items() if draft.imported else ():
        labels = found.scale.labels
        half = len(labels) // 2
        is_on = len(labels) % 2 == 1 and vocabulary.is_undecided(labels[half])
        spare = [answer for answer in found.off_the_scale if vocabulary.is_undecided(answer)]
        rest = labels[:half] + labels[half + is_on :]
        strength = vocabulary.strengths(rest) or {}
        is_two_sided = len(rest) % 2 == 0 and sum(value < 0 for value in strength.values()) == half
        if is_two_sided and (is_on or len(spare) == 1):
            word = labels[half] if is_on else spare[0]
            off = [answer for answer in found.off_the_scale if answer != word]

            def change(
                on: bool,
                name: str = name,
                rest: list[str] = rest,
                word: str = word,
                off: list[str] = off,
            ) -> ImportSettings:
                scale = [*rest[: len(rest) // 2], *[word] * on, *rest[len(rest) // 2 :]]
                return _with_scale(draft, name, scale=scale, missing=off or None)

            said = "is the middle of the scale" if is_on else "is off the scale"
            which = f" of {name}" * (len(draft.roles.measures) > 1)
            label = for_markdown(f"“{word}” {said}{which}.") + " Count it as the middle" * (
                not is_on
            )
            st.toggle(label, is_on, **bound(f"middle {name}", is_on, change))


def _with_scale(draft: Draft, measure: str, **change: Any) -> ImportSettings:
    return with_scale(draft.table, draft.roles, upload.current().edits, measure, **change)


def _recode(draft: Draft, items: list[str]) -> None:
    recoded = draft.settings.recode or {}
    with st.popover("Recode a column" + f" ({len(recoded)})" * bool(recoded), key="recode"):
        item = st.selectbox("Column", items, None, placeholder="One with other codes", width=320)
        if item is None:
            return
        cells = sorted(draft.table.values(draft.table.position(item, "")), key=natural_key)
        for cell in cells[:_MOST_RECODED]:

            def change(new: str, cell: str = cell) -> ImportSettings:
                codes = {**(upload.current().edits.recode or {}).get(item, {}), cell: new}
                return draft.entry(
                    "recode", item, {old: to for old, to in codes.items() if to} or None
                )

            to = str(recoded.get(item, {}).get(cell) or "")
            label = for_markdown(f"Read “{without_formatting(cell)}” as")
            st.text_input(
                label, to, placeholder="It is", **bound(f"recode {item} {cell}", to, change)
            )
