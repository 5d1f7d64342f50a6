"""Keeps users' text as text: one function for each place that would interpret it."""

import html
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji, icons and arrows after it has removed backslashes, so these are
# broken up.
_FOUND_AFTER_UNESCAPING = re.compile(r"(:(?=\S)|@|www(?=\.)|[-<>](?=[-=>]))", re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def for_markdown(text: object) -> str:
    """It breaks them with an empty element, so that a copy of the text is the text."""
    return _escaped(text, ":red[]")


def for_label(text: object) -> str:
    """For an input's label, whose source screen readers are given: they skip a word joiner."""
    return _escaped(text, "\u2060")


def _escaped(text: object, breaker: str) -> str:
    joined = " ".join(str(text).replace("\0", "").split())
    marked = _FOUND_AFTER_UNESCAPING.sub("\\1\0", joined)
    return _PUNCTUATION.sub(r"\\\g<0>", marked).replace("\0", breaker)


def for_plotly(text: object) -> str:
    return html.escape(str(text), quote=False)


def for_spreadsheet(text: str) -> str:
    is_formula = _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def for_terminal(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
