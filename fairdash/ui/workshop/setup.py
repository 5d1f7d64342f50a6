"""Creating a room."""

from dataclasses import replace

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import SHORT_QUIZ, VOTES, Programme
from fairdash.rooms.room import MAX_TITLE
from fairdash.studies.two_papers.notions.wording import SETTINGS, STORIES
from fairdash.ui.session import sources
from fairdash.ui.session.password import ask_for_password, require_password
from fairdash.ui.widgets import show
from fairdash.ui.workshop import access, draft
from fairdash.ui.workshop.questions import rated_part
from fairdash.wording.numbers import counted

_PACES = {False: "Everyone at their own speed", True: "One question at a time"}
_PACE_HELP = "At your pace: ask, reveal, discuss, ask again, and see who moved."


def setup_view() -> None:
    st.markdown(
        "Put a QR code on the screen, let the room answer on their phones, then reveal their "
        "results beside the study's."
    )
    left, right = st.columns([2, 1], gap="medium")
    with right:
        access.your_rooms()
    with left, st.container(border=True):
        st.subheader("A new room", anchor=False)
        with st.container(horizontal=True, gap="medium"):
            title = draft.text(
                st.text_input, "Title", "title", "What is fair?", MAX_TITLE, width=240
            )
            paced = draft.choice(
                st.radio,
                "Pace",
                "pace",
                list(_PACES),
                format_func=_PACES.__getitem__,
                help=_PACE_HELP,
            )
        programme, fault = _programme(paced)
        password = ask_for_password()
        problem = st.empty()  # above the button, as below it may be off the screen
        label = "Create the room" + f", with {counted(programme.length, 'question')}" * (not fault)
        if st.button(label, type="primary", key="create the room"):
            try:
                if fault:
                    raise fault
                require_password(password)
                access.enter(sources.rooms().create_room(title, programme))
            except InputError as error:
                with problem:
                    show.problem(error)
            else:
                st.rerun()
    draft.keep_in_browser()


def _programme(paced: bool) -> tuple[Programme, InputError | None]:
    """With the first reason that it cannot be run, so that no part is left out in silence."""
    programme, fault = Programme(), None
    if draft.switch(st.toggle, "**Rate scenarios or rankings**", "rate", True):
        with st.container():
            try:
                programme = rated_part(paced)
            except InputError as error:
                fault = error
                st.warning(for_markdown(error))
    if draft.switch(st.toggle, "**The notion quiz**", "quiz"):
        with st.container(horizontal=True, gap="medium"):
            help = "The short quiz more often ends with no clear notion."
            questions = draft.choice(
                st.radio,
                "Questions",
                "quiz length",
                [SHORT_QUIZ, QUESTIONS],
                horizontal=True,
                help=help,
            )
            story = draft.choice(
                st.radio,
                "About",
                "story",
                list(STORIES),
                format_func=lambda s: STORIES[s].name,
                horizontal=True,
            )
        programme = replace(programme, questions=questions, story=story)
    if draft.switch(st.toggle, "**Vote: accuracy or equality**", "vote"):
        pairs = {
            key: " and ".join(SETTINGS[s].name.lower() for s in pair) for key, pair in VOTES.items()
        }
        votes = draft.choices(
            "Settings", "votes", list(pairs), ["cancer"], format_func=pairs.__getitem__
        )
        programme = replace(programme, votes=tuple(votes))
        if not votes:
            fault = fault or InputError("Choose a setting for the vote, or switch it off.")
    programme = replace(programme, paced=paced)
    try:
        programme.require_valid()
    except InputError as error:
        if not fault:
            fault = error
            st.warning(for_markdown(error))
    return programme, fault
