"""Creating a room, or getting back into one."""

from dataclasses import replace

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS
from fairdash.studies.published import printed_shares, ranking_table
from fairdash.studies.wording.notions import SETTINGS, STORIES
from fairdash.ui.shell import failures
from fairdash.ui.shell.password import ask_for_password, require_password
from fairdash.ui.workshop import access
from fairdash.wording.numbers import counted
from fairdash.workshop.programme import SHORT_QUIZ, VOTES, Programme
from fairdash.workshop.store import MAX_TITLE

KEY = "room_key"


def setup_view() -> None:
    st.markdown(
        "Put a QR code on the screen, let the room answer on their phones, then reveal their "
        "results beside the published ones."
    )
    left, right = st.columns([3, 2], gap="large")
    with right, st.form("return"):
        st.subheader("Back to your room", anchor=False)
        key = st.text_input("The room's secret key", type="password", autocomplete="off")
        returning = st.form_submit_button("Open the room")
    with left, st.container(border=True):
        st.subheader("A new room", anchor=False)
        title = st.text_input("Title", "What is fair?", max_chars=MAX_TITLE)
        programme = _programme()
        password = ask_for_password()
        creating = st.button(f"Create the room, with {programme.length} questions", type="primary")
    if creating:
        failures.attempt(_create, title, programme, password)
    elif returning:
        failures.attempt(_enter, key)
    if creating or returning:
        st.rerun()


def _create(title: str, programme: Programme, password: str) -> None:
    require_password(password)
    st.session_state[KEY] = access.store().create_room(title, programme)


def _enter(key: str) -> None:
    access.room_with_key(key)
    st.session_state[KEY] = key.strip()


def _programme() -> Programme:
    programme = Programme()
    if st.toggle("**Rate the rankings**", value=True):
        conditions = _conditions()
        with st.container(horizontal=True, vertical_alignment="center"):
            count = st.radio(
                "Rankings each",
                [7, 14],
                format_func="{} rankings".format,
                horizontal=True,
                label_visibility="collapsed",
            )
            programme = Programme(tuple(conditions), count, st.checkbox("Allow a comment on each"))
    if st.toggle("**The notion quiz**"):
        with st.container(horizontal=True, gap="medium"):
            help = "The short quiz more often ends with no clear notion."
            questions = st.radio("Questions", [SHORT_QUIZ, QUESTIONS], horizontal=True, help=help)
            story = st.radio(
                "About", list(STORIES), format_func=lambda s: STORIES[s].name, horizontal=True
            )
        programme = replace(programme, questions=questions, story=story)
    if st.toggle("**Vote: accuracy or equality**"):
        pairs = {
            key: " and ".join(SETTINGS[s].name.lower() for s in pair) for key, pair in VOTES.items()
        }
        votes = st.multiselect("Settings", pairs, ["cancer"], format_func=pairs.__getitem__)
        programme = replace(programme, votes=tuple(votes))
    return programme


def _conditions() -> list[str]:
    names = {
        row.condition: f"{row.condition}: {row.split}, {row.grades}, {row.groups}"
        for row in ranking_table("design").itertuples()
    }
    help = "With several, people are assigned to them in turn. A small room is best kept in one."
    chosen = st.multiselect("Conditions", names, ["8"], format_func=names.__getitem__, help=help)
    printed = int(printed_shares()["condition"].isin(chosen).sum())
    st.caption(
        "Each is a split of the students, their grades and their groups. For your choice, the "
        f"paper prints {counted(printed, 'share')} to compare the room with."
    )
    return [str(condition) for condition in chosen]
