"""The presenter's controls for a room."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.results import RoomResults
from fairdash.rooms.room import MOST_ROUNDS, NotFound, Room
from fairdash.rooms.store import screen_token
from fairdash.ui.notions import loaded
from fairdash.ui.session import address, open_study, sources
from fairdash.ui.widgets import failures, menu, show
from fairdash.ui.widgets.components.copying import copyable
from fairdash.ui.workshop import access, moderating, projector, results
from fairdash.ui.workshop.pacing import pacing_view

# A button with a "tap-" key ignores clicks just after it appears. These have the room's state in
# their keys, so the second half of a double click cannot press what replaces them.
_STYLE = (
    '.st-key-page [class*="st-key-tap-"] button { min-height: 2.5rem; animation-duration: 0.7s }'
)


def console_view(key: str, room: Room) -> None:
    """Show the controls for the room that has this secret key."""

    def read_results() -> RoomResults:
        return RoomResults(room.programme, sources.rooms().answers_with_key(key), room.origin)

    st.html(f"<style>{_STYLE}</style>")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(f"{for_markdown(room.title)} (code {room.code})", anchor=False, width="content")
        st.button("All rooms", type="tertiary", icon=":material/list:", on_click=address.clear)
    projector.warn_if_unreachable(room)
    _buttons(key, room)
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        if room.programme.paced:
            with st.container(key="pacing"):
                pacing_view(key, room)
        with st.container(width="content"):
            _live_counts(key, room.changes)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        with st.container(width=620):
            copyable("The join link", projector.join_address(room).link)
        _key_popover(key, room)
    _export_buttons(key, room, read_results)

    # The results are folded away, in case this screen is the one being projected.
    if section := _open_expander("Look at the results here"):
        with section:
            toolbar = st.container(horizontal=True, vertical_alignment="center")
            with toolbar:
                view = results.choose_view(room.programme)
                st.button("Refresh", icon=":material/refresh:", key="refresh-results")
            results.results_view(read_results(), *view, toolbar, with_real_names=True)
    if room.programme.comments and (section := _open_expander("Choose comments for the projector")):
        with section:
            moderating.comments_view(key, room, read_results())
    if section := _open_expander("Remove a participant"):
        with section:
            moderating.people_view(key, room)
    if failures.has_failed():  # An empty bar would cover the foot of the page.
        with st.bottom:  # This is in view, however far down the failed control was.
            failures.show_failure()


def _open_expander(label: str) -> DeltaGenerator | None:
    """An expander, or None while it is closed, so that its contents are not computed."""
    section = st.expander(label, key=label, on_change="rerun")
    return section if section.open else None


def _buttons(key: str, room: Room) -> None:
    store = sources.rooms()
    screen = f"Workshop?screen={screen_token(key)}"
    state = f"{room.is_open}-{room.revealed and not room.programme.paced}"
    with st.container(horizontal=True):
        st.link_button("Open the projector view", screen, type="primary", icon=":material/cast:")
        if not room.programme.paced:
            label = "Hide the results" if room.revealed else "Reveal the results"
            arguments = (store.set_revealed, key, not room.revealed)
            st.button(label, f"tap-reveal-{state}", on_click=failures.attempt, args=arguments)
        if room.programme.decision and room.revealed and room.round < MOST_ROUNDS:
            again = (store.vote_again, key, room.round + 1)
            st.button(
                "Vote again", f"tap-again-{room.round}", on_click=failures.attempt, args=again
            )
        label = "Close the room" if room.is_open else "Reopen the room"
        closing = (store.set_open, key, not room.is_open)
        st.button(label, f"tap-close-{state}", on_click=failures.attempt, args=closing)
        help = "The projector view, with simulated people."
        st.link_button("Rehearse", f"{screen}&rehearsal=true", help=help)
        with st.popover("Forget or delete"), st.container(width=360):
            st.markdown("Without its key, nobody can open this room, or get its answers, again.")
            is_saved = st.checkbox("I have saved the key", key=f"saved {room.code}")
            label = "Forget the room in this browser"
            st.button(label, disabled=not is_saved, on_click=access.forget, args=(key,))
            st.divider()
            sure = st.checkbox("I have downloaded what I need", key=f"sure {room.code}")
            st.button(
                "Delete the room and its answers",
                disabled=not sure,
                on_click=failures.attempt,
                args=(access.delete, key, room),
            )


def _key_popover(key: str, room: Room) -> None:
    with st.popover("Save the secret key", icon=":material/key:"), st.container(width=420):
        st.markdown("This browser remembers it. From any other, it is the only way back in.")
        text = f"fairdash room {room.code}. Paste this key on the Workshop page:\n{key}\n"
        st.download_button("Save the key", text, f"room-{room.code}-key.txt", on_click="ignore")
        copyable("The key", key)


@st.fragment(run_every=projector.REFRESH_SECONDS)
def _live_counts(key: str, changes: int) -> None:
    try:
        room = sources.rooms().room_with_key(key)
        projector.counts(room)
    except NotFound:
        st.rerun()
    except InputError as error:
        show.problem(error)
    else:
        if room.changes != changes:  # Another tab changed it, so these buttons are out of date.
            st.rerun()


def _export_buttons(key: str, room: Room, read_results: Callable[[], RoomResults]) -> None:
    """Buttons that open the answers on another page, or download them."""
    programme = room.programme
    tables = {"Every answer": RoomResults.every_answer}
    with st.container(horizontal=True, vertical_alignment="center"):
        if programme.questionnaire:
            tables["First ratings" if programme.paced else "Ratings"] = RoomResults.rating_rows
        if st.button("Make the answers a study"):
            failures.attempt(_open_study, key)
        if programme.questions:
            tables["Quizzes"] = RoomResults.quiz_rows
            if st.button("Explore the quizzes"):
                failures.attempt(lambda: _open_quizzes(read_results()))
        for label, table in tables.items():
            name = f"room-{room.code}-{label.lower().replace(' ', '-')}"
            show.download(
                partial(lambda make: make(read_results()), table), room.origin, name, label
            )


def _open_study(key: str) -> None:
    open_study.open_room(key)
    menu.note_left("Workshop")
    menu.go_to("Findings")


def _open_quizzes(room_results: RoomResults) -> None:
    notions = room_results.notions()
    if not notions:
        raise InputError("Nobody has finished the quiz yet.")
    loaded.keep_from_a_room(notions, room_results.programme.words)
    menu.go_to("Notions", {"view": "results"})
