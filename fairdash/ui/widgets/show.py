"""Puts charts, tables and sentences on the page, escaped and labelled with their origin."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from html import escape
from mimetypes import guess_type
from typing import Any, Literal

import pandas as pd
import streamlit as st

from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.origin import Kind, Origin
from fairdash.tables.export import to_csv
from fairdash.tables.markup import ShownTable
from fairdash.ui.session.permissions import Content, Permission, when_allowed
from fairdash.ui.widgets.components.chart import chart_element
from fairdash.ui.widgets.components.copying import copy_button, table_buttons
from fairdash.wording.columns import column_heading
from fairdash.wording.numbers import column_text, is_p_column, p_number
from fairdash.wording.prose import as_html, as_plain

_BADGES: dict[Kind, Literal["green", "orange", "blue", "gray"]] = {
    "Published": "green",
    "Simulated": "orange",
    "Observed": "blue",
    "Computed": "gray",
}
_WARNINGS_SHOWN = 4
_ROWS_A_PAGE = 2_000
_MOST_PLAIN_ROWS = 100  # A chart's table that is longer than this can be sorted and searched.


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
    if wants_table and len(drawn.table) <= _MOST_PLAIN_ROWS:
        _plain_table(drawn.table, drawn.origin, key)
    elif wants_table:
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
    """Draw a sortable table with its source, and buttons to download it and to copy it.

    Both may need a permission.
    """
    rows = _rows_to_show(len(frame), key)
    shown = frame.iloc[rows].copy(deep=False)
    formats = {}
    for name in frame.columns:
        label = column_heading(frame[name])
        if frame[name].dtype != float:
            formats[name] = st.column_config.Column(label)
        elif is_p_column(name):
            shown[name] = shown[name].map(p_number)
            formats[name] = st.column_config.TextColumn(label, alignment="right")
        else:
            decimals = _decimals(frame[name])
            formats[name] = st.column_config.NumberColumn(label, format=f"%.{decimals}f")
    with st.container(gap="xxsmall"):
        st.dataframe(
            shown,
            hide_index=True,
            column_config=formats,
            placeholder="–",
            alt=key.replace("-", " "),
        )
        _table_footer(frame, rows, origin, key, needs)


def _plain_table(frame: pd.DataFrame, origin: Origin, key: str) -> None:
    """Draw a table as HTML. It appears sooner than Streamlit's grid, and a browser prints it."""
    rows = slice(0, len(frame))
    shown = _as_shown(frame, rows, origin)
    cells = [map(escape, row) for row in shown.rows]
    with st.container(gap="xxsmall"):
        html = _table_html(shown.headings, cells, key.replace("-", " "))
        st.html(f'<div class="scrolls both-ways" tabindex="0">{html}</div>')
        _table_footer(frame, rows, origin, key, None)


def _table_footer(
    frame: pd.DataFrame, rows: slice, origin: Origin, key: str, needs: Permission | None
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(for_markdown(origin))
        buttons = when_allowed(lambda: table_buttons(_as_shown(frame, rows, origin)), needs)
        with st.container(width="content"):
            _copy_menu(buttons, f"copy {origin.file_name(key)}")
        download(frame, origin, key, needs=needs)


def _table_html(headings: Iterable[str], rows: Iterable[Iterable[str]], alt: str) -> str:
    """A table's HTML. The cells must be escaped already."""
    lines = ["".join(f"<th>{escape(heading)}</th>" for heading in headings)]
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="small" aria-label="{escape(alt)}">{body}</table>'


def _rows_to_show(count: int, key: str) -> slice:
    """The rows to show. A whole table would cost about a kilobyte a row for each visitor."""
    if count <= _ROWS_A_PAGE:
        return slice(0, count)
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = math.ceil(count / _ROWS_A_PAGE)
        start = _ROWS_A_PAGE * (st.pagination(pages, key=f"page of {pages} of {key}") - 1)
        rows = slice(start, min(start + _ROWS_A_PAGE, count))
        st.caption(
            f"{_which_rows(rows, count)}. Sorting, searching and copying stay within these; the "
            "CSV has them all."
        )
    return rows


def _which_rows(rows: slice, count: int) -> str:
    return f"Rows {rows.start + 1:,} to {rows.stop:,} of {count:,}"


def _as_shown(frame: pd.DataFrame, rows: slice, origin: Origin) -> ShownTable:
    """These rows of the table, with the headings and the rounding that the page gives them."""
    columns = [_cells(frame[name], rows) for name in frame]
    source = origin.in_full
    if len(frame) > _ROWS_A_PAGE:
        source += f" · {_which_rows(rows, len(frame))}"
    headings = [column_heading(frame[name]) for name in frame]
    return ShownTable(headings, list(zip(*columns, strict=True)), source)


def _cells(column: "pd.Series[Any]", rows: slice) -> list[str]:
    shown = column.iloc[rows]
    if column.dtype == bool:  # The page shows these as tick boxes.
        return ["yes" if value else "no" for value in shown]
    if column.dtype != float or is_p_column(str(column.name)):
        return column_text(shown)
    decimals = _decimals(column)
    with localcontext(rounding=ROUND_HALF_UP):  # A browser shows 0.0625 as 0.063.
        return ["–" if math.isnan(value) else f"{Decimal(value):.{decimals}f}" for value in shown]


def _decimals(column: "pd.Series[float]") -> int:
    return 0 if (column.dropna() % 1 == 0).all() else 3


@st.fragment
def _copy_menu(buttons: Content, key: str) -> None:
    """A menu with the buttons that copy a table.

    Their texts are made, and the permission is checked, only when the menu is opened.
    """
    menu = st.popover(
        "Copy", type="tertiary", icon=":material/content_copy:", key=key, on_change="rerun"
    )
    if menu.open:
        with menu:
            try:
                st.html(str(buttons()))
            except InputError as error:
                problem(error)


def small_table(
    columns: Mapping[str, Iterable[object]],
    alt: str,
    origin: Origin,
    prose_column: str = "",
) -> None:
    """Draw a plain table of text. Streamlit's own makes each cell Markdown, which is slow.

    `prose_column` names a column that holds an author's text, whose emphasis and links are kept.
    A copy of the table has a source line, with `alt` and `origin`.
    """
    cells = {name: [str(value) for value in values] for name, values in columns.items()}
    html = {name: list(map(escape, texts)) for name, texts in cells.items()}
    if prose_column:
        html[prose_column] = list(map(as_html, cells[prose_column]))
        cells[prose_column] = list(map(as_plain, cells[prose_column]))
    drawn = _table_html(cells, zip(*html.values(), strict=True), alt)
    source = f"{alt} · {origin.in_full}"
    copy = ShownTable(list(cells), list(zip(*cells.values(), strict=True)), source)
    st.html(f'<div class="scrolls">{drawn}{table_buttons(copy)}</div>')


def code(text: str, language: str | None, label: str, height: int | None = None) -> None:
    """Draw a script, or a paragraph if there is no `language`, under a button that copies it."""
    with st.container(gap="xxsmall"):
        st.html(copy_button(label, text))
        st.code(text, language, wrap_lines=not language, height=height or "content")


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
