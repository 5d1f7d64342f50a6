"""Unpacks answers that are JSON inside a cell, as jsPsych's survey trials write them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.importing.roles import headings
from fairdash.tables.limits import require_shape
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_text, categorical, relabel

_HOLDS_ANSWERS = ("response", "responses")  # jsPsych used the plural before its version 6.3.


def unpack_json(table: Table) -> Table:
    """Add a column for each key of cells such as {"fair": 2, "trust": 6}.

    The new columns come last, so no column changes its position.
    """
    for position, name in enumerate(table.names):
        if name.casefold() in _HOLDS_ANSWERS:
            table = _unpacked(table, position)
    return table


def _unpacked(table: Table, position: int) -> Table:
    column, name = table.columns[position], table.names[position]
    if not column.categories.str.startswith("{").any():
        return table
    objects = {cell: _answers_in(cell) for cell in column.categories}
    keys = list(
        dict.fromkeys(
            key for code in pd.unique(column.codes) for key in objects[column.categories[code]]
        )
    )
    if not keys:
        return table
    require_shape(len(table), len(table.names) + len(keys))
    names, columns = list(table.names), list(table.columns)
    columns[position] = relabel(column, lambda cell: "" if objects[cell] else cell)
    names[position] = f"{name} of other trials"
    for key in keys:
        codes, labels = pd.factorize(np.array([found.get(key, "") for found in objects.values()]))
        answers = categorical(codes[column.codes], labels.tolist())
        is_a_trait = bool(headings.trait_in(headings.words(key)))
        columns.append(_for_all_their_rows(table, answers) if is_a_trait else answers)
    note = f"The answers inside “{name}” were unpacked into a column for each question."
    return replace(
        table, names=distinct([*names, *keys]), columns=columns, notes=[*table.notes, note]
    )


def _answers_in(cell: str) -> dict[str, str]:
    """Give a JSON object's answers as text. Any other cell has none."""
    try:
        found = json.loads(cell) if cell.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return {as_text(key): _as_cell(value) for key, value in found.items() if as_text(key)}


def _as_cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if value is None else as_text(value)


def _for_all_their_rows(table: Table, answers: pd.Categorical) -> pd.Categorical:
    """Copy an answer that each person gave once, such as their age, to their other trials."""
    ids = table.named(headings.NAMES["participant"])
    if not ids:
        return answers
    people = pd.factorize(table.columns[ids[0]])[0]
    if table.files is not None:
        people = people * len(table.files.categories) + table.files.codes
    by_person = pd.Series(answers.codes).where(np.asarray(answers != "")).groupby(people)
    if by_person.count().max() > 1:
        return answers
    codes = by_person.transform("first").fillna(pd.Series(answers.codes))
    return categorical(codes.to_numpy(dtype=np.intp), answers.categories)
