"""An author's text as HTML: paragraphs, emphasis and links. All else stays as it was typed."""

import re
from functools import cache
from html import escape, unescape

from markdown_it import MarkdownIt

HINT = r"A blank line starts a paragraph. Write \*italics\*, \*\*bold\*\* and \[words\](address)."
_LINK = re.compile(r"(https?://|mailto:)\S+", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?<!\S)https?://[^\s<>]*[^\s<>.,;:!?)*]")
# No-break spaces keep "p = 0.03" on one line.
_SPACED_RELATION = re.compile(r" ([=<]) ")
_UNBROKEN = "\u00a0\\1\u00a0"
# The address of a shared study is its secret, so it is not passed on.
_OPENING = '<a target="_blank" rel="noopener noreferrer" href='


def as_html(text: str) -> str:
    """Render an author's text. A bare web address becomes a link."""
    html: str = _parser().render(_BARE_ADDRESS.sub(r"<\g<0>>", text))
    return html.replace("<a href=", _OPENING)


def as_plain(text: str) -> str:
    """An author's text on one line, without its emphasis or the addresses of its links."""
    return " ".join(unescape(re.sub("<[^>]*>", "", as_html(text))).split())


def as_typed(text: str) -> str:
    """Escape plain text, so that it stays unchanged when it is treated as an author's text."""
    return re.sub(r"[\\*_\[]", r"\\\g<0>", text)


def with_lead(lead: str, text: str, is_authors: bool) -> str:
    """The HTML for `text`, with `lead` in bold before it. Empty text gives no HTML.

    Only an author's own text may have emphasis and links. A computed sentence quotes labels from
    the data, so it is treated as plain text.
    """
    if not text:
        return ""
    if is_authors:
        body = as_html(text)
    else:
        unbroken = _SPACED_RELATION.sub(_UNBROKEN, text)
        body = f"<p>{escape(unbroken)}</p>"
    if not lead:
        return body
    return body.replace("<p>", f"<p><b>{escape(lead)}</b> ", 1)


@cache
def _parser() -> MarkdownIt:
    class OnlyWebLinks(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_LINK.fullmatch(url))

    rules = ["emphasis", "link", "autolink", "escape", "newline"]
    return OnlyWebLinks("zero", {"breaks": True}).enable(rules)
