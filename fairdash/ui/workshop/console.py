"""The presenter's controls for a room."""

from functools import partial

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_label, for_markdown
from fairdash.study.drafting import outline
from fairdash.study.study import Study
from fairdash.ui.notions import loaded
from fairdash.ui.shell import datasets, failures, menu, show
from fairdash.ui.shell.shelf import Held
from fairdash.ui.workshop import access, projector, results
from fairdash.ui.workshop.setup import KEY
from fairdash.workshop.results import RoomResults
from fairdash.workshop.store import NotFound, screen_token

_COMMENTS_A_PAGE = 20


def console_view(key: str) -> None:
    store = access.store()
    try:
        room = store.room_with_key(key)
    except NotFound as error:
        st.session_state.update({KEY: "", "failure": error})
        st.rerun()
    st.header(f"{for_markdown(room.title)} (code {room.code})", anchor=False)
    projector.warn_if_unreachable(room)
    with st.container(horizontal=True):
        screen = f"Workshop?screen={screen_token(key)}"
        st.link_button("Open the projector view", screen, type="primary", icon=":material/cast:")
        label = "Hide the results" if room.revealed else "Reveal the results"
        st.button(
            label, on_click=failures.attempt, args=(store.set_revealed, key, not room.revealed)
        )
        label = "Close the room" if room.is_open else "Reopen the room"
        st.button(label, on_click=failures.attempt, args=(store.set_open, key, not room.is_open))
        st.link_button(
            "Rehearse",
            f"{screen}&rehearsal=true",
            help="The projector view, with simulated people.",
        )
        with st.popover("More"):
            st.button("Leave this room", on_click=st.session_state.__setitem__, args=(KEY, ""))
            sure = st.checkbox("I have downloaded what I need")
            st.button(
                "Delete the room and its answers",
                disabled=not sure,
                on_click=failures.attempt,
                args=(_delete, key),
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Save the room's secret key.** It is the only way back in from another tab or "
            "browser."
        )
        text = f"fairdash room {room.code}. Paste this key on the Workshop page:\n{key}\n"
        st.download_button("Save the key", text, f"room-{room.code}-key.txt", on_click="ignore")
        st.popover("Show the key").code(key, language=None)
    st.caption(f"The join link: {for_markdown(projector.join_address(room)[1])}")
    _live_counts(key)

    def current() -> RoomResults:
        return RoomResults(room.programme, store.answers_with_key(key), results.origin_of(room))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Explore the answers", on_click=failures.attempt, args=(lambda: _explore(current()),)
        )
        tables = {"Every answer": RoomResults.every_answer}
        tables |= {"Ratings": RoomResults.rating_rows} if room.programme.conditions else {}
        tables |= {"Quizzes": RoomResults.quiz_rows} if room.programme.questions else {}
        for label, table in tables.items():
            name = f"room-{label.lower().replace(' ', '-')}"
            show.download(
                partial(lambda make: make(current()), table), results.origin_of(room), name, label
            )
    if explored := st.session_state.pop("explored", None):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown("The room, as it is now, is your active data in", width="content")
            for name in explored:
                menu.link(name, name, {"view": "results"} if name == "Notions" else None)

    # Folded away, in case this screen is the one being projected.
    preview = st.expander("Look at the results here", key="room-preview", on_change="rerun")
    if preview.open:
        with preview:
            st.button("Refresh", icon=":material/refresh:", key="refresh-results")
            results.results_view(current(), results.choose_activity(room.programme))
    if room.programme.comments:
        comments = st.expander(
            "Choose comments for the projector", key="room-comments", on_change="rerun"
        )
        if comments.open:
            with comments:
                _comments(key, current())


@st.fragment(run_every=results.REFRESH_SECONDS * 2)
def _live_counts(key: str) -> None:
    try:
        projector.counts(access.store().room_with_key(key))
    except InputError as error:
        show.problem(error)


def _delete(key: str) -> None:
    access.store().delete(key)
    st.session_state[KEY] = ""


def _explore(found: RoomResults) -> None:
    pages = []
    if ratings := found.ratings():
        datasets.use(datasets.ROOM, Held(Study(ratings, findings=outline(ratings))))
        pages += ["Preferences", "Comparisons"]
    if notions := found.notions():
        loaded.keep([notions])
        pages.append("Notions")
    if not pages:
        raise InputError("There are no ratings or finished quizzes to explore yet.")
    st.session_state["explored"] = pages


def _comments(key: str, found: RoomResults) -> None:
    rows = found.answers[found.answers["comment"] != ""].to_dict("records")
    st.button("Refresh", icon=":material/refresh:", key="refresh-comments")
    if not rows:
        st.caption("No comments yet.")
        return
    start = _COMMENTS_A_PAGE * (st.pagination(-(-len(rows) // _COMMENTS_A_PAGE)) - 1)
    for row in rows[start : start + _COMMENTS_A_PAGE]:
        st.checkbox(
            for_label(f"{row['comment']} ({row['item'].split('|')[1]}, rated {row['answer']})"),
            row["shown"],
            key=f"comment:{row['number']}:{row['step']}:{row['shown']}",
            on_change=failures.attempt,
            args=(access.store().show_comment, key, row["number"], row["step"], not row["shown"]),
        )
