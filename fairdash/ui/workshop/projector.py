"""The view for the big screen. It holds no key, so it can change nothing."""

import segno
import streamlit as st

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ui.shell import address, controls, show
from fairdash.ui.workshop import access, results
from fairdash.workshop.rehearsal import rehearsal
from fairdash.workshop.results import RoomResults
from fairdash.workshop.store import Room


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


def counts(room: Room) -> None:
    finished, answers = access.store().progress(room)
    with st.container(horizontal=True, gap="large"):
        for label, count in (("Joined", room.joined), ("Finished", finished), ("Answers", answers)):
            st.metric(label, count, width="content")


@st.fragment(run_every=results.REFRESH_SECONDS)
def projector_view(token: str) -> None:
    try:
        _draw(token)
    except InputError as error:  # the next refresh tries again
        show.problem(error)
    address.finish()


def _draw(token: str) -> None:
    room = access.store().room_on_screen(token)
    page, link, _ = join_address(room)
    rehearsing = controls.is_on("rehearsal")
    if not room.revealed and not rehearsing:
        left, right = st.columns([2, 3], gap="large")
        left.image(_qr(link), width="stretch", alt="A QR code that opens the room")
        with right:
            st.title(for_markdown(room.title), anchor=False)
            st.markdown(f"Scan the code, or go to **{for_markdown(page)}** and enter")
            st.container(key="room-code").text(f"{room.code[:3]} {room.code[3:]}")
            counts(room)
            st.markdown(
                "The results stay hidden for now." if room.is_open else "The room is closed."
            )
            warn_if_unreachable(room)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        activity = results.choose_activity(room.programme)
        if rehearsing:
            st.warning("A rehearsal: every answer here is simulated.")
        else:
            counts(room)
            st.markdown(f"**{room.code}** at {for_markdown(page)}" if room.is_open else "Closed")
    if rehearsing:
        found = rehearsal(room.programme)
    else:
        found = RoomResults(
            room.programme, access.store().answers_on_screen(token), results.origin_of(room)
        )
    results.results_view(found, activity)


@st.cache_resource(max_entries=50, show_spinner=False)
def _qr(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(light="#fff", omitsize=True)
