"""The form that creates a room."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS
from fairdash.classification.short_quiz import MOST_QUESTIONS
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import HALF_QUIZ, VOTES, Programme
from fairdash.rooms.room import MAX_TITLE
from fairdash.ui.models import held
from fairdash.ui.session import sources
from fairdash.ui.session.password import ask_for_password, require_password
from fairdash.ui.widgets import controls, menu, show
from fairdash.ui.workshop import access, draft, own_words
from fairdash.ui.workshop.questions import questionnaire_form
from fairdash.wording.numbers import counted
from fairdash.wording.stories import STORIES
from fairdash.wording.vote import SETTINGS

_PACES = {False: "Everyone at their own speed", True: "One question at a time"}
_QUIZZES = {
    MOST_QUESTIONS: "The short quiz: about ten",
    QUESTIONS: f"The paper's {QUESTIONS}",
    HALF_QUIZ: f"The paper's first {HALF_QUIZ}",
}
_OWN = "own"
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
            default = "Which model should we use?" if controls.is_on("models") else "What is fair?"
            title = draft.text(st.text_input, "Title", "title", default, MAX_TITLE, width=300)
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
        if not fault and programme.has_fixed_length:
            label += f", with {counted(programme.length, 'question')}"
        if controls.last_step(label, "create the room"):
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
    sent = _sent_models()
    mode = " with models" if sent else ""  # Each way of starting has its own defaults.
    if draft.switch(st.toggle, "**Rate scenarios or rankings**", f"rate{mode}", not sent):
        with st.container():
            try:
                questionnaire = questionnaire_form(paced)
            except InputError as error:
                fault = error
                st.warning(for_markdown(error))
            else:
                comments = draft.switch(st.checkbox, "Allow a comment on each", "comments")
                programme = replace(programme, questionnaire=questionnaire, comments=comments)
    programme = _with_quiz_and_models(programme, sent, mode)
    if draft.switch(st.toggle, "**Vote: accuracy or equality**", f"vote{mode}"):
        programme = replace(programme, votes=_vote_controls())
        if not programme.votes and not fault:
            fault = InputError("Choose a setting for the vote, or switch it off.")
    if draft.switch(st.toggle, "**One question of your own**", "about"):
        programme = replace(programme, about=own_words.own_question_form())
    if not fault:
        try:
            programme.require_valid()
        except InputError as error:
            fault = error
            st.warning(for_markdown(error))
    return programme, fault


def _sent_models() -> held.Sent | None:
    """The models from the playground, if the presenter came here with them."""
    if not controls.is_on("models"):
        if held.sent():
            menu.link("Workshop", "Ask about your models", {"models": "true"})
        return None
    if not held.sent():
        menu.link("Playground", "This tab has no models. Send them again", {"source": "models"})
    return held.sent()


def _with_quiz_and_models(programme: Programme, sent: held.Sent | None, mode: str) -> Programme:
    if draft.switch(st.toggle, "**The notion quiz**", f"quiz{mode}", bool(sent)):
        questions = draft.choice(
            st.radio,
            "Questions",
            "quiz length",
            list(_QUIZZES),
            format_func=_QUIZZES.__getitem__,
            horizontal=True,
            help="The paper's procedure is for replicating it. It often ends with no clear notion.",
        )
        method: Literal["paper", "short"] = "short" if questions == MOST_QUESTIONS else "paper"
        programme = replace(programme, questions=questions, quiz_method=method)
    if sent and draft.switch(st.toggle, "**Vote among your models**", "vote on models", True):
        programme = replace(programme, decision=own_words.decision_form(sent))
    if not programme.questions and not programme.decision:
        return programme
    stories = {key: story.name for key, story in STORIES.items()} | {_OWN: "My own story"}
    story = _OWN
    if not sent:
        story = draft.choice(
            st.radio,
            "About",
            "story",
            list(stories),
            format_func=stories.__getitem__,
            horizontal=True,
        )
    if story != _OWN:
        return replace(programme, story=story)
    written = own_words.story_form(sent.story if sent else None, bool(programme.questions))
    return replace(programme, own_story=written)


def _vote_controls() -> tuple[str, ...]:
    names = {
        key: " and ".join(SETTINGS[setting].name.lower() for setting in pair)
        for key, pair in VOTES.items()
    }
    votes = draft.choices(
        "Settings", "votes", list(names), ["cancer"], format_func=names.__getitem__
    )
    return tuple(votes)
