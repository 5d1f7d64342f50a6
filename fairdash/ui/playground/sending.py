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

_TRAY = "rankings for a room"


def send_button(
    ranking: Ranking, awards: Sequence[float] = (), name: str = "", key: str = ""
) -> None:
    """Put it in a horizontal container."""
    if hosting.is_off("ROOMS"):
        return
    top = ranking.reordered(range(min(len(ranking), MOST_CANDIDATES)))
    is_sent = any((case.ranking, case.awards) == (top, tuple(awards)) for case in _tray())
    is_cut = len(top) < len(ranking)
    st.button(
        "Sent" if is_sent else "Ask a room" + f" about the top {len(top)}" * is_cut,
        icon=":material/check:" if is_sent else ":material/groups:",
        disabled=is_sent or len(_tray()) >= MOST_EACH,
        key=f"ask a room {key}",
        on_click=_add,
        args=(top, tuple(awards), name),
    )
    if _tray():
        label = f"Make a room with {counted(len(_tray()), 'ranking')}"
        menu.link("Workshop", label, {"ask": "playground"})


def tray_view() -> list[Case]:
    for at, case in enumerate(_tray()):
        assert case.ranking
        key = f"name of {hash((case.ranking, case.awards))}"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text_input(
                f"The name of ranking {at + 1}, for the results",
                case.name,
                max_chars=60,
                key=key,
                on_change=_rename,
                args=(case, key),
                label_visibility="collapsed",
                width=220,
            )
            st.caption(
                for_markdown(", ".join(case.ranking.names[:8]) + "…" * (len(case.ranking) > 8))
            )
            others = [one for one in _tray() if one is not case]
            st.button(
                "Remove", key=f"remove {key}", on_click=_keep, args=(others,), type="tertiary"
            )
    return list(_tray())


def _add(ranking: Ranking, awards: tuple[float, ...], name: str) -> None:
    taken = {"", *(case.name for case in _tray())}
    numbered = (f"{name or 'Ranking'} {number}" for number in count(len(_tray()) + 1))
    name = next(one for one in numbered if one not in taken) if name in taken else name
    if not any((case.ranking, case.awards) == (ranking, awards) for case in _tray()):
        _keep([*_tray(), Case((name,), "", ranking, awards)])


def _rename(case: Case, key: str) -> None:
    named = replace(case, levels=(" ".join(st.session_state[key].split()),))
    _keep([named if one == case else one for one in _tray()])


def _tray() -> Sequence[Case]:
    tray: Sequence[Case] = st.session_state.get(_TRAY, ())
    return tray


def _keep(cases: Sequence[Case]) -> None:
    st.session_state[_TRAY] = cases
    recovery.hold(_TRAY, cases or None, 5_000 * len(cases))
