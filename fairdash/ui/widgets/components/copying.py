"""Buttons that copy a line of text, a longer text or a table.

The button of `st.code` shows only under a mouse, and works only on HTTPS or localhost.
"""

from html import escape
from urllib.parse import quote

from fairdash.tables.markup import ShownTable
from fairdash.ui.widgets.components import mount


def copyable(label: str, text: str) -> None:
    """Show a line of text with a Copy button."""
    mount("copying", key=f"copy {label}", data={"label": label, "text": text})


def copy_button(label: str, text: str, html: str = "") -> str:
    """The HTML of a button that copies `text`, and `html` for programs that take it.

    `clipboard.js` handles the click. The texts are percent-encoded, because `st.html` drops an
    attribute that looks like markup.
    """
    return (
        f'<button type="button" class="copy" aria-live="polite" data-label="{escape(label)}" '
        f'data-text="{_encoded(text)}" data-html="{_encoded(html)}">{escape(label)}</button>'
    )


def table_buttons(table: ShownTable) -> str:
    """The HTML of the two buttons that copy a table."""
    for_word = copy_button("Copy for Word", table.as_text(), table.as_html())
    return f'<div class="copies">{for_word}{copy_button("Copy as LaTeX", table.as_latex())}</div>'


def _encoded(text: str) -> str:
    return quote(text, safe="/:;=,", errors="replace")
