"""The playground's students and their order. Both are in the address, so a link carries them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.importing.files.loading import load_table
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.columns import Columns
from fairdash.ranking.order import Order
from fairdash.ranking.reading import read_ranking
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.ui.session import address

MAX_STUDENTS = 30
EDITED = ["name", "score", "group"]
_UNDOABLE_KEYS = ["scenario", "split", "grades", "advantage", "awards", "order", *EDITED]
_UNDO_STEPS = 100


@dataclass(frozen=True)
class Board:
    """The students on screen, and the order that the visitor has put them in."""

    students: Ranking
    order: tuple[int, ...]  # Positions in `students`, from the top of the ranking down.
    preset: Scenario | None  # The study's scenario, or None once the students have been edited.

    @property
    def ranking(self) -> Ranking:
        return self.students.reordered(self.order)

    @property
    def scenarios(self) -> dict[tuple[int, ...], Scenario]:
        """The study's rankings of these students, by their order."""
        return {other.order: other for other in self.preset.siblings} if self.preset else {}


def board(scenario: Scenario) -> Board:
    """The scenario's students, with any edits and any order that the address holds."""
    edited = _edited_students()
    students = edited or scenario.students
    order = tuple(range(len(students))) if edited else scenario.order
    asked = "".join(address.get("order")).split("-")
    if sorted(asked) == sorted(str(position + 1) for position in order):
        order = tuple(int(number) - 1 for number in asked)
    else:
        address.discard("order")
    _record_for_undo()
    return Board(students, order, None if edited else scenario)


def read_students(rows: pd.DataFrame) -> Ranking:
    """Read students from a table with the columns in `EDITED`, in the order of its rows."""
    return read_ranking(load_table(rows), MAX_STUDENTS, Order(Columns(0, 1, 2)))[0]


def reorder(order: Sequence[int]) -> None:
    address.change("order", ["-".join(str(position + 1) for position in order)])


def replace_students(students: Ranking) -> None:
    address.change("name", students.names)
    address.change("score", [f"{score:.15g}" for score in students.scores])
    address.change("group", students.groups)
    address.change("order")


def can_undo() -> bool:
    return len(_history()) > 1


def undo() -> None:
    if can_undo():
        _history().pop()
        for key, values in _history()[-1].items():
            address.change(key, values)


def reset() -> None:
    for key in ("order", *EDITED):
        address.change(key)


def _record_for_undo() -> None:
    history = _history()
    settings = {key: address.get(key) for key in _UNDOABLE_KEYS}
    if not history or history[-1] != settings:
        history[:] = [*history[-_UNDO_STEPS:], settings]


def _history() -> list[address.Settings]:
    history: list[address.Settings] = st.session_state.setdefault("playground_history", [])
    return history


def _edited_students() -> Ranking | None:
    columns = {key: address.get(key) for key in EDITED}
    lengths = {len(values) for values in columns.values()}
    if any(columns.values()) and len(lengths) == 1:
        with suppress(InputError):
            return read_students(pd.DataFrame(columns))
    for key in EDITED:
        address.discard(key)
    return None
