"""Puts charts, tables and sentences on the page, escaped and labelled with their origin."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from mimetypes import guess_type
from typing import Literal

import pandas as pd
import streamlit as st

from fairdash.charts.chart import Chart, Listing
from fairdash.escaping import for_markdown
from fairdash.origin import Kind, Origin
from fairdash.tables.export import to_csv
from fairdash.ui.session.permissions import Permission, when_allowed
from fairdash.ui.widgets.components.chart import chart_element
from fairdash.wording.columns import column_heading
from fairdash.wording.numbers import is_p_column, p_number
from fairdash.wording.prose import as_html

_BADGES: dict[Kind, Literal["green", "orange", "blue", "gray"]] = {
    "Published": "green",
    "Simulated": "orange",
    "Observed": "blue",
    "Computed": "gray",
}
_WARNINGS_SHOWN = 4
_ROWS_A_PAGE = 2_000


def origin_badge(origin: Origin) -> None:
    st.markdown(f":{_BADGES[origin.kind]}-badge[{for_markdown(origin)}]", width="content")


def badge(kind: Kind) -> str:
    """The Markdown for a coloured badge that says where numbers come from, such as “Simulated”."""
    return f":{_BADGES[kind]}-badge[{kind}]"


def chart(
    drawn: Chart,
    key: str,
    on_pick: Callable[[int], None] | None = None,
    chosen: int | None = 0,
    heading_above: str = "",
    place: str = "",
) -> None:
    """Draw a chart, and its table if the visitor asks for that.

    `on_pick` gets the index of the point that was clicked, or chosen by keyboard. The chart's title
    is left out if it repeats `heading_above`. A chart that takes over another's `place` is changed
    into it, which is quicker than drawing anew.
    """
    with_title = drawn.title != heading_above
    wants_table = chart_element(drawn, place or key, on_pick, chosen, with_title)
    if wants_table:
        table(drawn.table, drawn.origin, key)


def listing(content: Listing, key: str) -> None:
    """Draw a table with its verdict and its note."""
    if content.verdict:
        st.markdown(f"**{prose(content.verdict)}**")
    st.caption(for_markdown(content.note))
    table(content.table, content.origin, key)


def paragraphs(*html: str) -> None:
    """Draw HTML as it is. It must be escaped already, as `wording.prose` does."""
    if any(html):
        st.html(f'<div class="prose">{"".join(html)}</div>')


def table(frame: pd.DataFrame, origin: Origin, key: str, needs: Permission | None = None) -> None:
    """Draw a sortable table with its source and a download, which may need a permission."""
    shown = _a_page_of(frame, key).copy(deep=False)
    formats = {}
    for name in frame.columns:
        label = column_heading(frame[name])
        if frame[name].dtype != float:
            formats[name] = st.column_config.Column(label)
        elif is_p_column(name):
            shown[name] = shown[name].map(p_number)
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
        _source_line(frame, origin, key, needs)


def _a_page_of(frame: pd.DataFrame, key: str) -> pd.DataFrame:
    """The rows to show. A whole table would cost about a kilobyte a row for each visitor."""
    if len(frame) <= _ROWS_A_PAGE:
        return frame
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = math.ceil(len(frame) / _ROWS_A_PAGE)
        start = _ROWS_A_PAGE * (st.pagination(pages, key=f"page of {pages} of {key}") - 1)
        st.caption(
            f"Rows {start + 1:,} to {min(start + _ROWS_A_PAGE, len(frame)):,} of {len(frame):,}. "
            "Sorting and searching stay within these; the CSV has them all."
        )
    return frame.iloc[start : start + _ROWS_A_PAGE]


def small_table(columns: Mapping[str, Iterable[object]], alt: str, written: str = "") -> None:
    """Draw a plain table of text. Streamlit's own makes each cell Markdown, which is slow.

    `written` names a column that holds an author's text, whose emphasis and links are kept.
    """

    def cell_html(column: str, value: object) -> str:
        is_prose = bool(written) and column == written
        return f"<td>{as_html(str(value)) if is_prose else escape(str(value))}</td>"

    rows = ["".join(f"<th>{escape(name)}</th>" for name in columns)]
    for values in zip(*columns.values(), strict=True):
        rows.append("".join(map(cell_html, columns, values)))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    st.html(
        f'<div class="scrolls"><table class="small" aria-label="{escape(alt)}">{body}</table></div>'
    )


def sentences(lines: Iterable[str]) -> None:
    """Draw sentences as a bulleted list."""
    st.markdown("\n".join(f"- {prose(line)}" for line in lines))


def prose(sentence: str) -> str:
    """A sentence as Markdown. “p = 0.01” stays on one line, and “Published:” becomes a badge."""
    text = re.sub(r" (\\[=<]) ", "\u00a0\\1\u00a0", for_markdown(sentence))
    for kind in _BADGES:
        if sentence.startswith(f"{kind}: "):
            return badge(kind) + text.removeprefix(f"{kind}\\:")
    return text


def warnings(lines: Sequence[str]) -> None:
    """Show the first few warnings, and fold the rest away."""
    for line in lines[:_WARNINGS_SHOWN]:
        st.warning(for_markdown(line))
    if len(lines) > _WARNINGS_SHOWN:
        with st.expander(f"{len(lines) - _WARNINGS_SHOWN} more warnings"):
            sentences(lines[_WARNINGS_SHOWN:])


def problem(error: Exception) -> None:
    st.error(for_markdown(error))


def download(
    frame: pd.DataFrame | Callable[[], pd.DataFrame],
    origin: Origin,
    key: str,
    label: str = "CSV",
    needs: Permission | None = None,
) -> None:
    """Offer a table as a CSV file that states its origin."""

    def content() -> bytes:
        return to_csv(frame if isinstance(frame, pd.DataFrame) else frame(), origin)

    file_button(label, content, f"{origin.file_name(key)}.csv", needs=needs)


def file_button(
    label: str,
    content: Callable[[], bytes | str],
    name: str,
    help: str | None = None,
    needs: Permission | None = None,
) -> None:
    """Offer a file, which is made only when the button is pressed, and only if allowed then."""
    st.download_button(
        label,
        when_allowed(content, needs),
        name,
        guess_type(name)[0],
        help=help,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _source_line(
    frame: pd.DataFrame, origin: Origin, key: str, needs: Permission | None = None
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(for_markdown(origin))
        download(frame, origin, key, needs=needs)
