"""The view for the big screen. It holds no key, so it can change nothing."""

from functools import lru_cache
from html import escape
from typing import NamedTuple

import segno
import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import MODELS, VOTE
from fairdash.rooms.questionnaire import Questionnaire
from fairdash.rooms.results import RoomResults
from fairdash.rooms.room import Room
from fairdash.ui.session import address, sources
from fairdash.ui.widgets import controls, show
from fairdash.ui.workshop import results, two_papers
from fairdash.wording.labels import brief
from fairdash.wording.prose import as_html
from fairdash.wording.vote import SETTINGS, VOTE_QUESTION, ballot_paper

REFRESH_SECONDS = 1.5
_LONGEST_IN_LARGE_TYPE = 400  # Characters of a scenario.


class JoinAddress(NamedTuple):
    page: str  # The address to type, which then asks for the code.
    link: str  # The address in the QR code, which skips that question.
    is_reachable: bool  # Whether other devices can reach this server.


def join_address(room: Room) -> JoinAddress:
    page, reachable = hosting.join_address(st.context.url or "", st.get_option("server.address"))
    return JoinAddress(page, f"{page}?room={room.code}&pass={room.link_pass}", reachable)


def warn_if_unreachable(room: Room) -> None:
    if not join_address(room).is_reachable:
        st.warning(
            "Phones cannot reach this server: it listens on this computer only. Restart it with "
            "`fairdash --host 0.0.0.0` (or `make run ARGS='--host 0.0.0.0'`), and have everyone "
            "use the same network. The room is kept."
        )


def counts(room: Room, in_a_line: bool = False) -> None:
    """Show how many have joined, and how far they have got."""
    progress = sources.rooms().progress(room)
    by_label = {"Joined": progress.joined}
    if room.question is not None:
        by_label["Answered"] = progress.answered_now
    elif room.programme.decision:
        by_label["Voted again" if room.round > 1 else "Voted"] = progress.answered_now
    elif not room.programme.paced:
        by_label |= {"Finished": progress.finished, "Answers": progress.answers}
    with st.container(
        horizontal=True, gap="large", key="in-a-line" if in_a_line else None, width="content"
    ):
        for label, count in by_label.items():
            st.metric(label, count, width="content")


@st.fragment(run_every=REFRESH_SECONDS)
def projector_view(token: str) -> None:
    """Show the room with this screen token, and keep it up to date."""
    try:
        room = sources.rooms().room_on_screen(token)
        if controls.is_on("rehearsal"):
            _rehearsal_view(room)
        elif room.revealed:
            _results_view(room, token)
        elif room.question is not None and room.is_open:
            _question_view(room, room.question)
        else:
            _waiting_view(room)
    except InputError as error:  # The next refresh tries again.
        show.problem(error)
    address.finish()


def _waiting_view(room: Room) -> None:
    if not room.is_open or room.asking == room.programme.length:
        st.title(for_markdown(room.title), anchor=False)
        ended = "That was the last question." if room.is_open else "The room is closed."
        st.markdown(f"{ended} The results stay hidden for now.")
        counts(room)
        return
    page, link, _ = join_address(room)
    left, right = st.columns([2, 3], gap="large")
    left.image(_qr_code(link), width="stretch", alt="A QR code that opens the room")
    with right:
        st.title(for_markdown(room.title), anchor=False)
        st.markdown(f"Scan the code, or go to **{for_markdown(page)}** and enter")
        st.container(key="room-code").text(f"{room.code[:3]} {room.code[3:]}")
        counts(room)
        if room.programme.decision and room.round > 1:
            st.markdown("**Vote again, on your phone.** The results stay hidden for now.")
        elif not room.programme.paced:
            st.markdown("The results stay hidden for now.")
        warn_if_unreachable(room)


def _question_view(room: Room, step: int) -> None:
    programme = room.programme
    first, *others = programme.versions(step)
    left, right = st.columns([3, 1], gap="large")
    with right:
        st.image(
            _qr_code(join_address(room).link), width="stretch", alt="A QR code that opens the room"
        )
        _how_to_join(room)
        counts(room)
    with left:
        again = ", asked again" if room.round > 1 else ""
        st.markdown(f"**Question {step + 1} of {programme.length}{again}**")
        if first.activity == VOTE or not programme.questionnaire:
            choices = (f"<b>{name}</b>; {escape(more)}" for name, more in ballot_paper().values())
            show.paragraphs(as_html(SETTINGS[first.item].text), "<br>".join(choices))
            st.header(VOTE_QUESTION, anchor=False)
            return
        case = programme.cases[first.item]
        other_cases = [programme.cases[version.item] for version in others]
        # Showing one condition's version would give it away to the others.
        is_shared = all((c.text, c.ranking) == (case.text, case.ranking) for c in other_cases)
        is_large = len(case.text) < _LONGEST_IN_LARGE_TYPE and not case.ranking
        with st.container(key="on-stage" if is_large else None):
            show.paragraphs(as_html(case.text if is_shared else "Read the scenario on your phone."))
        with st.container(key="asked"):  # It is above a ranking, which may run off the screen.
            show.paragraphs(as_html(programme.questionnaire.question))
        _possible_answers(programme.questionnaire)
        if is_shared:
            results.ranking_table(case)


def _possible_answers(questionnaire: Questionnaire) -> None:
    """Name a choice's options or a slider's ends, so that the room can talk about them."""
    labels = [f"“{label}”" for label in questionnaire.scale]
    if questionnaire.kind == "choice":
        st.markdown(for_markdown(f"Choose {', '.join(labels[:-1])} or {labels[-1]}."))
    elif questionnaire.kind == "continuous":
        st.markdown(for_markdown(f"Slide from {labels[0]} to {labels[-1]}."))


def _results_view(room: Room, token: str) -> None:
    step = room.question
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        toolbar = st.container(horizontal=True, vertical_alignment="center", width="content")
        counts(room, in_a_line=True)
        if step is None or not room.is_open:
            _how_to_join(room)
    with toolbar:
        if step is None:
            activity = results.choose_activity(room.programme)
        else:
            activity = room.programme.versions(step)[0].activity
            again = ", again" if room.round > 1 else ""
            full_topic = room.programme.topic(step)
            topic = brief([full_topic])[full_topic]
            st.markdown(f"**Question {step + 1}{again}: {for_markdown(topic)}**", width="content")
    answers = sources.rooms().answers_on_screen(token, "" if activity == MODELS else activity)
    if step is not None and room.round > 1 and not (answers["round"] == room.round).any():
        st.caption("Nobody answered this time, so these are the earlier answers.")
    # The models keep their neutral names for as long as the room could vote again.
    shown = RoomResults(room.programme, answers, room.origin)
    results.results_view(shown, activity, step, toolbar, with_real_names=not room.is_open)


def _rehearsal_view(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        toolbar = st.container(horizontal=True, vertical_alignment="center", width="content")
        st.warning("A rehearsal: the room's answers are simulated.")
    with toolbar:
        activity, step = results.choose_view(room.programme)
    results.results_view(two_papers.rehearsal_results(room.programme), activity, step, toolbar)


def _how_to_join(room: Room) -> None:
    page = for_markdown(join_address(room).page)
    st.markdown(f"**{room.code}** at {page}" if room.is_open else "The room is closed.")


@lru_cache(maxsize=50)
def _qr_code(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(light="#fff", omitsize=True)
