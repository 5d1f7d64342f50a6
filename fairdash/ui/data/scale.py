"""Each measure's scale, and the columns that are coded another way."""

from typing import Any

import numpy as np
import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.scales.answers import Answers
from fairdash.importing.scales.codes import MAX_POINTS, UnclearScale
from fairdash.importing.settings.edits import with_scale
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings import vocabulary
from fairdash.tables.text import as_number, as_text, natural_key, without_formatting
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft, bound_control, changed_settings
from fairdash.ui.data.review import all_answers

_MOST_OPTIONS = 200
_MOST_RECODED = 16


def scale_view(draft: Draft) -> None:
    """Show the controls for one measure's scale, and a chart of its ratings."""
    names = list(draft.measures)
    if not names:
        return
    unclear = draft.problem.measure if isinstance(draft.problem, UnclearScale) else ""
    name = draft.measure
    if len(names) > 1:
        name = st.selectbox(
            "Measure", names, names.index(unclear or name), key=f"scale of {unclear}"
        )
    columns = [draft.roles.columns[position] for position in draft.roles.measures[name]]
    items = [column.name for column in columns]
    _scale_form(draft, name, columns)
    if len(items) > 1:
        _reverse_some_columns(draft, name, items)
    _reverse_some_rows(draft, name)
    _recode(draft, items)
    if draft.imported:
        ratings = draft.imported.ratings
        ratings = ratings.measuring(name) if ratings.measures else ratings
        all_answers(ratings)


def _scale_form(draft: Draft, name: str, columns: list[ColumnProfile]) -> None:
    """Ask for a measure's scale and for the answers that are off it."""
    placed = draft.imported.answers[name] if draft.imported else None
    answers = {answer for column in columns for answer in column.counts}
    options = sorted(answers, key=natural_key)[:_MOST_OPTIONS]

    def pick(setting: str, label: str, detected: list[str], hint: str) -> list[str] | None:
        given = [str(value) for value in getattr(draft.measures[name], setting) or ()]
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

    with st.form("scale", border=False):  # A form waits until the whole scale is picked.
        label = "Scale, low to high. Pick the answers in order, and type any that nobody gave"
        if placed and not placed.scale.points:
            label = "The lowest and the highest possible answers. Type any that nobody gave"
        elif placed and placed.options:
            label = "The options, in order. Type any that nobody chose"
        scale = pick("scale", label, placed.scale.labels if placed else [], "Pick each in order")
        missing = pick("missing", "Off the scale", placed.off_the_scale if placed else [], "None")
        if st.form_submit_button("Set the scale"):
            upload.edit(_with_scale(draft, name, scale=scale, missing=missing))
            st.rerun()


def _reverse_some_columns(draft: Draft, measure: str, items: list[str]) -> None:
    reverse = draft.settings.reverse or ()
    chosen = [item for item in items if item in reverse]
    others = [column for column in reverse if column not in items]
    control = bound_control(
        f"reverse {measure}", chosen, lambda new: changed_settings(reverse=[*others, *new])
    )
    st.multiselect("Columns that run the other way", items, chosen, placeholder="None", **control)


def _reverse_some_rows(draft: Draft, measure: str) -> None:
    """Offer to reverse the rows of conditions that were asked the question the other way round."""
    table = draft.table
    given = draft.measures[measure].reverse_where or {}
    reversed_where = {
        table.names[table.position(c, "")]: list(map(str, v)) for c, v in given.items()
    }
    factors = [
        table.names[position]
        for position in draft.roles.of("factor")
        if draft.roles.columns[position].distinct <= 30
    ]
    options = list(dict.fromkeys([*reversed_where, *factors]))
    if not options:
        return
    with st.popover("Reverse some rows", key="reverse rows"), st.container(width=360):
        column = st.selectbox("By the column", options)
        values = reversed_where.get(column, [])

        def change(new: list[str]) -> ImportSettings:
            where = {
                name: levels for name, levels in (reversed_where | {column: new}).items() if levels
            }
            return _with_scale(draft, measure, reverse_where=where or None)

        st.multiselect(
            "The ratings run the other way where it is",
            list(dict.fromkeys([*values, *table.values(table.position(column, ""))])),
            values,
            **bound_control(f"reverse {measure} where {column}", values, change),
        )


