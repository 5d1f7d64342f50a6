"""Accuracy against equality."""

from collections.abc import Callable

import streamlit as st

from fairdash.studies.charts.notions import accuracy_gap
from fairdash.studies.published import notion_table
from fairdash.studies.wording.notions import SETTINGS, STAKES_CONCLUSION
from fairdash.ui.shell import address, controls, show
from fairdash.workshop.programme import ANSWERS, VOTE


def stakes_view() -> None:
    key = controls.segments("Setting", "setting", {key: s.name for key, s in SETTINGS.items()})
    setting = SETTINGS[key]
    chosen = {name: controls.setting(name, ["", *ANSWERS[VOTE]]) for name in SETTINGS}
    ballot(key, lambda algorithm: address.change(key, [algorithm]), chosen[key])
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


def ballot(setting: str, on_choice: Callable[[str], None], chosen: str = "") -> None:
    st.markdown(f"{SETTINGS[setting].text} **Which algorithm is the right one to use?**")
    with st.grid(3, min_column_width=250):
        for row in notion_table("algorithms").to_dict("records"):
            algorithm = str(row["algorithm"])
            st.button(
                f"**Algorithm {algorithm}: {row['overall']}% right**  \n"
                f"women {row['women']}%, men {row['men']}%",
                key=f"tap-{setting}-{algorithm}",
                type="primary" if algorithm == chosen else "secondary",
                width="stretch",
                wrap=True,
                on_click=on_choice,
                args=(algorithm,),
            )
