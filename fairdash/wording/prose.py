"""An author's text as HTML: paragraphs, emphasis and links. All else stays as it was typed."""

import re
from functools import cache
from html import escape, unescape

from markdown_it import MarkdownIt

HINT = r"A blank line starts a paragraph. Write \*italics\*, \*\*bold\*\* and \[words\](address)."
_LINK = re.compile(r"(https?://|mailto:)\S+", re.IGNORECASE)
_BARE = re.compile(r"(?<!\S)https?://[^\s<>]*[^\s<>.,;:!?)*]")
_P_VALUE, _UNBROKEN = re.compile(r" ([=<]) "), "\u00a0\\1\u00a0"
# The address of a shared study is its secret, so it is not passed on.
_OPENING = '<a target="_blank" rel="noopener noreferrer" href='


def as_html(text: str) -> str:
    html: str = _parser().render(_BARE.sub(r"<\g<0>>", text))
    return html.replace("<a href=", _OPENING)


def as_plain(text: str) -> str:
    """An author's text as it reads, on one line."""
    return " ".join(unescape(re.sub("<[^>]*>", "", as_html(text))).split())


def as_typed(text: str) -> str:
    """Plain text, as an author would have to write it to have it stay so."""
    return re.sub(r"[\\*_\[]", r"\\\g<0>", text)


def with_lead(lead: str, text: str, is_authors: bool) -> str:
    """A paragraph that starts in bold. Computed sentences quote labels, and so are plain text."""
    body = as_html(text) if is_authors else f"<p>{escape(_P_VALUE.sub(_UNBROKEN, text))}</p>"
    return body.replace("<p>", f"<p><b>{escape(lead)}</b> ", bool(lead)) if text else ""


@cache
def _parser() -> MarkdownIt:
    class OnlyWebLinks(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_LINK.fullmatch(url))

    rules = ["emphasis", "link", "autolink", "escape", "newline"]
    return OnlyWebLinks("zero", {"breaks": True}).enable(rules)
