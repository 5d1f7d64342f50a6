"""Puts charts, tables and sentences on the page, escaped and labelled with their origin."""

from collections.abc import Callable, Iterable
from mimetypes import guess_type
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash import hosting
from fairdash.charts.chart import Chart
from fairdash.escaping import for_markdown
from fairdash.locations import PACKAGE
from fairdash.origin import Origin
from fairdash.tables.export import to_csv
from fairdash.ui.components import mount
from fairdash.wording.numbers import p_number

_BADGES: dict[str, Literal["green", "orange", "blue", "gray"]] = {
    "Published": "green",
    "Simulated": "orange",
    "Observed": "blue",
    "Computed": "gray",
}
_CONFIG = {"displayModeBar": False}


def origin_badge(origin: Origin, short: bool = False) -> None:
    st.badge(origin.kind if short else for_markdown(origin), color=_BADGES[origin.kind])


def badge(origin: Origin) -> str:
    """Markdown, for a heading: a point is never read without where it comes from."""
    return f":{_BADGES[origin.kind]}-badge[{origin.kind}]"


def chart(
    drawn: Chart, key: str, on_click: Callable[[int], None] | None = None, downloadable: bool = True
) -> None:
    """The point, the figure, then the source. `on_click` gets the index of the clicked point."""

    def clicked() -> None:
        if on_click and (points := st.session_state[key].selection.points):
            on_click(points[0]["point_index"])

    with st.container(gap="xxsmall"):
        st.subheader(f"{for_markdown(drawn.title)} {badge(drawn.origin)}", anchor=False)
        st.markdown(f":small[{for_markdown(drawn.subtitle)}]")
        st.plotly_chart(
            drawn.figure,
            key=key,
            config=_CONFIG,
            alt=f"{drawn.title}. {drawn.subtitle}",
            on_select=clicked if on_click else "ignore",
            selection_mode="points",
        )
        if downloadable:
            _chart_footer(drawn, key)
        else:
            st.caption(for_markdown(drawn.origin))


def table(frame: pd.DataFrame, origin: Origin, key: str) -> None:
    shown = frame.copy(deep=False)
    formats = {}
    for name in frame.columns:
        label = name.replace("_", " ")
        if frame[name].dtype != float:
            formats[name] = st.column_config.Column(label)
        elif name == "p" or name.startswith("p_"):
            shown[name] = frame[name].map(p_number)
            formats[name] = st.column_config.TextColumn(label, alignment="right")
        else:
            whole = (frame[name].dropna() % 1 == 0).all()
            formats[name] = st.column_config.NumberColumn(label, format="%.0f" if whole else "%.3f")
    with st.container(gap="xxsmall"):
        st.dataframe(
            shown,
            hide_index=True,
            column_config=formats,
            placeholder="–",
            alt=key.replace("-", " "),
        )
        source_line(frame, origin, key)


def sentences(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {for_markdown(line)}" for line in lines))


def warnings(lines: list[str], most: int = 4) -> None:
    for line in lines[:most]:
        st.warning(for_markdown(line))
    if lines[most:]:
        with st.expander(f"{len(lines) - most} more warnings"):
            sentences(lines[most:])


def problem(error: Exception) -> None:
    st.error(for_markdown(error))


def download(
    frame: pd.DataFrame | Callable[[], pd.DataFrame], origin: Origin, key: str, label: str = "CSV"
) -> None:
    def content() -> bytes:
        return to_csv(frame if isinstance(frame, pd.DataFrame) else frame(), origin)

    file_button(label, content, f"{origin.kind.lower()}-{key}.csv")


def file_button(
    label: str, content: Callable[[], bytes | str], name: str, help: str | None = None
) -> None:
    """The file is made only when the button is pressed."""
    st.download_button(
        label,
        content,
        name,
        guess_type(name)[0],
        help=help,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def source_line(frame: pd.DataFrame, origin: Origin, key: str) -> None:
    with _beside(origin):
        download(frame, origin, key)


def uploads_allowed() -> bool:
    if hosting.is_off("UPLOADS"):
        st.info(
            "Uploads are switched off on this server. Run fairdash yourself to use your own files."
        )
    return not hosting.is_off("UPLOADS")


def _beside(origin: Origin) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    row.caption(for_markdown(origin))
    return row


def _chart_footer(drawn: Chart, key: str) -> None:
    menu = _beside(drawn.origin).popover(
        "Table and save", type="tertiary", key=f"more:{key}", on_change="rerun"
    )
    if menu.open:
        with menu, st.container(width=520):
            about = {"title": drawn.title, "subtitle": drawn.subtitle, "source": str(drawn.origin)}
            mount(
                "pictures",
                needs=[PACKAGE / "charts" / "save_picture.js"],
                data={"key": key, **about},
            )
            table(drawn.table, drawn.origin, key)
