"""The form that creates a room."""

from dataclasses import replace

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import SHORT_QUIZ, VOTES, Programme
from fairdash.rooms.room import MAX_TITLE
from fairdash.ui.session import sources
from fairdash.ui.session.password import ask_for_password, require_password
from fairdash.ui.widgets import show
from fairdash.ui.workshop import access, draft
from fairdash.ui.workshop.questions import questionnaire_form
from fairdash.wording.numbers import counted
from fairdash.wording.quiz import STORIES
from fairdash.wording.vote import SETTINGS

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
        programme, fault = _programme_form(paced)
        password = ask_for_password()
        problem = st.empty()  # It is above the button, as below it may be off the screen.
        label = "Create the room"
        if not fault:
            label += f", with {counted(programme.length, 'question')}"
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


def _programme_form(paced: bool) -> tuple[Programme, InputError | None]:
    """The programme that the controls describe, and the first reason that it cannot be run.

    An activity that is switched on but incomplete is such a reason, so it is never just left out.
    """
    programme = Programme(paced=paced)
    fault = None
    if draft.switch(st.toggle, "**Rate scenarios or rankings**", "rate", True):
        with st.container():
            try:
                questionnaire = questionnaire_form(paced)
            except InputError as error:
                fault = error
                st.warning(for_markdown(error))
            else:
                comments = draft.switch(st.checkbox, "Allow a comment on each", "comments")
                programme = replace(programme, questionnaire=questionnaire, comments=comments)
    if draft.switch(st.toggle, "**The notion quiz**", "quiz"):
        questions, story = _quiz_controls()
        programme = replace(programme, questions=questions, story=story)
    if draft.switch(st.toggle, "**Vote: accuracy or equality**", "vote"):
        programme = replace(programme, votes=_vote_controls())
        if not programme.votes and not fault:
            fault = InputError("Choose a setting for the vote, or switch it off.")
    if not fault:
        try:
            programme.require_valid()
        except InputError as error:
            fault = error
            st.warning(for_markdown(error))
    return programme, fault


def _quiz_controls() -> tuple[int, str]:
    """The number of questions, and the key of the story."""
    with st.container(horizontal=True, gap="medium"):
        questions = draft.choice(
            st.radio,
            "Questions",
            "quiz length",
            [SHORT_QUIZ, QUESTIONS],
            horizontal=True,
            help="The short quiz more often ends with no clear notion.",
        )
        story = draft.choice(
            st.radio,
            "About",
            "story",
            list(STORIES),
            format_func=lambda key: STORIES[key].name,
            horizontal=True,
        )
    return questions, story


def _vote_controls() -> tuple[str, ...]:
    names = {
        key: " and ".join(SETTINGS[setting].name.lower() for setting in pair)
        for key, pair in VOTES.items()
    }
    votes = draft.choices(
        "Settings", "votes", list(names), ["cancer"], format_func=names.__getitem__
    )
    return tuple(votes)