def scale_ends(draft: Draft) -> None:
    """Bare numbers do not show an end that nobody chose, so the author is asked for both."""
    assert draft.imported
    measure = draft.measure
    answers = draft.imported.answers[measure]
    if answers.kind == "choice":
        return
    if answers.kind == "continuous" and not answers.scale.points:
        _continuous_ends(draft, answers)
        return
    labels = answers.scale.labels if answers.composite else answers.labels
    numbers = [as_number(label) or 0 for label in labels]
    if labels != [as_text(numbers[0] + step) for step in range(len(labels))]:
        sentence = f"On {len(labels)} points, from “{labels[0]}” to “{labels[-1]}”."
        st.caption(for_markdown(sentence), width=200)
        return
    ends = [int(numbers[0]), int(numbers[-1])]
    if answers.composite:
        used = np.array(sorted(answers.scale.points.values())) + ends[0] - 1
    else:
        used = np.unique(answers.points[answers.is_given]).astype(int) + ends[0] - 1
    limits = [
        (ends[1] - MAX_POINTS + 1, min(used[0], ends[1] - 1)),
        (max(used[-1], ends[0] + 1), ends[0] + MAX_POINTS - 1),
    ]
    for side, label in enumerate(["Lowest point", "Highest point"]):

        def change(new: int, side: int = side) -> ImportSettings:
            low, high = (new, ends[1]) if side == 0 else (ends[0], new)
            return _with_scale(draft, measure, scale=[str(n) for n in range(low, high + 1)])

        least, most = map(int, limits[side])
        control = bound_control(f"{label} {measure}", ends[side], change)
        st.number_input(label, least, most, ends[side], width=104, **control)


def _continuous_ends(draft: Draft, answers: Answers) -> None:
    """Ask for the lowest and highest possible answers. An amount may have none."""
    given = (float(np.nanmin(answers.points)), float(np.nanmax(answers.points)))
    kind = draft.roles.kinds.get(draft.measure, "continuous")
    for side, label in enumerate(["Lowest possible", "Highest possible"]):

        def change(new: float | None, side: int = side) -> ImportSettings:
            ends, labels = answers.ends or given, list(answers.labels or map(as_text, given))
            if new is not None and new != ends[side]:
                labels[side] = as_text(new)
            scale = None if new is None else labels
            return _with_scale(draft, draft.measure, scale=scale, kind=kind)

        end = answers.ends[side] if answers.ends else None
        st.number_input(
            label,
            given[1] if side == 1 else None,
            given[0] if side == 0 else None,
            end,
            format="%g",
            placeholder="None",
            width=120,
            **bound_control(f"{label} {draft.measure}", end, change),
        )


def middle_switch(draft: Draft) -> None:
    """Ask whether an answer such as "Not sure" is the middle of each scale, or no answer."""
    if draft.imported:
        for measure, answers in draft.imported.answers.items():
            if measure in draft.measures and answers.kind != "choice":
                _middle_switch(draft, measure, answers)


def _middle_switch(draft: Draft, measure: str, answers: Answers) -> None:
    labels = answers.scale.labels
    half = len(labels) // 2
    is_on = len(labels) % 2 == 1 and vocabulary.is_undecided(labels[half])
    low = labels[:half]
    high = labels[half + 1 :] if is_on else labels[half:]
    strength = vocabulary.strengths([*low, *high]) or {}
    is_two_sided = len(low) == len(high) and sum(value < 0 for value in strength.values()) == half
    undecided = [answer for answer in answers.off_the_scale if vocabulary.is_undecided(answer)]
    if not is_two_sided or not (is_on or len(undecided) == 1):
        return
    word = labels[half] if is_on else undecided[0]
    missing = [answer for answer in answers.off_the_scale if answer != word]

    def change(on: bool) -> ImportSettings:
        scale = [*low, word, *high] if on else [*low, *high]
        return _with_scale(draft, measure, scale=scale, missing=missing or None)

    which = f" of {measure}" if len(draft.roles.measures) > 1 else ""
    if is_on:
        label = for_markdown(f"“{word}” is the middle of the scale{which}.")
    else:
        label = for_markdown(f"“{word}” is off the scale{which}.") + " Count it as the middle"
    st.toggle(label, is_on, **bound_control(f"middle {measure}", is_on, change))


def _with_scale(draft: Draft, measure: str, **change: Any) -> ImportSettings:
    return with_scale(draft.table, draft.roles, upload.current().edits, measure, **change)


def _recode(draft: Draft, items: list[str]) -> None:
    recoded = draft.settings.recode or {}
    title = f"Recode a column ({len(recoded)})" if recoded else "Recode a column"
    with st.popover(title, key="recode"):
        item = st.selectbox("Column", items, None, placeholder="One with other codes", width=320)
        if item is None:
            return
        cells = sorted(draft.table.values(draft.table.position(item, "")), key=natural_key)
        for cell in cells[:_MOST_RECODED]:

            def change(new: str, cell: str = cell) -> ImportSettings:
                codes = {**(upload.current().edits.recode or {}).get(item, {}), cell: new}
                return draft.with_entry(
                    "recode", item, {old: to for old, to in codes.items() if to} or None
                )

            to = str(recoded.get(item, {}).get(cell) or "")
            label = for_markdown(f"Read “{without_formatting(cell)}” as")
            st.text_input(
                label, to, placeholder="It is", **bound_control(f"recode {item} {cell}", to, change)
            )
