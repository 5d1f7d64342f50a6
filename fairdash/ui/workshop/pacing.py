"""The presenter's buttons for a paced room: ask, reveal, ask again, go on."""

from collections.abc import Callable

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.rooms.room import MOST_ROUNDS, NOT_BEGUN, Room
from fairdash.ui.session import sources
from fairdash.ui.widgets import failures


def pacing_view(key: str, room: Room) -> None:
    store = sources.rooms()
    step = room.asking
    last = room.programme.length - 1

    def button(
        label: str, is_primary: bool, action: Callable[..., None], *arguments: object
    ) -> None:
        # The state is in the key, so that the second half of a double click presses nothing.
        st.button(
            label,
            key=f"tap-{label}-{step}-{room.round}-{room.revealed}",
            type="primary" if is_primary else "secondary",
            on_click=failures.attempt,
            args=(action, key, *arguments),
        )

    st.markdown(_status(room))
    with st.container(horizontal=True, vertical_alignment="center"):
        if step == NOT_BEGUN:
            button("Ask the first question", True, store.ask, 0)
            return
        button("Back", False, store.ask, step - 1)
        label = "Hide the results" if room.revealed else "Reveal the results"
        button(label, not room.revealed, store.set_revealed, not room.revealed)
        if step > last:
            return
        if room.was_revealed and room.round < MOST_ROUNDS:
            button("Ask again", False, store.ask_again, step, room.round + 1)
        button("Next question" if step < last else "Finish", room.revealed, store.ask, step + 1)
        _go_to_menu(key, room)


def _go_to_menu(key: str, room: Room) -> None:
    programme = room.programme
    topics = [f"{step + 1}. {programme.topic(step)}" for step in range(programme.length)]
    labels = [*map(for_markdown, topics), "The end"]
    with st.popover("Go to", type="tertiary"), st.container(gap=None):
        for step, label in enumerate(labels):
            arguments = (sources.rooms().ask, key, step)
            st.button(label, type="tertiary", on_click=failures.attempt, args=arguments)


def _status(room: Room) -> str:
    """Which question is up and whether it takes answers, in Markdown."""
    if room.asking == NOT_BEGUN:
        return "**Not begun.** People can join, and their phones wait for your first question."
    if room.question is None:
        return "**The questions are over.** Revealing now shows all of them together."
    position = f"Question {room.asking + 1} of {room.programme.length}"
    if room.round > 1:
        position += ", asked again"
    if not room.is_open:
        status = "The room is closed, so it takes no answers."
    elif room.revealed:
        status = "Its results are up, so it takes no answers."
    elif room.was_revealed:
        status = "The room has seen its results, so it takes no answers until you ask again."
    else:
        status = "Phones can answer."
    return f"**{position}:** {for_markdown(room.programme.topic(room.asking))}  \n{status}"
