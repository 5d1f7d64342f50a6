"""The view for the big screen. It holds no key, so it can change nothing."""

from html import escape

import segno
import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import VOTE
from fairdash.rooms.rehearsal import rehearsal
from fairdash.rooms.results import RoomResults
from fairdash.rooms.room import Room
from fairdash.studies.two_papers.notions.wording import SETTINGS, VOTE_QUESTION, ballot_paper
from fairdash.ui.session import address, sources
from fairdash.ui.widgets import controls, show
from fairdash.ui.workshop import results
from fairdash.wording.labels import brief
from fairdash.wording.prose import as_html

REFRESH_SECONDS = 1.5


def join_address(room: Room) -> tuple[str, str, bool]:
    """The page to type, the link that skips the code, and whether phones can reach them."""
    base, reachable = hosting.audience_address(
        st.context.url or "", st.get_option("server.address")
    )
    return f"{base}/Join", f"{base}/Join?room={room.code}&pass={room.link_pass}", reachable


def warn_if_unreachable(room: Room) -> None:
    if not join_address(room)[2]:
        st.warning(
            "Phones cannot reach this server: it listens on this computer only. Restart it with "
            "`fairdash --host 0.0.0.0` (or `make run ARGS='--host 0.0.0.0'`), and have everyone "
            "use the same network. The room is kept."
        )


def counts(room: Room, in_a_line: bool = False) -> None:
    progress = sources.rooms().progress(room)
    found = {"Joined": progress.joined}
    if room.question is not None:
        found["Answered"] = progress.answered_now
    elif not room.programme.paced:
        found |= {"Finished": progress.finished, "Answers": progress.answers}
    with st.container(
        horizontal=True, gap="large", key="in-a-line" if in_a_line else None, width="content"
    ):
        for label, count in found.items():
            st.metric(label, count, width="content")


@st.fragment(run_every=REFRESH_SECONDS)
def projector_view(token: str) -> None:
    try:
        room = sources.rooms().room_on_screen(token)
        if controls.is_on("rehearsal"):
            _rehearsal(room)
        elif room.revealed:
            _revealed(room, token)
        elif room.question is not None and room.is_open:
            _asking(room, room.question)
        else:
            _waiting(room)
    except InputError as error:  # the next refresh tries again
        show.problem(error)
    address.finish()


def _waiting(room: Room) -> None:
    if not room.is_open or room.asking == room.programme.length:
        st.title(for_markdown(room.title), anchor=False)
        ended = "That was the last question." if room.is_open else "The room is closed."
        st.markdown(f"{ended} The results stay hidden for now.")
        counts(room)
        return
    page, link, _ = join_address(room)
    left, right = st.columns([2, 3], gap="large")
    left.image(_qr(link), width="stretch", alt="A QR code that opens the room")
    with right:
        st.title(for_markdown(room.title), anchor=False)
        st.markdown(f"Scan the code, or go to **{for_markdown(page)}** and enter")
        st.container(key="room-code").text(f"{room.code[:3]} {room.code[3:]}")
        counts(room)
        if not room.programme.paced:
            st.markdown("The results stay hidden for now.")
        warn_if_unreachable(room)


def _asking(room: Room, step: int) -> None:
    programme, (first, *others) = room.programme, room.programme.versions(step)
    left, right = st.columns([3, 1], gap="large")
    with right:
        st.image(_qr(join_address(room)[1]), width="stretch", alt="A QR code that opens the room")
        _how_to_join(room)
        counts(room)
    with left:
        again = ", asked again" * (room.round > 1)
        st.markdown(f"**Question {step + 1} of {programme.length}{again}**")
        if first.activity == VOTE or not programme.rated:
            choices = (f"<b>{name}</b>; {escape(more)}" for name, more in ballot_paper().values())
            show.paragraphs(as_html(SETTINGS[first.item].text), "<br>".join(choices))
            st.header(VOTE_QUESTION, anchor=False)
            return
        case, *rest = (programme.cases[one.item] for one in (first, *others))
        # Showing one condition's version would give it away to the others.
        is_shared = all((one.text, one.ranking) == (case.text, case.ranking) for one in rest)
        with st.container(key="on-stage" if len(case.text) < 400 and not case.ranking else None):
            show.paragraphs(as_html(case.text if is_shared else "Read the scenario on your phone."))
        with st.container(key="asked"):  # above a ranking, which may run off the screen
            show.paragraphs(as_html(programme.rated.question))
        if is_shared:
            results.ranking_table(case)


def _revealed(room: Room, token: str) -> None:
    step = room.question
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        bar = st.container(horizontal=True, vertical_alignment="center", width="content")
        counts(room, in_a_line=True)
        if step is None or not room.is_open:
            _how_to_join(room)
    with bar:
        if step is None:
            activity = results.choose_activity(room.programme)
        else:
            activity = room.programme.versions(step)[0].activity
            again = ", again" * (room.round > 1)
            topic = brief([room.programme.topic(step)]).popitem()[1]
            st.markdown(f"**Question {step + 1}{again}: {for_markdown(topic)}**", width="content")
    answers = sources.rooms().answers_on_screen(token, activity)
    if step is not None and room.round > 1 and not (answers["round"] == room.round).any():
        st.caption("Nobody answered this time, so these are the earlier answers.")
    results.results_view(RoomResults(room.programme, answers, room.origin), activity, step, bar)


def _rehearsal(room: Room) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.container(horizontal=True, vertical_alignment="center", width="content")
        st.warning("A rehearsal: the room's answers are simulated.")
    with bar:
        activity, step = results.choose_view(room.programme)
    results.results_view(rehearsal(room.programme), activity, step, bar)


def _how_to_join(room: Room) -> None:
    page = for_markdown(join_address(room)[0])
    st.markdown(f"**{room.code}** at {page}" if room.is_open else "The room is closed.")


@st.cache_resource(max_entries=50, show_spinner=False)
def _qr(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(light="#fff", omitsize=True)
