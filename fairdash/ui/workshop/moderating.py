"""Choosing comments for the projector, and taking people out of a room."""

from math import ceil

import streamlit as st

from fairdash import hosting
from fairdash.escaping import for_label
from fairdash.rooms.results import RoomResults
from fairdash.rooms.room import Room
from fairdash.ui.session import sources
from fairdash.ui.widgets import failures
from fairdash.wording.numbers import counted

_COMMENTS_PER_PAGE = 20


def comments_view(key: str, room: Room, results: RoomResults) -> None:
    """A checkbox for each comment, which puts it on the projector."""
    table = results.comments()
    if room.question is not None:
        st.caption("On this question. All of them are here once you finish.")
        table = table[table["step"] == room.question]
    rows = table.to_dict("records")
    st.button("Refresh", icon=":material/refresh:", key="refresh-comments")
    if not rows:
        st.caption("No comments yet.")
        return
    page = st.pagination(ceil(len(rows) / _COMMENTS_PER_PAGE))
    start = _COMMENTS_PER_PAGE * (page - 1)
    for row in rows[start : start + _COMMENTS_PER_PAGE]:
        number, step, round, shown = (row[name] for name in ("number", "step", "round", "shown"))
        st.checkbox(
            for_label(f"{row['comment']} (P{number}, on {row['about']})"),
            shown,
            key=f"comment:{room.code}:{number}:{step}:{round}:{shown}",
            on_change=failures.attempt,
            args=(sources.rooms().show_comment, key, number, step, not shown, round),
        )


def people_view(key: str, room: Room) -> None:
    """Controls to remove a participant, and to put one back."""
    store = sources.rooms()
    people = store.attendance(room)
    st.caption(
        "Each phone shows its number at the foot of the page. Somebody who is removed can answer "
        "no more, and is left out of all results and downloads until you put them back."
    )
    answers = {row.number: row.answers for row in people if not row.removed}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Its labels hold no count, as a label that changed would drop the choice.
        number = st.selectbox(
            "Participant", list(answers), None, "P{}".format, f"remove from {room.code}", width=170
        )
        st.button(
            f"Remove P{number}, with {counted(answers[number], 'answer')}" if number else "Remove",
            key=f"remove {number}",
            disabled=not number,
            on_click=failures.attempt,
            args=(store.set_removed, key, number, True),
        )
        st.button("Refresh", icon=":material/refresh:", key="refresh-people")
    silent = sum(count == 0 for count in answers.values())
    if silent and len(answers) >= hosting.limit("MAX_PEOPLE"):
        st.button(
            f"The room is full. Remove the {silent:,} who have not answered",
            on_click=failures.attempt,
            args=(store.remove_silent, key),
        )
    with st.container(horizontal=True):
        for number in [row.number for row in people if row.removed]:
            arguments = (store.set_removed, key, number, False)
            # The key changes with the room, so a double click cannot press the next button too.
            st.button(
                f"Put P{number} back",
                f"tap-back-{number}-{room.changes}",
                on_click=failures.attempt,
                args=arguments,
            )
