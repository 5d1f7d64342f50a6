"""Lets a visitor choose between accuracy and equality, as the 2019 study's participants did."""

from collections.abc import Callable

import streamlit as st

from fairdash.studies.two_papers.notions.charts import accuracy_gap
from fairdash.studies.two_papers.notions.wording import STAKES_CONCLUSION
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show
from fairdash.wording.vote import ALGORITHMS, SETTINGS, VOTE_QUESTION, ballot_paper


def stakes_view() -> None:
    """Ask for a choice in one setting, and only then show what the study found."""
    names = {key: setting.name for key, setting in SETTINGS.items()}
    key = controls.segments("Setting", "setting", names)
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
        stakes = "high" if setting.high_stakes else "low"
        st.markdown(f"The study counted this setting as {stakes} stakes.")
        other_name = SETTINGS[setting.counterpart].name.lower()
        other_choice = chosen[setting.counterpart]
        if not other_choice:
            label = f"Now choose for {other_name}"
            st.button(label, on_click=address.change, args=("setting", [setting.counterpart]))
        elif other_choice == chosen[key]:
            st.markdown(f"You chose the same for {other_name}.")
        elif setting.high_stakes:
            _describe_shift(at_high_stakes=chosen[key], at_low_stakes=other_choice)
        else:
            _describe_shift(at_high_stakes=other_choice, at_low_stakes=chosen[key])


def _describe_shift(at_high_stakes: str, at_low_stakes: str) -> None:
    # The algorithms are numbered from the most accurate to the most equal.
    if at_high_stakes < at_low_stakes:
        st.markdown("With higher stakes, you moved towards accuracy, as they did.")
    else:
        st.markdown("With higher stakes, you moved towards equality, unlike them.")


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
