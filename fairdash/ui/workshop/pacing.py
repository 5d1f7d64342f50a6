"""The presenter's buttons for a paced room: ask, reveal, ask again, go on."""

from collections.abc import Callable

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.rooms.room import MOST_ROUNDS, NOT_BEGUN, Room
from fairdash.ui.session import sources
from fairdash.ui.widgets import failures


def pacing_view(key: str, room: Room) -> None:
    store, at, last = sources.rooms(), room.asking, room.programme.length - 1

    def button(label: str, is_next: bool, action: Callable[..., None], *arguments: object) -> None:
        # The state is in the key, so that the second half of a double click presses nothing.
        st.button(
            label,
            key=f"tap-{label}-{at}-{room.round}-{room.revealed}",
            type="primary" if is_next else "secondary",
            on_click=failures.attempt,
            args=(action, key, *arguments),
        )

    st.markdown(_state(room))
    with st.container(horizontal=True, vertical_alignment="center"):
        if at == NOT_BEGUN:
            button("Ask the first question", True, store.ask, 0)
            return
        button("Back", False, store.ask, at - 1)
        label = "Hide the results" if room.revealed else "Reveal the results"
        button(label, not room.revealed, store.set_revealed, not room.revealed)
        if at > last:
            return
        if room.was_revealed and room.round < MOST_ROUNDS:
            button("Ask again", False, store.ask_again, at, room.round + 1)
        button("Next question" if at < last else "Finish", room.revealed, store.ask, at + 1)
        with st.popover("Go to", type="tertiary"), st.container(gap=None):
            for step in range(last + 1):
                label = for_markdown(f"{step + 1}. {room.programme.topic(step)}")
                arguments = (store.ask, key, step)
                st.button(label, type="tertiary", on_click=failures.attempt, args=arguments)
            st.button(
                "The end",
                type="tertiary",
                on_click=failures.attempt,
                args=(store.ask, key, last + 1),
            )


def _state(room: Room) -> str:
    if room.asking == NOT_BEGUN:
        return "**Not begun.** People can join, and their phones wait for your first question."
    if room.question is None:
        return "**The questions are over.** Revealing now shows all of them together."
    place = (
        f"Question {room.asking + 1} of {room.programme.length}{', asked again' * (room.round > 1)}"
    )
    if not room.is_open:
        doing = "The room is closed, so it takes no answers."
    elif room.revealed:
        doing = "Its results are up, so it takes no answers."
    elif room.was_revealed:
        doing = "The room has seen its results, so it takes no answers until you ask again."
    else:
        doing = "Phones can answer."
    return f"**{place}:** {for_markdown(room.programme.topic(room.asking))}  \n{doing}"
