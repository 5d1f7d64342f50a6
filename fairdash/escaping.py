"""Keeps users' text as text: one function for each place that would interpret it."""

import html
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji, icons and arrows after it has removed backslashes, so these are
# broken up with an invisible word joiner.
_FOUND_AFTER_UNESCAPING = re.compile(r"(:(?=\S)|@|www(?=\.)|[-<>](?=[-=>]))", re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")


def for_markdown(text: object) -> str:
    joined = _FOUND_AFTER_UNESCAPING.sub("\\1\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def for_plotly(text: object) -> str:
    return html.escape(str(text), quote=False)


def for_spreadsheet(text: str) -> str:
    is_formula = _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def for_terminal(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
