"""A list of students to reorder by mouse, touch or keyboard."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import streamlit as st

from fairdash.ranking.candidates import Ranking
from fairdash.ui.widgets.components import mount
from fairdash.wording.numbers import dollars

_KEY = "sortable"


def sortable(
    students: Ranking,
    order: Sequence[int],
    awards: Iterable[float],
    colours: Mapping[str, str],
    on_move: Callable[[list[int]], None],
) -> None:
    """Put the list on the page. `on_move` is called with the new order after each move.

    An order lists the students' indexes from the top down. `awards` has an amount for each rank,
    and `colours` has a colour for each group.
    """

    def moved() -> None:
        new_order = st.session_state[_KEY]["move"]["order"]
        if sorted(new_order) == list(range(len(students))):
            on_move(new_order)

    last_move = st.session_state.get(_KEY, {}).get("move") or {}
    people = zip(students.names, students.scores, students.groups, strict=True)
    data = {
        "students": [
            {"name": name, "grade": f"{score:g}", "group": group, "colour": colours[group]}
            for name, score, group in people
        ],
        "order": list(order),
        "awards": [dollars(award) for award in awards],
        "lastSerial": last_move.get("serial", 0),
    }
    mount("sortable", key=_KEY, data=data, on_move_change=moved)
