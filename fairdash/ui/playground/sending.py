"""Rankings on their way from the playground to a new room."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import streamlit as st

from fairdash import hosting
from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import Ranking
from fairdash.rooms.questionnaire import MOST_CANDIDATES, MOST_EACH, Case
from fairdash.ui.session import recovery
from fairdash.ui.widgets import menu
from fairdash.wording.numbers import counted

_SENT = "rankings for a room"


def send_button(
    ranking: Ranking, awards: Sequence[float] = (), name: str = "", key: str = ""
) -> None:
    """Draw a button that sets this ranking aside for a room. Put it in a horizontal container."""
    if hosting.is_off("ROOMS"):
        return
    top = ranking.reordered(range(min(len(ranking), MOST_CANDIDATES)))
    is_sent = _is_sent(top, tuple(awards))
    if is_sent:
        label = "Sent"
    elif len(top) < len(ranking):
        label = f"Ask a room about the top {len(top)}"
    else:
        label = "Ask a room"
    st.button(
        label,
        icon=":material/check:" if is_sent else ":material/groups:",
        disabled=is_sent or len(_sent_rankings()) >= MOST_EACH,
        key=f"ask a room {key}",
        on_click=_add,
        args=(top, tuple(awards), name),
    )
    if _sent_rankings():
        label = f"Make a room with {counted(len(_sent_rankings()), 'ranking')}"
        menu.link("Workshop", label, {"ask": "playground"})


def sent_rankings_view() -> list[Case]:
    """List the rankings that were sent, so that each can be named or removed, and return them."""
    for number, case in enumerate(_sent_rankings(), 1):
        assert case.ranking
        key = f"name of {hash((case.ranking, case.awards))}"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text_input(
                f"The name of ranking {number}, for the results",
                case.name,
                max_chars=60,
                key=key,
                on_change=_rename,
                args=(case, key),
                label_visibility="collapsed",
                width=220,
            )
            names = ", ".join(case.ranking.names[:8])
            if len(case.ranking) > 8:
                names += "…"
            st.caption(for_markdown(names))
            others = [other for other in _sent_rankings() if other is not case]
            st.button(
                "Remove", key=f"remove {key}", on_click=_store, args=(others,), type="tertiary"
            )
    return list(_sent_rankings())


def _is_sent(ranking: Ranking, awards: tuple[float, ...]) -> bool:
    return any(case.ranking == ranking and case.awards == awards for case in _sent_rankings())


def _add(ranking: Ranking, awards: tuple[float, ...], name: str) -> None:
    if not _is_sent(ranking, awards):
        _store([*_sent_rankings(), Case((_unused_name(name),), "", ranking, awards)])


def _unused_name(name: str) -> str:
    """The name itself, or the name with a number if it is empty or taken."""
    taken = {case.name for case in _sent_rankings()}
    if name and name not in taken:
        return name
    numbered = (f"{name or 'Ranking'} {number}" for number in count(len(_sent_rankings()) + 1))
    return next(candidate for candidate in numbered if candidate not in taken)


def _rename(case: Case, key: str) -> None:
    named = replace(case, levels=(" ".join(st.session_state[key].split()),))
    _store([named if other == case else other for other in _sent_rankings()])


def _sent_rankings() -> Sequence[Case]:
    cases: Sequence[Case] = st.session_state.get(_SENT, ())
    return cases


def _store(cases: Sequence[Case]) -> None:
    st.session_state[_SENT] = cases
    recovery.hold(_SENT, cases or None, 5_000 * len(cases))
