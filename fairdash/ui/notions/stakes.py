"""Accuracy against equality."""

from collections.abc import Callable

import streamlit as st

from fairdash.studies.two_papers.notions.charts import accuracy_gap
from fairdash.studies.two_papers.notions.wording import (
    ALGORITHMS,
    SETTINGS,
    STAKES_CONCLUSION,
    VOTE_QUESTION,
    ballot_paper,
)
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show


def stakes_view() -> None:
    key = controls.segments("Setting", "setting", {key: s.name for key, s in SETTINGS.items()})
    setting = SETTINGS[key]
    chosen = {name: controls.setting(name, ["", *ALGORITHMS]) for name in SETTINGS}
    _ballot(key, lambda algorithm: address.change(key, [algorithm]), chosen[key])
    if not chosen[key]:
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.chart(accuracy_gap(chosen[key]), "accuracy-gap")
    with right, st.container(border=True):
        st.markdown(f"{show.badge('Published')} {STAKES_CONCLUSION}")
        other = SETTINGS[setting.counterpart]
        st.markdown(
            f"The study counted this setting as {'high' if setting.high_stakes else 'low'} stakes."
        )
        if there := chosen[setting.counterpart]:
            high, low = (chosen[key], there) if setting.high_stakes else (there, chosen[key])
            lean = "accuracy, as they did" if high < low else "equality, unlike them"
            st.markdown(
                f"You chose the same for {other.name.lower()}."
                if high == low
                else f"With higher stakes, you moved towards {lean}."
            )
        else:
            label = f"Now choose for {other.name.lower()}"
            st.button(label, on_click=address.change, args=("setting", [setting.counterpart]))


def _ballot(setting: str, on_choice: Callable[[str], None], chosen: str) -> None:
    st.markdown(f"{SETTINGS[setting].text} **{VOTE_QUESTION}**")
    with st.grid(3, min_column_width=250):
        for algorithm, (name, by_group) in ballot_paper().items():
            st.button(
                f"**{name}**  \n{by_group}",
                key=f"tap-{setting}-{algorithm}",
                type="primary" if algorithm == chosen else "secondary",
                width="stretch",
                wrap=True,
                on_click=on_choice,
                args=(algorithm,),
            )
